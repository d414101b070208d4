package io.typedcdc.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.DriftCheck;
import io.typedcdc.DriftFinding;
import io.typedcdc.TimeWindow;
import io.typedcdc.WindowChange;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that Hibernate would round or cut on the way into a member. */
@ContractTest
@SuppressWarnings("JavaUtilDate")
class LossTest {
    private static final String TABLE = """
            CREATE TABLE reading (id int PRIMARY KEY, rate decimal(30,20), share float, small bigint, tiny tinyint, flag int,
                taken datetime, exact datetime2(6), skipped datetime2(6), price decimal(19,4))
            """;

    @CdcEntity
    @Entity(name = "Reading")
    static class Reading {
        @Id
        int id;

        Double rate;
        Float share;
        Integer small;
        Byte tiny;
        Boolean flag;
        LocalDate taken;
        Calendar exact;
        Date skipped;
        BigDecimal price;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rate    | 0.12345678901234567891       | more digits
            share   | 0.123456789012               | more digits
            small   | 2147483648                   | ArithmeticException
            tiny    | 200                          | out of range
            flag    | 2                            | neither 0 nor 1
            taken   | '2024-05-06T07:08:09'        | time of day
            exact   | '2024-05-06T07:08:09.123456' | finer than a millisecond
            skipped | '2024-03-10T02:30:00'        | no such time in zone America/New_York
            """)
    void theObjectIsRefusedByNameAndTheReplicaIsExact(
            String column, String value, String reason, TestDatabase db, TestDatabase target) {
        db.execute(TABLE);
        CdcSetup.install(db.dataSource(), LossTest_ReadingCdc.TABLE);
        db.execute("INSERT reading (id, " + column + ") VALUES (1, " + value + ")");
        db.awaitCapture();

        try (CdcSync sync = CdcSync.builder("exact")
                .source(db.dataSource())
                .target(target.dataSource())
                .createMissingTables()
                .replicate(LossTest_ReadingCdc.TABLE)
                .build()) {
            sync.runOnce();
        }

        assertThat(target.query("SELECT * FROM reading")).isEqualTo(db.query("SELECT * FROM reading"));
        assertThatThrownBy(() -> throughWrapper(db))
                .isInstanceOfSatisfying(
                        CdcException.class, e -> assertThat(e.code()).isEqualTo(Code.VALUE_REJECTED))
                .hasMessageContainingAll("column " + column + " of dbo.reading", "Reading." + column, reason);
    }

    @Test
    void wrappersFollowTheTypeOfTheTable(TestDatabase db) {
        db.execute(TABLE);
        CdcSetup.install(db.dataSource(), LossTest_ReadingCdc.TABLE);
        String wrapperId = "SELECT OBJECT_ID('fn_all_changes_dbo_reading')";
        Object first = db.scalar(wrapperId);
        CdcSetup.install(db.dataSource(), LossTest_ReadingCdc.TABLE);
        assertThat(db.scalar(wrapperId)).isEqualTo(first);
        assertThat(DriftCheck.run(db.dataSource(), LossTest_ReadingCdc.TABLE).findings())
                .noneMatch(DriftFinding::isBreaking);

        db.execute("ALTER TABLE reading ALTER COLUMN price decimal(28,8)");
        db.execute("INSERT reading (id, price) VALUES (1, 1.23456789)");
        db.awaitCapture();
        assertThat(DriftCheck.run(db.dataSource(), LossTest_ReadingCdc.TABLE).findings())
                .filteredOn(DriftFinding::isBreaking)
                .isNotEmpty()
                .allMatch(finding -> finding.kind() == DriftFinding.Kind.WRAPPER_STALE);
        CdcSetup.install(db.dataSource(), LossTest_ReadingCdc.TABLE);

        assertThat(throughWrapper(db)).extracting(row -> row.price).containsExactly(new BigDecimal("1.23456789"));
    }

    private static List<Reading> throughWrapper(TestDatabase db) {
        try (var changes = LossTest_ReadingCdc.reader(db.dataSource()).allChanges(TimeWindow.everything())) {
            return changes.map(change -> ((WindowChange.Insert<Reading, ?>) change).row())
                    .toList();
        }
    }
}
