package io.typedcdc.contract.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.DriftCheck;
import io.typedcdc.Replica;
import io.typedcdc.contract.apply.TargetKind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicas of a table that does not enforce the entity's key. */
class AssumedKeyTest extends OperationsCase {
    @CdcEntity(table = "lot", assumeUniqueKey = true)
    record Part(@CdcKey @CdcColumn(sqlType = "varchar(9)") String code, Integer qty) {}

    private static final CdcTable<Part, AssumedKeyTest_PartCdc.Key> PARTS = AssumedKeyTest_PartCdc.TABLE;
    private static final Replica<Part, AssumedKeyTest_PartCdc.Key> MIRROR = Replica.of(PARTS);

    @BeforeEach
    void createParts() {
        install("CREATE TABLE lot (code varchar(9), qty int); INSERT INTO lot VALUES ('a', 1), ('b', 2)", PARTS);
    }

    private CdcSync.Builder in(String mode) {
        return copy().replicate(
                        switch (mode) {
                            case "softDelete" -> MIRROR.softDelete();
                            case "keepHistory" -> MIRROR.keepHistory();
                            case "changeLog" -> MIRROR.changeLog();
                            default -> MIRROR;
                        });
    }

    private void assertAgrees(CdcSync.Builder builder) {
        try (CdcSync sync = builder.build()) {
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirror", "softDelete", "keepHistory", "changeLog"})
    void keysThatComeAndGoAndAreRespeltAreNoDuplicates(String mode) {
        settle(in(mode));
        commit("INSERT INTO lot SELECT CONCAT('n', n), n FROM " + many());
        commit(
                "DELETE FROM lot WHERE code = 'a'; INSERT INTO lot VALUES ('a', 5); UPDATE lot SET code = 'B' WHERE code = 'b'");
        commit("UPDATE lot SET code = 'c' WHERE code = 'n1'; DELETE FROM lot WHERE code = 'n2'");
        assertAgrees(in(mode));
        commit("INSERT INTO lot VALUES ('n1', 0), ('n2', 0); UPDATE lot SET qty = 9 WHERE code = 'c'");
        assertAgrees(in(mode));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'a'", "NULL"})
    void aLoadStopsUntilTheRowIsCorrected(String code) {
        commit("INSERT INTO lot VALUES (" + code + ", 7)");

        assertThat(refusal(Code.SCHEMA_MISMATCH, copy(PARTS)))
                .contains("(code=" + code.replace("'", "") + ")", "Then run again");
        commit("UPDATE lot SET code = 'z' WHERE qty = 7");
        run(copy(PARTS));

        assertCopied("lot");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mirror      | INSERT INTO lot VALUES ('a', 7)
            mirror      | UPDATE lot SET code = 'a', qty = 7 WHERE code = 'b'
            mirror      | INSERT INTO lot VALUES ('c', 3), ('c', 7)
            mirror      | INSERT INTO lot VALUES ('a', 7); DELETE FROM lot WHERE qty = 7
            mirror      | INSERT INTO lot VALUES (NULL, 7)
            softDelete  | INSERT INTO lot VALUES ('a', 7)
            keepHistory | INSERT INTO lot VALUES ('a', 7)
            keepHistory | INSERT INTO lot VALUES (NULL, 7)
            changeLog   | UPDATE lot SET code = NULL, qty = 7 WHERE code = 'b'
            """)
    void aChangeStopsTheSyncUntilTheRowIsCorrectedAndTheTableReloaded(String mode, String change) {
        settle(in(mode));
        commit(change);

        try (CdcSync sync = in(mode).build()) {
            assertStops(sync, Code.SCHEMA_MISMATCH).contains("assumes a unique key", "(code=", "call reload()");
        }
        commit("DELETE FROM lot WHERE qty = 7");
        reload(in(mode), PARTS);

        assertAgrees(in(mode));
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"mirror,'a'", "softDelete,'a'", "keepHistory,'a'", "mirror,NULL"})
    void aCorrectionThatIsCapturedOnlyAfterTheReloadCostsNoRow(String mode, String code) {
        settle(in(mode));
        commit("INSERT INTO lot VALUES (" + code + ", 7)");
        refusal(Code.SCHEMA_MISMATCH, in(mode));

        source.pauseCapture();
        commit("DELETE FROM lot WHERE qty = 7");
        try (CdcSync sync = in(mode).build()) {
            sync.reload(PARTS);
            sync.runOnce();
        }
        source.resumeCapture();

        assertAgrees(in(mode));
    }

    @ParameterizedTest
    @ValueSource(strings = {"keepHistory", "changeLog"})
    void theReloadAfterAStopSkipsNoChangeOfAPast(String mode) {
        settle(in(mode));
        commit("UPDATE lot SET qty = 20 WHERE code = 'b'");
        commit("INSERT INTO lot VALUES ('a', 7), (NULL, 7)");
        commit("UPDATE lot SET qty = 21 WHERE code = 'b'");
        refusal(Code.SCHEMA_MISMATCH, in(mode));
        commit("DELETE FROM lot WHERE qty = 7");

        reload(in(mode), PARTS);

        assertThat(target.query("SELECT * FROM \"lot\" WHERE \"qty\" = 20")).hasSize(1);
        assertAgrees(in(mode));
    }

    @Test
    void aKeyThatWentDuringTheLoadMayComeBackAfterIt() {
        source.awaitCapture();
        source.pauseCapture();
        commit("DELETE FROM lot WHERE code = 'a'");
        try (CdcSync sync = copy(PARTS).windowSize(1).build()) {
            sync.runOnce();
            source.resumeCapture();
            source.mark();
            commit("INSERT INTO lot VALUES ('a', 3)");
            catchUp(sync);
            assertCopied("lot");

            source.mark();
            commit("INSERT INTO lot VALUES ('a', 4)");
            assertStops(sync, Code.SCHEMA_MISMATCH).contains("(code=a)");
        }
    }

    @Test
    void aConstrainedTableTakesAKeyAgainInTheTransactionThatDeletedIt() {
        assumeTarget(TargetKind.POSTGRES, TargetKind.SQL_SERVER, TargetKind.H2);
        target.execute("CREATE TABLE \"lot\" (\"code\" varchar(9) PRIMARY KEY, \"qty\" int NOT NULL UNIQUE)");
        settle(copy(PARTS));
        commit(
                "DELETE FROM lot WHERE code = 'a'; UPDATE lot SET qty = 1; UPDATE lot SET qty = 3; INSERT INTO lot VALUES ('a', 2)");
        run(copy(PARTS));
        assertCopied("lot");

        commit("INSERT INTO lot VALUES ('b', 9)");
        assertThat(refusal(Code.SCHEMA_MISMATCH, copy(PARTS))).contains("(code=b)");
    }

    @Test
    void aUniqueIndexOnAColumnThatAllowsNullWillDo() {
        source.execute("CREATE UNIQUE INDEX lot_code ON lot (code)");
        settle(copy(PARTS));
        commit("UPDATE lot SET code = 'c' WHERE code = 'a'");
        run(copy(PARTS));

        assertCopied("lot");
        assertThat(DriftCheck.run(source.dataSource(), target.dataSource(), PARTS)
                        .isBreaking())
                .isFalse();
    }
}
