package io.typedcdc.benchmarks.data;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcSetup;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.contract.engine.TestDatabase;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A Babelfish database with a workload's tables under CDC. It has no changes until {@link #fill()}. */
public final class Source implements AutoCloseable {
    private final Workload workload;
    private final TestDatabase database = TestDatabase.create();
    private final String name = (String) database.scalar("SELECT DB_NAME()");
    private final List<CdcTable<?, ?>> tables = new ArrayList<>();
    private final Lsn start;
    private @Nullable Backlog backlog;
    private boolean tablesAreFilled;

    public Source(Workload workload) throws SQLException {
        this.workload = workload;
        workload.shapes().forEach(shape -> tables.add(shape.table()));
        NumberedTables.customers(workload.idleTables()).forEach(shape -> tables.add(shape.table()));
        // Only the first needs wrappers, which are slow to make.
        database.execute(Shape.createTable(tables.get(0), UnaryOperator.identity()));
        CdcSetup.install(database.dataSource(), tables.get(0));
        StringBuilder script = new StringBuilder();
        for (CdcTable<?, ?> table : tables.subList(1, tables.size())) {
            script.append(Shape.createTable(table, UnaryOperator.identity()))
                    .append("; EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @role_name = NULL,")
                    .append(" @source_name = N'" + table.name() + "'\nGO\n");
        }
        database.execute(script.toString());
        // Makes the last commit before the backlog one that no table began with.
        database.heartbeat();
        start = maxLsn();
    }

    public static Source filled(Workload workload) throws SQLException {
        Source source = new Source(workload);
        source.fill();
        return source;
    }

    static String changeTable(String database, Shape<?> shape) {
        return database + "_cdc.dbo_" + shape.name() + "_ct";
    }

    /** Puts the workload's changes into the change tables. */
    public void fill() throws SQLException {
        DataSource postgres = Servers.babelfishAsPostgres();
        LocalDateTime began = database.mark().plusNanos(20_000_000);
        long position = Long.parseLong(Servers.text(postgres, "SELECT nextval('cdc_fixture.log_position')"));
        Backlog written = new Backlog(name, workload.shapes(), position, began);
        workload.script().accept(written);
        Servers.execute(
                postgres,
                "SELECT setval('cdc_fixture.log_position', greatest(last_value, " + written.finish()
                        + ")) FROM cdc_fixture.log_position");
        backlog = written;
        Servers.execute(postgres, "VACUUM ANALYZE " + name + "_cdc.lsn_time_mapping");
        for (Shape<?> shape : workload.shapes()) {
            Servers.execute(postgres, "VACUUM ANALYZE " + changeTable(name, shape));
        }
    }

    /** Gives the tables themselves the rows of a workload of inserts, without capturing them again, unless they have them. */
    public void fillTables() throws SQLException {
        if (tablesAreFilled) {
            return;
        }
        tablesAreFilled = true;
        for (Shape<?> shape : workload.shapes()) {
            String table = name + "_dbo." + shape.name();
            Servers.execute(
                    Servers.babelfishAsPostgres(),
                    "SET session_replication_role = replica; INSERT INTO " + table + " SELECT " + shape.columnList()
                            + " FROM " + changeTable(name, shape));
            Servers.execute(Servers.babelfishAsPostgres(), "VACUUM ANALYZE " + table);
        }
    }

    public Workload workload() {
        return workload;
    }

    public TestDatabase database() {
        return database;
    }

    public DataSource dataSource() {
        return database.dataSource();
    }

    public String name() {
        return name;
    }

    /** The workload's tables, then the idle ones. */
    public List<CdcTable<?, ?>> tables() {
        return tables;
    }

    /** The last commit before the backlog. */
    public Lsn start() {
        return start;
    }

    public Lsn maxLsn() throws SQLException {
        return Lsn.parse("0x" + Servers.text(dataSource(), "SELECT CAST(sys.fn_cdc_get_max_lsn() AS binary(10))"));
    }

    public Backlog backlog() {
        return requireNonNull(backlog);
    }

    public long changes() {
        return backlog().stream().count();
    }

    @Override
    public void close() {
        database.close();
    }
}
