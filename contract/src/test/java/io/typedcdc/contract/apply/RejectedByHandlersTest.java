package io.typedcdc.contract.apply;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.Replica;
import io.typedcdc.SourceTransaction;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code setAsideRejected()} a change that a handler fails on leaves nothing but its entry. */
class RejectedByHandlersTest extends BadRowCase {
    enum Colour {
        RED
    }

    @CdcEntity(table = "paint")
    record Paint(
            @CdcKey int id,
            @CdcColumn(sqlType = "varchar(10)") Colour colour) {}

    private final List<Change<Item, ItemCdc.Key>> failedOn = new ArrayList<>();
    private final List<Change<Item, ItemCdc.Key>> taken = new ArrayList<>();
    private boolean strict = true;

    @BeforeEach
    void createJournal() {
        target.execute("CREATE TABLE journal (id int, qty int, CONSTRAINT ck_journal CHECK (qty <> 99))");
    }

    private CdcSync.Builder withItems() {
        install(Item.DDL + "; INSERT INTO item VALUES (1, N'a', 1), (2, N'b', 2), (3, N'c', 3)", ITEM);
        return sync().setAsideRejected();
    }

    /** Writes first, and then fails on a negative quantity. */
    private void handle(Change<Item, ItemCdc.Key> change, Connection connection) throws SQLException {
        int qty = change.newRow().map(Item::qty).orElse(0);
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(
                    "INSERT INTO journal VALUES (" + change.key().id() + ", " + qty + ")");
        }
        if (strict && qty < 0) {
            failedOn.add(change);
            throw new IllegalStateException(SECRET);
        }
        taken.add(change);
    }

    private void handleAll(SourceTransaction transaction, Connection connection) throws SQLException {
        for (Change<?, ?> change : transaction.changes()) {
            handle(change.as(ITEM).orElseThrow(), connection);
        }
    }

    private List<List<Object>> takeJournal() {
        List<List<Object>> rows = target.query("SELECT id, qty FROM journal ORDER BY 1, 2");
        target.execute("DELETE FROM journal");
        return rows;
    }

    @Test
    void partialWorkIsUndoneAndARetryGivesTheSameChange() {
        try (CdcSync sync = withItems().onChange(ITEM, this::handle).build()) {
            loadAndSettle(sync);
            takeJournal();
            commit(
                    "UPDATE item SET qty = 10 WHERE id = 1; UPDATE item SET qty = -1 WHERE id = 2; UPDATE item SET qty = 99 WHERE id = 3;"
                            + " INSERT INTO item VALUES (4, NULL, 4)");
            catchUp(sync);
            assertThat(takeJournal()).containsExactly(row(1, 10), row(4, 4));
            assertThat(rejectedKeys()).containsExactly("2", "3");
            assertThat(rejected().list().get(0).reason())
                    .contains("IllegalStateException")
                    .doesNotContain(SECRET);
            assertThat(rejected().list().get(1).reason()).containsIgnoringCase("ck_journal");

            strict = false;
            rejected().retryAll();
            catchUp(sync);
            assertThat(takeJournal()).containsExactly(row(2, -1));
            assertThat(taken).last().isEqualTo(failedOn.get(0));
            assertThat(rejectedKeys()).containsExactly("3");

            commit("DELETE FROM item WHERE id = 3");
            catchUp(sync);
            assertThat(rejected().list()).isEmpty();
        }
    }

    @Test
    void aTransactionIsSetAsideAndRetriedWhole() {
        try (CdcSync sync = withItems().onTransaction(this::handleAll, ITEM).build()) {
            loadAndSettle(sync);
            takeJournal();
            commit(
                    "UPDATE item SET qty = 10 WHERE id = 1; UPDATE item SET qty = -1 WHERE id = 2; UPDATE item SET qty = 11 WHERE id = 1");
            commit("UPDATE item SET qty = 30 WHERE id = 3");
            catchUp(sync);
            assertThat(takeJournal()).containsExactly(row(3, 30));
            assertThat(rejectedKeys()).containsExactly("1", "2", "1");

            strict = false;
            rejected().retry(rejected().list().get(1).id());
            catchUp(sync);
            assertThat(takeJournal()).containsExactly(row(1, 10), row(1, 11), row(2, -1));
            assertThat(rejected().list()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ofALoadOnlyTheBadRowIsSetAside(boolean whole) {
        CdcSync.Builder builder = withItems();
        commit("UPDATE item SET qty = -1 WHERE id = 2");
        source.awaitCapture();
        try (CdcSync sync =
                (whole ? builder.onTransaction(this::handleAll, ITEM) : builder.onChange(ITEM, this::handle)).build()) {
            loadAndSettle(sync);
            assertThat(takeJournal()).containsExactly(row(1, 1), row(3, 3));

            strict = false;
            rejected().retryAll();
            catchUp(sync);
            assertThat(takeJournal()).containsExactly(row(2, -1));
            assertThat(taken).last().isEqualTo(failedOn.get(0));
        }
    }

    @Test
    void anUnknownEnumNameIsSetAsideUntilItIsCorrected() {
        CdcTable<Paint, ?> paint = RejectedByHandlersTest_PaintCdc.TABLE;
        install(
                "CREATE TABLE paint (id int PRIMARY KEY, colour varchar(10)); INSERT INTO paint VALUES (1, 'RED'), (2, 'BLUE')",
                paint);
        List<Object> seen = new ArrayList<>();
        try (CdcSync sync = sync().onChange(
                        paint, (change, connection) -> seen.add(change.newRow().orElseThrow()))
                .setAsideRejected()
                .build()) {
            loadAndSettle(sync);
            assertThat(rejected().list())
                    .singleElement()
                    .satisfies(it -> assertThat(it.reason()).contains("colour").doesNotContain("BLUE"));
            commit("UPDATE paint SET colour = 'RED' WHERE id = 2");
            catchUp(sync);
            assertThat(rejected().list()).isEmpty();
        }
        assertThat(seen).containsExactly(new Paint(1, Colour.RED), new Paint(2, Colour.RED));
    }

    @Test
    void whatIsNotTheRowsFaultIsNeverSetAside() {
        Deque<Exception> failures = new ArrayDeque<>();
        try (CdcSync sync = withItems()
                .onChange(ITEM, (change, connection) -> {
                    if (!failures.isEmpty()) {
                        throw failures.remove();
                    }
                    handle(change, connection);
                })
                .build()) {
            loadAndSettle(sync);
            commit("UPDATE item SET qty = 10 WHERE id = 1");
            failures.add(new SQLException("deadlock", "40001"));
            catchUp(sync);
            assertThat(takeJournal()).contains(row(1, 10));

            commit("UPDATE item SET qty = 11 WHERE id = 1");
            source.awaitCapture();
            failures.add(new UncheckedIOException(new ConnectException()));
            assertThatThrownBy(sync::runOnce).hasRootCauseInstanceOf(ConnectException.class);
            target.execute("DROP TABLE journal; CREATE TABLE journal (id int)");
            assertStops(sync, Code.HANDLER_FAILED);
            assertThat(rejected().list()).isEmpty();
        }
    }

    @Test
    void aTransactionThatPassesTheLimitStopsTheSyncUntilItsHandlerIsFixed() {
        try (CdcSync sync = withItems()
                .setAsideRejected(2)
                .onTransaction(this::handleAll, ITEM)
                .build()) {
            loadAndSettle(sync);
            takeJournal();
            commit("UPDATE item SET qty = 4 - 2 * id");
            source.awaitCapture();
            assertThatThrownBy(sync::runOnce)
                    .hasMessageContaining("no more than 2")
                    .hasCauseInstanceOf(IllegalStateException.class);
            assertThat(rejected().list()).isEmpty();
            strict = false;
            catchUp(sync);
            assertThat(takeJournal()).hasSize(3);
        }
    }

    @Test
    void aMaskedValueIsInNoEntry() {
        try (CdcSync sync = withItems()
                .replicate(Replica.of(ITEM).mask(ItemCdc.Columns.NAME, name -> "masked"))
                .onChange(ITEM, this::handle)
                .build()) {
            target.execute("CREATE TABLE item (id int PRIMARY KEY, name varchar(40), qty int CHECK (qty >= 0))");
            loadAndSettle(sync);
            commit("UPDATE item SET name = N'" + SECRET + "' WHERE id = 2");
            commit("UPDATE item SET qty = -1 WHERE id = 2");
            catchUp(sync);

            assertThat(target.query("SELECT * FROM \"typed_cdc_rejected\""))
                    .hasSize(2)
                    .asString()
                    .doesNotContain(SECRET);
            assertThat(rejected().list())
                    .map(it -> it.values().get("name") + " " + it.retriable())
                    .containsExactlyInAnyOrder("masked true", "null false");
        }
    }

    @Test
    void itNeedsATarget() {
        assertThatThrownBy(CdcSync.builder("copy").source(source.dataSource()).setAsideRejected()::build)
                .hasMessageContaining("leave setAsideRejected out");
    }
}
