package io.typedcdc.contract.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.contract.engine.Pretend;
import io.typedcdc.contract.sync.Tap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A driver gives U+FFFD or a question mark for bytes that it cannot decode, and that key is not where the row is. */
class UnreadableKeysTest extends ScanCase {
    @CdcEntity(table = "words")
    record Word(@CdcKey @CdcColumn(sqlType = "varchar(9)") String word, int n) {}

    @ParameterizedTest
    @CsvSource({"1, 6", "1, 7", "1, 40", "3, 6", "3, 7", "3, 12", "3, 40"})
    void aLoadNeitherEndsNorGoesOnAtSuchAKey(int connections, int unreadable) {
        fill();

        assertThat(load(reading("= " + unreadable), connections))
                .isEqualTo(IntStream.rangeClosed(1, 40).boxed().toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {12, 40})
    void notEvenIfAnotherRowHasTheKeyThatItIsTakenFor(int unreadable) {
        fill();
        source.execute("INSERT INTO words VALUES ('?w" + (100 + unreadable) + "', 0)");

        assertThat(load(reading("= " + unreadable), 1)).hasSize(41).doesNotHaveDuplicates();
    }

    @Test
    void aChunkOfNothingElseStopsItUntilTheKeysAreCorrected() {
        fill();
        source.execute("UPDATE words SET word = word + 'x' WHERE n BETWEEN 7 AND 12");
        DataSource garbling = reading("> 0 AND t.word LIKE '%x'");

        assertThatThrownBy(() -> load(garbling, 1)).hasMessageContaining("Correct such keys");
        source.execute("UPDATE words SET word = LEFT(word, 4) WHERE n BETWEEN 7 AND 12");

        assertThat(load(garbling, 1))
                .containsAll(IntStream.rangeClosed(7, 40).boxed().toList());
    }

    @Test
    void aKeyThatReallyHasAQuestionMarkIsAPlaceLikeAnyOther() {
        fill();
        source.execute("UPDATE words SET word = word + '?'");

        assertThat(load(source.dataSource(), 3)).hasSize(40).doesNotHaveDuplicates();
    }

    @Test
    void soItIsIfTheLastRowOfAChunkHasJustBeenDeleted() {
        fill();
        source.execute("UPDATE words SET word = word + '?'");
        DataSource busy = Tap.of(source.dataSource(), call -> {
            if (!call.done() && call.method().equals("execute") && call.sql().contains("WHERE t.[word] = ")) {
                source.execute("DELETE FROM words WHERE n = 6");
            }
        });

        assertThat(load(busy, 1)).hasSize(39).doesNotHaveDuplicates();
    }

    private void fill() {
        source.execute("CREATE TABLE words (word varchar(9) PRIMARY KEY, n int NOT NULL);"
                + " INSERT INTO words SELECT 'w' + CAST(100 + n AS varchar(3)), n FROM " + Cell.numbers(2)
                + " WHERE n BETWEEN 1 AND 40");
        CdcSetup.install(source.dataSource(), UnreadableKeysTest_WordCdc.TABLE);
        source.awaitCapture();
    }

    private DataSource reading(String unreadable) {
        return Pretend.matching(
                source.dataSource(),
                "^(SELECT (TOP \\(\\?\\) )?)t\\.\\[word]",
                "$1CASE WHEN t.n " + unreadable + " THEN '?' + t.word ELSE t.word END");
    }

    private List<Integer> load(DataSource from, int connections) {
        List<Integer> loaded = new ArrayList<>();
        try (CdcSync sync = CdcSync.builder("scan")
                .source(from)
                .target(target.dataSource())
                .windowSize(6)
                .loadConnections(connections)
                .onChange(
                        UnreadableKeysTest_WordCdc.TABLE,
                        (change, connection) -> change.newRow().ifPresent(row -> loaded.add(row.n())))
                .build()) {
            sync.runOnce();
        }
        return loaded;
    }
}
