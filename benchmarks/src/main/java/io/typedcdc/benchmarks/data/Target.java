package io.typedcdc.benchmarks.data;

import io.typedcdc.TableColumn;
import io.typedcdc.contract.engine.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A database or schema with a workload's tables, for one run. */
public final class Target implements AutoCloseable {
    /** The engines that a target can be on. */
    public enum Kind {
        POSTGRES,
        BABELFISH,
        H2,
        MARIADB
    }

    @FunctionalInterface
    private interface Removal {
        void run() throws SQLException;
    }

    private final Kind kind;
    private final DataSource dataSource;
    private final Removal removal;

    private Target(Kind kind, DataSource dataSource, Removal removal) {
        this.kind = kind;
        this.dataSource = dataSource;
        this.removal = removal;
    }

    public static Target create(Kind kind, Source source) throws SQLException {
        Workload workload = source.workload();
        Target target = empty(kind);
        UnaryOperator<String> type =
                switch (kind) {
                    case BABELFISH -> UnaryOperator.identity();
                    case MARIADB -> Target::mariaDbType;
                    default -> Target::standardType;
                };
        for (Shape<?> shape : workload.shapes()) {
            Servers.execute(target.dataSource, Shape.createTable(shape.table(), type));
            String existing = source.backlog().existing(shape);
            if (!existing.isEmpty()) {
                try (Connection connection = target.dataSource.getConnection()) {
                    Copy.send(connection, shape.name(), existing);
                }
                Servers.execute(target.dataSource, "VACUUM ANALYZE " + shape.name());
            }
        }
        for (String constraint : workload.targetConstraints()) {
            Servers.execute(target.dataSource, constraint);
        }
        return target;
    }

    public static Target empty(Kind kind) throws SQLException {
        String name = "bench_" + UUID.randomUUID().toString().substring(0, 8);
        return switch (kind) {
            case POSTGRES -> {
                PGSimpleDataSource schema = Servers.postgresTarget();
                Servers.execute(schema, "CREATE SCHEMA " + name);
                schema.setCurrentSchema(name);
                yield new Target(kind, schema, () -> Servers.execute(schema, "DROP SCHEMA " + name + " CASCADE"));
            }
            case BABELFISH -> {
                TestDatabase database = TestDatabase.create();
                yield new Target(kind, database.dataSource(), database::close);
            }
            case MARIADB -> {
                DataSource server = Servers.mariaDb("", "");
                Servers.execute(server, "CREATE DATABASE " + name + " COLLATE utf8mb4_bin");
                yield new Target(
                        kind, Servers.mariaDb(name, ""), () -> Servers.execute(server, "DROP DATABASE " + name));
            }
            case H2 -> {
                JdbcDataSource memory = new JdbcDataSource();
                memory.setURL("jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1");
                yield new Target(kind, memory, () -> Servers.execute(memory, "SHUTDOWN"));
            }
        };
    }

    /** For a PostgreSQL target. */
    public void turnIntoHistory(Shape<?> shape) throws SQLException {
        String key = shape.table().keyColumns().stream().map(TableColumn::name).collect(Collectors.joining(", "));
        Servers.execute(
                dataSource,
                "ALTER TABLE " + shape.name()
                        + " ADD cdc_valid_from timestamp NOT NULL DEFAULT '2000-01-01', ADD cdc_valid_to timestamp, ADD cdc_lsn bytea,"
                        + " DROP CONSTRAINT " + shape.name() + "_pkey, ADD PRIMARY KEY (" + key + ", cdc_valid_from)");
        Servers.execute(dataSource, "VACUUM FULL ANALYZE " + shape.name());
    }

    public Kind kind() {
        return kind;
    }

    /** Of a PostgreSQL target. */
    public String jdbcUrl() throws SQLException {
        String server = Servers.postgresTargetUrl();
        return server + (server.contains("?") ? "&" : "?") + "currentSchema="
                + dataSource.unwrap(PGSimpleDataSource.class).getCurrentSchema();
    }

    public DataSource dataSource() {
        return dataSource;
    }

    /** The same MariaDB target, with further settings of the driver. */
    public Target with(String options) throws SQLException {
        return new Target(kind, Servers.mariaDb(Servers.text(dataSource, "SELECT DATABASE()"), options), removal);
    }

    /** Throws unless every table has the rows that the source's backlog leaves. */
    public void requireRowsOf(Source source) throws SQLException {
        for (Shape<?> shape : source.workload().shapes()) {
            rows(shape, shape.name()).require(source.backlog().rows(shape));
        }
    }

    public Checksum rows(Shape<?> shape, String table) throws SQLException {
        Checksum found = new Checksum();
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT " + shape.columnList() + " FROM " + table)) {
            while (rows.next()) {
                found.addRow(shape.reader().read(rows, 1));
            }
        }
        return found;
    }

    @Override
    public void close() throws SQLException {
        removal.run();
    }

    private static String mariaDbType(String type) {
        return type.equals("uniqueidentifier")
                ? "char(36) COLLATE ascii_general_ci"
                : standardType(type).replace("timestamp", "datetime");
    }

    private static String standardType(String type) {
        return switch (type) {
            case "bit" -> "boolean";
            case "float" -> "double precision";
            case "uniqueidentifier" -> "uuid";
            case "nvarchar(max)" -> "text";
            default -> type.replace("nvarchar", "varchar").replace("datetime2", "timestamp");
        };
    }
}
