package io.typedcdc.contract.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import io.typedcdc.Change;
import io.typedcdc.ChangeReader;
import io.typedcdc.Lsn;
import io.typedcdc.LsnRange;
import io.typedcdc.NetChange;
import io.typedcdc.TimeWindow;
import io.typedcdc.WindowChange;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every family of change gives its operation and its new row without a test of its class. */
class ChangeFamiliesTest {
    @CdcEntity(table = "api_notes")
    record Note(@CdcKey int id, String text) {}

    private final EmbeddedSqlServer server = EmbeddedSqlServer.start();
    private final ChangeReader<Note, ?> reader = ChangeFamiliesTest_NoteCdc.reader(server.dataSource());
    private LsnRange range;

    @BeforeEach
    void change() {
        server.createTables(ChangeFamiliesTest_NoteCdc.TABLE);
        server.execute("INSERT INTO api_notes VALUES (1, 'old'), (2, 'doomed')");
        Lsn before = reader.availableRange().to();
        server.execute("""
                UPDATE api_notes SET text = 'changed' WHERE id = 1;
                DELETE FROM api_notes WHERE id = 2;
                INSERT INTO api_notes VALUES (3, 'new');
                """);
        range = LsnRange.after(before, reader.availableRange().to());
    }

    @AfterEach
    void closeServer() {
        server.close();
    }

    @Test
    void changes() {
        assertThat(describe(reader.allChanges(range), Change::operation, Change::newRow))
                .containsExactly("UPDATE changed", "DELETE -", "INSERT new");
    }

    @Test
    void netChanges() {
        assertThat(describe(reader.netChanges(range), NetChange::operation, NetChange::newRow))
                .containsExactlyInAnyOrder("UPDATE changed", "DELETE -", "INSERT new");
        assertThat(describe(reader.netChangesWithMerge(range), NetChange::operation, NetChange::newRow))
                .containsExactlyInAnyOrder("UPSERT changed", "DELETE -", "UPSERT new");
    }

    @Test
    void windowChanges() {
        assertThat(describe(reader.allChanges(TimeWindow.everything()), WindowChange::operation, WindowChange::newRow))
                .containsExactlyInAnyOrder("INSERT old", "INSERT doomed", "UPDATE changed", "DELETE -", "INSERT new");
    }

    private static <C> List<String> describe(
            Stream<C> changes, Function<C, Enum<?>> operation, Function<C, Optional<Note>> newRow) {
        try (changes) {
            return changes.map(change -> operation.apply(change) + " "
                            + newRow.apply(change).map(Note::text).orElse("-"))
                    .toList();
        }
    }
}
