package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that wait for each other in long chains and in cycles. A pass for each link would take thousands of statements. */
class ChainsTest extends TargetCase {
    @CdcEntity(table = "badge")
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Badge(
            @CdcKey int id,
            @CdcColumn(sqlType = "varchar(4)") String code,
            @CdcColumn(sqlType = "decimal(3,2)") BigDecimal share,
            LocalDate issued,
            @CdcColumn(sqlType = "datetime2(0)") LocalDateTime seen,
            UUID token,
            @CdcColumn(sqlType = "varbinary(2)") byte[] tag,
            double weight) {}

    /** Numbers the rows in an order that has nothing to do with that of {@code n}. */
    private static final String SCRAMBLED = "(1 + (%s) * 197 %% " + MANY + ")";

    private static final String SEATS =
            "INSERT INTO child SELECT " + SCRAMBLED.formatted("n") + ", 1, n FROM " + many();
    private static final String UNIQUE_SEAT = "ALTER TABLE child ADD CONSTRAINT uq_seat UNIQUE (parent, seat);";
    private static final String CHAIN = "INSERT INTO toy SELECT " + SCRAMBLED.formatted("n") + ", "
            + SCRAMBLED.formatted("CASE n WHEN 1 THEN 1 ELSE n - 1 END") + " FROM " + many();
    private static final String TO_ITSELF =
            "ALTER TABLE toy ADD CONSTRAINT fk_toy FOREIGN KEY (child) REFERENCES toy (id)";

    private Pool pool;
    private CdcSync sync;

    @AfterEach
    void closeSync() {
        Optional.ofNullable(sync).ifPresent(CdcSync::close);
    }

    private void begin(String rows, String constraints) {
        CdcTable<?, ?>[] tables = {Family_ChildCdc.TABLE, Family_ToyCdc.TABLE};
        begin(Family.SOURCE + rows, Family.SOURCE + constraints, tables);
    }

    private void begin(String sourceScript, String targetScript, CdcTable<?, ?>... tables) {
        install(sourceScript, tables);
        target.execute(targetScript);
        pool = new Pool(target.dataSource());
        sync = sync(tables).target(pool.dataSource()).build();
        loadAndSettle(sync);
    }

    private static String seatsWithin(int first, int last) {
        return UNIQUE_SEAT + "ALTER TABLE child ADD CONSTRAINT ck_seat CHECK (seat BETWEEN " + first + " AND " + last
                + ")";
    }

    private void assertFollows(String transaction, int mostStatements) {
        commit(transaction);
        int before = pool.executions();
        catchUp(sync);
        assertThat(pool.executions() - before).as("statements").isLessThan(mostStatements);
        assertSameRows("child", "toy");
    }

    @Test
    void uniqueValuesShiftWithoutASpareOne() {
        begin(SEATS, seatsWithin(1, MANY + 1));
        assertFollows("UPDATE child SET seat = seat + 1; INSERT INTO child VALUES (0, 1, 1)", 200);
        assertFollows("DELETE FROM child WHERE id = 0; UPDATE child SET seat = seat - 1", 200);
    }

    @ParameterizedTest
    @CsvSource({"1, 513", "0, 512"})
    void oneSpareValueAtEitherEndIsEnoughForACycle(int first, int last) {
        begin(SEATS, seatsWithin(first, last));
        assertFollows("UPDATE child SET seat = 1 + seat % " + MANY, 200);
    }

    @Test
    void cyclesTakeTurnsWithTheSpareValuesBetweenTheOthers() {
        begin(
                SEATS + "; INSERT INTO child VALUES (0, 1, 600)",
                seatsWithin(1, 600).replace("(parent, seat)", "(seat)"));
        assertFollows("UPDATE child SET seat = " + (MANY + 1) + " - seat WHERE id > 0", 200);
    }

    @Test
    void aSpareValueNeedOnlyBeFreeInItsOwnGroup() {
        begin(
                "INSERT INTO child VALUES (1, 1, 1), (2, 1, 2), (3, 2, 2), (4, 2, 3), (5, 3, 1), (6, 3, 3)",
                seatsWithin(1, 3)
                        + "; ALTER TABLE child ADD CONSTRAINT ck_parent CHECK (parent BETWEEN 1 AND 3 AND 2 * parent BETWEEN id AND id + 1)");
        assertFollows(
                "UPDATE child SET seat = 2 + parent - seat WHERE parent = 1; UPDATE child SET seat = 5 - seat WHERE parent = 2;"
                        + "UPDATE child SET seat = 4 - seat WHERE parent = 3",
                200);
    }

    @Test
    void aSwapWithNoValueToSpareStopsUntilThereIsOne() {
        assumeTarget(TargetKind.POSTGRES);
        begin(
                "INSERT INTO child VALUES (1, 1, 1), (2, 1, 2)",
                seatsWithin(1, 2) + "; ALTER TABLE child ADD CHECK (parent = 1)");
        commit("UPDATE child SET seat = 3 - seat");
        assertStops(sync, Code.VALUE_REJECTED).contains("(id=1)", "uq_seat", "relax the constraint");
        target.execute(
                "ALTER TABLE child DROP CONSTRAINT uq_seat, ADD CONSTRAINT uq_seat UNIQUE (parent, seat) DEFERRABLE");
        try (CdcSync again = sync(Family_ChildCdc.TABLE, Family_ToyCdc.TABLE).build()) {
            catchUp(again);
        }
        assertSameRows("child");
    }

    @Test
    void theRowAtFaultInAChainIsNamed() {
        begin(SEATS, seatsWithin(1, MANY));
        commit("UPDATE child SET seat = seat + 1 WHERE seat > 100");
        assertStops(sync, Code.VALUE_REJECTED)
                .contains("(id=" + source.scalar("SELECT id FROM child WHERE seat > " + MANY) + ")", "ck_seat");
    }

    @Test
    void spareValuesOfEachTypeKeepTheFormThatChecksAskFor() {
        assumeTarget(TargetKind.POSTGRES);
        begin("""
                CREATE TABLE badge (id int PRIMARY KEY, code varchar(4), share decimal(3,2), issued date, seen datetime2(0),
                    token uniqueidentifier, tag varbinary(2), weight float);
                INSERT INTO badge VALUES
                    (1, 'A-08', 0.98, '2020-01-01', '2020-01-01T10:00:00', '00000000-0000-0000-0000-000000000001', 0x01FE, 0.5),
                    (2, 'A-09', 1.00, '2020-01-02', '2020-01-01T10:01:00', '00000000-0000-0000-0000-000000000002', 0x01FF, 1)
                """, """
                CREATE TABLE badge (id int PRIMARY KEY, code text NOT NULL UNIQUE CHECK (code ~ '^[A-Z]-[0-9]{2}$'),
                    share numeric(3,2) NOT NULL UNIQUE CHECK (share BETWEEN 0.98 AND 1),
                    issued date NOT NULL UNIQUE CHECK (issued >= '2020-01-01'), seen timestamp NOT NULL UNIQUE CHECK (seen > '2020-01-01'),
                    token uuid NOT NULL UNIQUE, tag bytea NOT NULL UNIQUE CHECK (length(tag) = 2),
                    weight float8 NOT NULL UNIQUE CHECK (weight BETWEEN 0 AND 1))
                """, ChainsTest_BadgeCdc.TABLE);
        commit("UPDATE badge SET id = id + 2; UPDATE badge SET id = 5 - id");
        catchUp(sync);
        assertThat(sync.verify()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ON DELETE CASCADE"})
    void aChainOfRequiredReferencesComesAndGoes(String options) {
        if (!options.isEmpty()) {
            // SQL Server allows no cascade from a table to itself.
            assumeTarget(TargetKind.H2, TargetKind.POSTGRES, TargetKind.MARIADB);
        }
        begin("", TO_ITSELF + options);
        assertFollows(CHAIN, 200);
        assertFollows(
                "INSERT INTO toy VALUES (0, 0), (-1, -2), (-2, -1); UPDATE toy SET child = 0 WHERE id = 7; DELETE FROM toy WHERE id > 0 AND id <> 7",
                200);
        assertFollows("DELETE FROM toy", 200);
    }

    @Test
    void aTreeWhoseRootIsItsOwnParentLoads() {
        begin("INSERT INTO toy SELECT n, 9999 FROM " + many() + "; INSERT INTO toy VALUES (9999, 9999)", TO_ITSELF);
        assertSameRows("toy");
    }

    @Test
    void aRowThatALargeTransactionKeepsUpdatingIsWrittenAFewTimes() {
        begin("INSERT INTO toy VALUES (1, 1); INSERT INTO child VALUES (1, 1, 0)", UNIQUE_SEAT + TO_ITSELF);
        // The inserts take more memory than a transaction may, so it is written in parts.
        commit("INSERT INTO toy SELECT 1 + n + " + MANY + " * m, 1 FROM " + many() + " CROSS JOIN (SELECT n AS m FROM "
                + many() + " WHERE n <= 70) more;" + "UPDATE child SET seat = seat + 1;".repeat(500) + "SELECT 1");
        int before = pool.executions();
        catchUp(sync);
        assertThat(pool.executions() - before).isLessThan(200);
        assertSameRows("child");
    }
}
