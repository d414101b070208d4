package io.typedcdc.contract.life;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.SourceTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DataSourceUtils;

/** Handlers that write to the journal, with the habits of real ones. */
final class Handlers {
    /** Something that a handler does once. */
    enum Slip {
        SWALLOWS_AN_ERROR,
        ROLLS_BACK,
        COMMITS,
        ASKS_FOR_A_RELOAD
    }

    private final Life life;
    private final Random random;
    private final @Nullable DataSource managed;
    private @Nullable Slip slip;

    /** @param managed under the starter, the data source through which a bean reaches the transaction */
    Handlers(Life life, Random random, @Nullable DataSource managed) {
        this.life = life;
        this.random = random;
        this.managed = managed;
    }

    void slipAtTheNextChange(Slip next) {
        slip = next;
    }

    void onChange(int table, Change<?, ?> change, Connection given, Runnable reload) throws SQLException {
        Connection connection = reach(given);
        switch (random.nextInt(12)) {
            case 0 -> {
                Savepoint mine = connection.setSavepoint();
                life.journal.write(connection, 'x', "undone", false);
                connection.rollback(mine);
            }
            case 1 ->
                execute(connection, life.target.postgres ? "SET LOCAL search_path = pg_catalog" : "SET NOCOUNT ON");
            case 2 -> execute(connection, life.target.postgres ? "SET TIME ZONE 'Asia/Tokyo'" : "SET XACT_ABORT ON");
            default -> {}
        }
        if (life.flaws.isPresent() && change.position().commandId() % 2 == 0) {
            life.flaws.get().handle(change, connection);
        }
        life.journal.write(connection, 'c', Journal.describe(table, change), change.reprocessing());
        Slip now = slip;
        slip = null;
        if (now != null) {
            life.note("a handler " + now);
            switch (now) {
                case SWALLOWS_AN_ERROR -> swallowAnError(connection);
                case ROLLS_BACK -> execute(connection, "ROLLBACK");
                case COMMITS -> {
                    life.handlerHasCommitted = true;
                    execute(connection, "COMMIT");
                }
                case ASKS_FOR_A_RELOAD -> reload.run();
            }
        }
    }

    /** Reads the whole transaction behind a savepoint, which at times it then goes back to. */
    void onTransaction(SourceTransaction transaction, Connection given, Map<CdcTable<?, ?>, Integer> tables)
            throws SQLException {
        Connection connection = reach(given);
        Savepoint mine = random.nextInt(3) == 0 ? connection.setSavepoint() : null;
        List<Change<?, ?>> changes = new ArrayList<>();
        transaction.changes().forEach(changes::add);
        if (mine != null) {
            life.journal.write(connection, 'x', "undone", false);
            connection.rollback(mine);
        }
        List<Integer> statements = new ArrayList<>();
        for (Change<?, ?> change : changes) {
            String what = Journal.describe(tables.get(change.origin().table()), change);
            if (life.flaws.isPresent()) {
                life.flaws.get().handle(change, connection);
            }
            life.journal.write(connection, 't', what, change.reprocessing());
            if (!(change instanceof Change.Loaded)) {
                assertThat(life.source.history).as("the true history").containsKey(what);
                statements.add(life.source.history.get(what).statement());
            }
        }
        assertThat(statements).as("a transaction's statements, across tables").isSorted();
    }

    private Connection reach(Connection given) {
        return managed == null ? given : DataSourceUtils.getConnection(managed);
    }

    /** This one takes the transaction with it on both databases. */
    private static void swallowAnError(Connection connection) {
        try {
            execute(connection, "INSERT INTO journal (n) VALUES (CAST('none' AS int))");
        } catch (SQLException logged) {
            // The habit under test.
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
