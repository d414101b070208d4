package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcException;
import io.typedcdc.CdcSync;
import io.typedcdc.Change;
import io.typedcdc.SyncResult;
import io.typedcdc.TransactionHandler;
import io.typedcdc.contract.engine.Capability;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.StreamSupport;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Order, restarts and duplicates. */
class OrderTest extends SyncCase {
    private final List<Change<?, ?>> seen = new ArrayList<>();

    private CdcSync.Builder recording() {
        return replicateBoth()
                .onChange(ItemCdc.TABLE, (change, connection) -> seen.add(change))
                .onChange(NoteCdc.TABLE, (change, connection) -> seen.add(change));
    }

    @Test
    void lastOfSeveralUpdatesInOneTransactionWins() {
        install();
        run(recording());
        source.execute("""
                BEGIN TRANSACTION;
                INSERT INTO items VALUES (1, 0);
                UPDATE items SET v = 1; UPDATE items SET v = 2; UPDATE items SET v = 3;
                COMMIT;
                """);

        run(recording());

        assertThat(seen)
                .map(SyncCase::describe)
                .containsExactly("I items 1=0", "U items 1=1", "U items 1=2", "U items 1=3");
        assertThat(seen).map(Change::position).doesNotHaveDuplicates().isSorted();
        assertConverged("items");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 1000})
    void bulkKeyUpdateConvergesAtAnyPageSize(int size) {
        source.assume(Capability.STATEMENT_LEVEL_UNIQUENESS);
        insertItems(1, 10);
        install();
        run(replicateBoth().windowSize(size));
        source.execute("UPDATE items SET id = id + 1; UPDATE items SET v = v + 1");

        run(replicateBoth().windowSize(size));

        assertThat(target.column("SELECT id FROM items ORDER BY id")).first().isEqualTo(2L);
        assertConverged("items");
    }

    @Test
    void crashAfterAnyChangeOfAKeyUpdateLosesNothing() {
        insertItems(1, 5);
        install();
        AtomicInteger left = new AtomicInteger(Integer.MAX_VALUE);
        CdcSync.Builder sync = replicateBoth().windowSize(1).onChange(ItemCdc.TABLE, (change, connection) -> {
            if (left.getAndDecrement() == 0) {
                throw new IllegalStateException("crash");
            }
        });
        run(sync);
        source.execute("UPDATE items SET id = id + 100");

        for (int survived = 0; survived < 10; survived++) {
            left.set(survived);
            assertThatThrownBy(() -> run(sync)).hasRootCauseMessage("crash");
            assertThat(target.column("SELECT id FROM items ORDER BY id")).containsExactly(1L, 2L, 3L, 4L, 5L);
        }
        left.set(10);
        run(sync);

        assertThat(target.column("SELECT id FROM items ORDER BY id")).containsExactly(101L, 102L, 103L, 104L, 105L);
    }

    @Test
    void restartInsideALargeTransactionDeliversAllOfIt() {
        install();
        AtomicInteger count = new AtomicInteger();
        CdcSync.Builder sync = replicateBoth().windowSize(100).onChange(ItemCdc.TABLE, (change, connection) -> {
            if (count.incrementAndGet() == 400) {
                throw new IllegalStateException("crash");
            }
        });
        run(sync);
        insertItems(1, 1000);

        assertThatThrownBy(() -> run(sync)).hasRootCauseMessage("crash");

        assertThat(run(sync).changesApplied()).isEqualTo(1000);
        assertConverged("items");
    }

    @Test
    void overlappingTransactionsArriveInCommitOrder() throws SQLException {
        install();
        run(recording());
        try (Connection first = source.dataSource().getConnection();
                Statement statement = first.createStatement()) {
            first.setAutoCommit(false);
            statement.executeUpdate("INSERT INTO items VALUES (1, 10)");
            insertItems(2, 2);
            run(recording());
            first.commit();
        }

        run(recording());

        assertThat(seen).map(SyncCase::describe).containsExactly("I items 2=20", "I items 1=10");
    }

    @Test
    void handlersGetCommitOrderAcrossTables() {
        install();
        run(recording());
        source.execute("""
                INSERT INTO notes VALUES (1, 0, NULL);
                INSERT INTO items VALUES (1, 0);
                DELETE FROM notes;
                UPDATE items SET v = 1;
                """);

        run(recording().windowSize(3));

        assertThat(seen)
                .map(SyncCase::describe)
                .containsExactly("I notes 1", "I items 1=0", "D notes 1", "U items 1=1");
    }

    @Test
    void transactionHandlerGetsWholeTransactions() {
        insertItems(1, 1);
        install();
        List<List<String>> transactions = new ArrayList<>();
        CdcSync.Builder sync = replicateBoth()
                .windowSize(1)
                .onTransaction(
                        (transaction, connection) -> transactions.add(
                                StreamSupport.stream(transaction.changes().spliterator(), false)
                                        .map(SyncCase::describe)
                                        .toList()),
                        ItemCdc.TABLE,
                        NoteCdc.TABLE);
        run(sync);
        source.execute("""
                BEGIN TRANSACTION; INSERT INTO items VALUES (2, 0); INSERT INTO notes VALUES (7, 0, NULL); COMMIT;
                BEGIN TRANSACTION; DELETE FROM items; ROLLBACK;
                DELETE FROM notes;
                """);

        run(sync);

        assertThat(transactions)
                .containsExactly(List.of("L items 1=10"), List.of("I items 2=0", "I notes 7"), List.of("D notes 7"));
    }

    @Test
    void replicasGetWhatATransactionHandlerLeavesUnread() {
        install();
        CdcSync.Builder sync = replicateBoth().onTransaction((transaction, connection) -> {}, ItemCdc.TABLE);
        run(sync);
        insertItems(1, 5);

        run(sync);

        assertConverged("items");
    }

    @Test
    void transactionHandlerCannotSwallowAFailedRead() {
        install();
        TransactionHandler swallowing = (transaction, connection) -> {
            try {
                transaction.changes().forEach(seen::add);
            } catch (CdcException e) {
                seen.clear();
            }
        };
        run(sync().onTransaction(swallowing, ItemCdc.TABLE));
        insertItems(1, 5);
        DataSource flaky = Tap.once(source.dataSource(), call -> call.isAboutToExecute("[__$command_id] >="), () -> {
            throw Tap.deadlock();
        });

        run(sync().source(flaky).windowSize(2).onTransaction(swallowing, ItemCdc.TABLE));

        assertThat(seen).hasSize(5);
    }

    @Test
    void handlerCannotEndTheSyncsTransaction() {
        insertItems(1, 1);
        install();

        assertThatThrownBy(() -> run(sync().onChange(ItemCdc.TABLE, (change, connection) -> connection.commit())))
                .rootCause()
                .hasMessageContaining("may not call commit");
        assertThat(run(sync().onChange(ItemCdc.TABLE, (change, connection) -> connection.close()))
                        .rowsLoaded())
                .isEqualTo(1);
    }

    @Test
    void commitWhoseAcknowledgementIsLostIsNotRepeated() {
        install();
        run(recording());
        insertItems(1, 3);
        DataSource flaky = Tap.once(
                target.dataSource(), call -> call.done() && call.method().equals("commit") && !seen.isEmpty(), () -> {
                    throw Tap.connectionLost();
                });

        assertThat(run(recording().target(flaky)).outcome()).isEqualTo(SyncResult.Outcome.CAUGHT_UP);

        assertThat(seen).hasSize(3);
        assertConverged("items");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cdc.captured_columns", "fn_cdc_get_max_lsn", "__$seqval", "EXEC sp_executesql"})
    void deadlockIsRetried(String statement) {
        install();
        run(replicateBoth());
        insertItems(1, 3);
        AtomicInteger thrown = new AtomicInteger();
        Tap.Hook hook = call -> {
            if (call.isAboutToExecute(statement) && thrown.getAndIncrement() == 0) {
                throw Tap.deadlock();
            }
        };

        SyncResult result = run(
                replicateBoth().source(Tap.of(source.dataSource(), hook)).target(Tap.of(target.dataSource(), hook)));

        assertThat(thrown).hasValueGreaterThan(1);
        assertThat(result.changesApplied()).isEqualTo(3);
        assertConverged("items");
    }
}
