package io.typedcdc.contract.apply;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.SyncResult;
import io.typedcdc.contract.engine.Capability;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that the source, the driver and the target compare differently. */
class KeysTest extends TargetCase {
    @CdcEntity(table = "w")
    record Coded(
            @CdcKey @CdcColumn(sqlType = "varchar(9)") String code,
            @CdcKey int n,
            Integer v) {}

    @CdcEntity(table = "padded")
    record Padded(@CdcKey @CdcColumn(sqlType = "char(5)") String code, Integer v) {}

    @CdcEntity(table = "timed")
    record Timed(@CdcKey @CdcColumn(sqlType = "datetime") LocalDateTime happened, Integer v) {}

    @CdcEntity(table = "cased")
    record Cased(@CdcKey @CdcColumn(sqlType = "varchar(9)") String code) {}

    /** Its name is one that the library's statements use as an alias. */
    private static final String CODED = "CREATE TABLE w (code varchar(9), n int, v int, PRIMARY KEY (code, n))";

    @ParameterizedTest(name = "with a second unique index: {0}")
    @ValueSource(booleans = {false, true})
    void aKeyThatChangesOnlyInCaseOrTrailingSpacesStaysOneRow(boolean constrained) {
        install(CODED + "; INSERT INTO w VALUES ('ab', 1, 1), ('AB', 2, 2), ('ab', 3, 3)", KeysTest_CodedCdc.TABLE);
        target.execute(CODED + (constrained ? "; ALTER TABLE w ADD CONSTRAINT uq_v UNIQUE (v)" : ""));
        String rows = "SELECT * FROM w ORDER BY n";
        try (CdcSync sync = sync(KeysTest_CodedCdc.TABLE).windowSize(1).build()) {
            catchUp(sync);
        }
        try (CdcSync sync = sync(KeysTest_CodedCdc.TABLE).build()) {
            for (String change : List.of(
                    "UPDATE w SET code = 'Ab' WHERE n = 1",
                    "UPDATE w SET code = 'aB ' WHERE n = 1",
                    "INSERT INTO w SELECT 'x', 10 + n, 10 + n FROM " + many(),
                    "UPDATE w SET code = 'X' WHERE n > 10; UPDATE w SET code = 'x ' WHERE n > 10",
                    "UPDATE w SET code = 'X' WHERE n > 10; DELETE FROM w WHERE n > 20 OR n = 1")) {
                commit(change);
                source.mark();
                catchUp(sync);
                assertThat(target.query(rows)).as(change).isEqualTo(source.query(rows));
            }
        }
    }

    @Test
    void aRefusedRowIsFoundAmongManyWithACompositeKey() {
        install(
                CODED + "; INSERT INTO w SELECT CASE n % 2 WHEN 0 THEN 'a' ELSE 'b' END, n, n FROM " + many(),
                KeysTest_CodedCdc.TABLE);
        commit("UPDATE w SET v = 2 WHERE n = 511");
        target.execute(CODED + "; ALTER TABLE w ADD CONSTRAINT uq_v UNIQUE (v)");
        try (CdcSync sync = sync(KeysTest_CodedCdc.TABLE).build()) {
            assertThat(sync.runOnce().outcome()).isEqualTo(SyncResult.Outcome.LOAD_SETTLING);
            source.mark();
            assertStops(sync, Code.VALUE_REJECTED).contains("(code=b, n=511)", "uq_v");
        }
    }

    @Test
    void paddedKeysFindTheirRows() {
        install(
                "CREATE TABLE padded (code char(5) PRIMARY KEY, v int); INSERT INTO padded VALUES ('a', 1), ('b', 1)",
                KeysTest_PaddedCdc.TABLE);
        try (CdcSync sync = sync(KeysTest_PaddedCdc.TABLE).createMissingTables().build()) {
            catchUp(sync);
            commit("UPDATE padded SET code = 'a ', v = 2 WHERE code = 'a'; DELETE FROM padded WHERE code = 'b'");
            catchUp(sync);
            assertThat(target.query("SELECT * FROM \"padded\"")).containsExactly(row("a    ", 2));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, MANY})
    void aDatetimeKeyEqualsItself(int rows) {
        install("CREATE TABLE timed (happened datetime PRIMARY KEY, v int)", KeysTest_TimedCdc.TABLE);
        commit(
                "INSERT INTO timed SELECT CAST('2024-01-01T00:00:' + RIGHT('0' + CAST(n / 300 AS varchar(2)), 2) + '.' + RIGHT('0' + CAST(n % 300 / 3 AS varchar(2)), 2)"
                        + " + SUBSTRING('037', n % 3 + 1, 1) AS datetime), 0 FROM " + many() + " WHERE n <= " + rows);
        try (CdcSync sync = sync(KeysTest_TimedCdc.TABLE)
                .windowSize(rows == MANY ? MANY : 1)
                .createMissingTables()
                .build()) {
            assertThat(catchUp(sync).rowsLoaded()).isEqualTo(rows);
            commit("UPDATE timed SET v = 1");
            catchUp(sync);
            assertThat(target.query("SELECT \"v\", COUNT(*) FROM \"timed\" GROUP BY \"v\""))
                    .containsExactly(row(1, rows));
            commit("DELETE FROM timed");
            catchUp(sync);
            assertThat(target.query("SELECT * FROM \"timed\"")).isEmpty();
        }
    }

    @Test
    void aTargetWhoseCollationWouldMergeKeysIsRefused() {
        boolean sqlServer = kind == TargetKind.SQL_SERVER;
        if (sqlServer) {
            source.assume(Capability.COLUMN_COLLATIONS);
        }
        install(
                "CREATE TABLE cased (code varchar(9)" + (sqlServer ? " COLLATE Latin1_General_CS_AS" : "")
                        + " PRIMARY KEY)",
                KeysTest_CasedCdc.TABLE);
        target.execute(
                switch (kind) {
                    case MARIADB -> "CREATE TABLE cased (code varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY)";
                    case SQL_SERVER -> "CREATE TABLE cased (code varchar(9) COLLATE Latin1_General_CI_AS PRIMARY KEY)";
                    case H2 -> "CREATE TABLE cased (code varchar_ignorecase(9) PRIMARY KEY)";
                    case POSTGRES -> """
                    CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
                    CREATE TABLE cased (code text COLLATE loose PRIMARY KEY)""";
                });
        try (CdcSync sync = sync(KeysTest_CasedCdc.TABLE).build()) {
            assertStops(sync, Code.TARGET_UNSUITABLE).contains("key column code could merge keys");
        }
    }
}
