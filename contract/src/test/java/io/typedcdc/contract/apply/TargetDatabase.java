package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.contract.engine.SqlRunner;
import io.typedcdc.contract.engine.TestDatabase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Assumptions;
import org.postgresql.ds.PGSimpleDataSource;

/** An empty target database, or for PostgreSQL an empty schema. */
public final class TargetDatabase implements AutoCloseable {
    private final TargetKind kind;
    private final String name;
    private final Deque<Runnable> cleanup = new ArrayDeque<>();
    private final SqlRunner sql;
    private TestDatabase engine;
    private MariaDb mariaDb;

    /** Skips the case if it asks for a server and none is given. */
    public TargetDatabase(TargetKind kind) {
        this(kind, "typedcdc_" + UUID.randomUUID().toString().substring(0, 8));
    }

    /** For a case that depends on the name of PostgreSQL's schema. */
    public TargetDatabase(TargetKind kind, String name) {
        this.kind = kind;
        this.name = name;
        Assumptions.assumeTrue(
                System.getProperty("cdc.test.targets", kind.name()).contains(kind.name()),
                "Not among cdc.test.targets");
        switch (kind) {
            case SQL_SERVER -> {
                engine = TestDatabase.create();
                sql = new SqlRunner(engine.dataSource());
                cleanup.push(engine::close);
            }
            case H2 -> {
                sql = new SqlRunner(h2(""));
                execute("SET DB_CLOSE_DELAY -1");
                cleanup.push(() -> execute("SET DB_CLOSE_DELAY 0"));
            }
            case MARIADB -> {
                mariaDb = new MariaDb(name);
                sql = new SqlRunner(mariaDb.forTheTest());
                cleanup.push(mariaDb::drop);
            }
            default -> {
                sql = new SqlRunner(postgres());
                execute("CREATE SCHEMA " + name);
                cleanup.push(() -> execute("DROP SCHEMA " + name + " CASCADE"));
            }
        }
    }

    public DataSource dataSource() {
        return kind == TargetKind.MARIADB ? MariaDb.connect(mariaDb.url()) : sql.dataSource();
    }

    /** Of a database in another process. */
    public String jdbcUrl() {
        if (kind == TargetKind.POSTGRES) {
            String server = postgresUrl();
            return server + (server.contains("?") ? "&" : "?") + "currentSchema=" + name;
        }
        return kind == TargetKind.MARIADB ? mariaDb.url() : engine.jdbcUrl();
    }

    public void execute(String script) {
        sql.execute(kind == TargetKind.MARIADB ? MariaDb.translate(script) : script);
    }

    public List<List<Object>> query(String query) {
        return sql.query(kind == TargetKind.MARIADB ? MariaDb.translate(query) : query);
    }

    public List<Object> column(String query) {
        return query(query).stream().map(row -> row.get(0)).toList();
    }

    /** The database behind {@link TargetKind#SQL_SERVER}. */
    TestDatabase engine() {
        return engine;
    }

    /** A schema that does not exist yet, and goes when this does. */
    public String spareSchema() {
        if (kind == TargetKind.POSTGRES) {
            cleanup.push(() -> execute("DROP SCHEMA IF EXISTS " + name + "_2 CASCADE"));
        }
        return name + "_2";
    }

    /** Creates {@link #user()}, who may connect and see the schema, and nothing else. */
    public DataSource asNewUser() {
        Assumptions.assumeTrue(kind != TargetKind.SQL_SERVER, "The harness has one login");
        if (kind == TargetKind.MARIADB) {
            cleanup.push(() -> execute("DROP USER " + user()));
            return mariaDb.asNewUser(user());
        }
        execute("CREATE USER " + user() + " PASSWORD '" + name + "'");
        if (kind == TargetKind.H2) {
            return h2(user());
        }
        cleanup.push(() -> execute("DROP OWNED BY " + user() + " CASCADE; DROP USER " + user()));
        execute("GRANT USAGE ON SCHEMA " + name + " TO " + user());
        PGSimpleDataSource limited = postgres();
        limited.setUser(user());
        limited.setPassword(name);
        return limited;
    }

    public String user() {
        return name + "_user";
    }

    @Override
    public void close() {
        cleanup.forEach(Runnable::run);
    }

    private JdbcDataSource h2(String user) {
        JdbcDataSource dataSource = new JdbcDataSource();
        dataSource.setURL("jdbc:h2:mem:" + name);
        dataSource.setUser(user);
        dataSource.setPassword(user.isEmpty() ? "" : name);
        return dataSource;
    }

    private PGSimpleDataSource postgres() {
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setURL(postgresUrl());
        dataSource.setCurrentSchema(name);
        return dataSource;
    }

    private static String postgresUrl() {
        String url = System.getProperty("cdc.test.postgresTarget", System.getenv("CDC_TEST_POSTGRES_TARGET"));
        if (url == null || url.isEmpty()) {
            String advice =
                    "No PostgreSQL: give -Dcdc.test.postgresTarget=<jdbc url>, or run the build through .ci/postgres";
            assertThat(System.getenv("CDC_TEST_POSTGRES_REQUIRED")).as(advice).isNull();
            Assumptions.abort(advice);
        }
        return url;
    }
}
