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
import io.typedcdc.ChangeReader;
import io.typedcdc.Replica;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What MariaDB's tables do differently. */
class MariaDbTablesTest extends MariaDbCase {
    @CdcEntity(table = "maria_tag")
    record Tag(@CdcKey @CdcColumn(sqlType = "nvarchar(20)") String code, Integer n) {}

    @SuppressWarnings("ArrayRecordComponent")
    @CdcEntity(table = "maria_memo")
    record Memo(
            @CdcKey int id,
            @CdcColumn(sqlType = "varbinary(max)") byte[] body,
            LocalDateTime at) {}

    @CdcEntity(table = "maria_numbers")
    record Numbers(
            @CdcKey int id,
            Boolean flag,
            Long whole,
            @CdcColumn(sqlType = "decimal(38,10)") BigDecimal exact,
            Float single,
            Double wide) {}

    private static final CdcTable<Tag, MariaDbTablesTest_TagCdc.Key> TAGS = MariaDbTablesTest_TagCdc.TABLE;
    private static final CdcTable<Memo, MariaDbTablesTest_MemoCdc.Key> MEMOS = MariaDbTablesTest_MemoCdc.TABLE;
    private static final String TAG_DDL = "CREATE TABLE maria_tag (code nvarchar(20) PRIMARY KEY, n int)";
    private static final String MEMO_DDL =
            "CREATE TABLE maria_memo (id int PRIMARY KEY, body varbinary(max), at datetime2(3))";

    @ParameterizedTest
    @ValueSource(strings = {"name", "name(3)"})
    void anotherUniqueIndexNeverLeadsToAnotherRow(String indexed) {
        install(Item.DDL + "; INSERT INTO item VALUES (1, N's3cr3t', 1)", ITEMS);
        script(
                "CREATE TABLE item (id int PRIMARY KEY, name varchar(40) COLLATE utf8mb4_general_ci, qty int, UNIQUE uq ("
                        + indexed + "))");
        try (CdcSync sync = sync(ITEMS).build()) {
            catchUp(sync);
            source.execute("INSERT INTO item VALUES (2, N'S3CR3T', 2)");
            assertThat(stop(sync, Code.VALUE_REJECTED))
                    .contains("id=2", "constraint uq")
                    .doesNotContain("S3CR3T");
            assertThat(target.query("SELECT id, qty FROM item")).containsExactly(row(1, 1));

            script("DROP INDEX uq ON item");
            apply(sync, "UPDATE item SET qty = 3");
        }
    }

    @Test
    void norDoesOneThatIsAddedWhileAnApplierRuns() throws SQLException {
        install(Item.DDL, ITEMS);
        source.execute("INSERT INTO item VALUES (2, N'a', 2)");
        source.awaitCapture();
        script(Item.COPY_DDL + "; INSERT INTO item VALUES (1, 'a', 1)");
        ChangeReader<Item, ItemCdc.Key> reader = ItemCdc.reader(source.dataSource());
        try (Connection connection = connections().getConnection();
                Stream<Change<Item, ItemCdc.Key>> changes = reader.allChanges(reader.availableRange())) {
            assertThatThrownBy(() -> ITEMS.applier().apply(connection, changes.map(change -> {
                        script("CREATE UNIQUE INDEX uq ON item (name)");
                        return change;
                    })))
                    .hasMessageContaining("a new unique index objects");
        }
        assertThat(target.query("SELECT id, qty FROM item")).containsExactly(row(1, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"boolean", "bit(1)"})
    void numbersAmongNullsAreExactOnEveryPath(String flag) {
        String rows = """
 INSERT INTO maria_numbers VALUES (%d1, NULL, NULL, NULL, NULL, NULL), (%<d2, 0, 0, 0, 0.1, 0.1), (%<d3, NULL, 1, NULL, 1.5e-37, 2.3e-308),
 (%<d4, 1, 9223372036854775807, -9999999999999999999999999999.9999999999, 3.4e38, 1.7976931348623157e308)""";
        install(
                "CREATE TABLE maria_numbers (id int PRIMARY KEY, flag bit, whole bigint, exact decimal(38,10), single real, wide float); "
                        + rows.formatted(1),
                MariaDbTablesTest_NumbersCdc.TABLE);
        script("CREATE TABLE maria_numbers (id int PRIMARY KEY, flag " + flag
                + ", whole bigint, exact decimal(38,10), single float, wide double)");
        try (CdcSync sync = sync(MariaDbTablesTest_NumbersCdc.TABLE).build()) {
            apply(sync, rows.formatted(2));
        }
        // With a trigger, rows go as a derived table.
        script("CREATE TRIGGER t AFTER INSERT ON maria_numbers FOR EACH ROW SET @seen = 1");
        try (CdcSync sync = sync(MariaDbTablesTest_NumbersCdc.TABLE).build()) {
            apply(sync, rows.formatted(3));
        }
    }

    @Test
    void anUpdateFiresNoTriggerOfAnInsert() {
        install(Item.DDL + "; INSERT INTO item SELECT n, N'a', n FROM " + numbers(300), ITEMS);
        script(
                Item.COPY_DDL
                        + "; CREATE TABLE fired (id int); CREATE TRIGGER t BEFORE INSERT ON item FOR EACH ROW INSERT INTO fired VALUES (NEW.id)");
        try (CdcSync sync = sync(ITEMS).build()) {
            catchUp(sync);
            apply(sync, "UPDATE item SET qty = 0");
            apply(sync, "UPDATE item SET qty = 1 WHERE id = 1");
        }
        assertThat(target.column("SELECT id FROM fired")).hasSize(300);
    }

    @Test
    void aTriggersSignalStopsTheSyncAndIsNotQuoted() {
        install(Item.DDL + "; INSERT INTO item VALUES (7, N's3cr3t', 1)", ITEMS);
        script(
                Item.COPY_DDL
                        + "; CREATE TRIGGER t BEFORE INSERT ON item FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = NEW.name");
        try (CdcSync sync = sync(ITEMS).build()) {
            assertThat(stop(sync, Code.VALUE_REJECTED)).contains("id=7", "a trigger signalled");
        }
    }

    @Test
    void theDefaultCollationIsRefusedForAKeyUntilItsRemedyIsFollowed() {
        install(TAG_DDL + "; INSERT INTO maria_tag VALUES (N'e', 1), (N'é', 2)", TAGS);
        script(
                "CREATE TABLE maria_tag (code varchar(20) COLLATE utf8mb4_general_ci PRIMARY KEY COMMENT 'it''s', n int)");
        assertThatThrownBy(() -> {
                    try (Connection connection = connections().getConnection()) {
                        TAGS.applier().apply(connection, Stream.empty());
                    }
                })
                .hasMessageContaining("could merge keys");
        try (CdcSync sync = sync(TAGS).build()) {
            follow(stop(sync, Code.TARGET_UNSUITABLE));
            apply(sync, "UPDATE maria_tag SET n = n + 1");
        }
        assertThat(target.column("SELECT n FROM maria_tag")).hasSize(2);
        assertThat(target.query("SHOW CREATE TABLE maria_tag").toString()).contains("COMMENT 'it''s'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf8mb4_bin", "utf8mb4_nopad_bin", "latin1_bin"})
    void aKeyThatChangesInCaseOrPaddingStaysOneRow(String collation) {
        install(TAG_DDL + "; INSERT INTO maria_tag SELECT CONCAT(N'ü', n), n FROM " + numbers(250), TAGS);
        script("CREATE TABLE maria_tag (code varchar(20) COLLATE " + collation + " PRIMARY KEY, n int UNIQUE)");
        try (CdcSync sync = sync(TAGS).build()) {
            catchUp(sync);
            apply(sync, "UPDATE maria_tag SET code = code + N' '");
            apply(sync, "UPDATE maria_tag SET code = UPPER(code)");
            apply(sync, "UPDATE maria_tag SET code = RTRIM(code) WHERE n < 3; DELETE FROM maria_tag WHERE n > 200");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            varchar(40) CHARSET latin1  | int          | N'日本', 1 | latin1 lacks
            varchar(40) CHARSET utf8mb3 | int          | N'😀', 1   | utf8mb3 lacks
            varchar(40)                 | tinyint      | N'a', 128  | out of range
            varchar(40)                 | int unsigned | N'a', -1   | out of range
            enum('a', 'b')              | mediumint    | N'A', 1    | no such label
            """)
    void aColumnThatHoldsLessIsFoundByTheCheckAndByTheSync(String name, String qty, String values, String reason) {
        install(Item.DDL + "; INSERT INTO item VALUES (1, N'a', 1), (2, " + values + ")", ITEMS);
        script("CREATE TABLE item (id int PRIMARY KEY, name " + name + ", qty " + qty + ")");
        assertThat(drift(ITEMS)).hasSize(1);
        try (CdcSync sync = sync(ITEMS).build()) {
            assertThat(stop(sync, Code.VALUE_REJECTED)).contains("id=2", reason);
        }
    }

    @Test
    void aMigrationKeepsDefaultsCommentsAndCollations() {
        install(Item.DDL + "; INSERT INTO item VALUES (0, N'a', 1)", ITEMS);
        script("""
                CREATE TABLE item (id smallint AUTO_INCREMENT PRIMARY KEY,
                    name varchar(9) COLLATE utf8mb4_unicode_ci DEFAULT 'a;''b' COMMENT 'c', qty int NOT NULL DEFAULT 5)""");
        assertThat(migrate(ITEMS)).isEmpty();
        assertThat(drift(ITEMS)).isEmpty();
        assertThat(target.query("SHOW CREATE TABLE item").toString())
                .contains(
                        "int(11) NOT NULL AUTO_INCREMENT",
                        "varchar(40)",
                        "utf8mb4_unicode_ci DEFAULT 'a;''b' COMMENT 'c'",
                        "int(11) DEFAULT 5");
        try (CdcSync sync = sync(ITEMS).build()) {
            apply(sync, "INSERT INTO item VALUES (2, NULL, NULL)");
        }
        assertThat(target.column("SELECT id FROM item ORDER BY id")).containsExactly(0L, 2L);
    }

    @Test
    void aTimestampIsRefusedAndZeroDatesAreFoundAndRepaired() {
        install(MEMO_DDL + "; INSERT INTO maria_memo VALUES (1, NULL, NULL), (2, NULL, '2020-01-01')", MEMOS);
        script("CREATE TABLE maria_memo (id int PRIMARY KEY, body longblob, at timestamp(3) NULL)");
        try (CdcSync sync = sync(MEMOS).build()) {
            assertThat(stop(sync, Code.TARGET_UNSUITABLE)).contains("Make it datetime(3)");
            script("ALTER TABLE maria_memo MODIFY at datetime(3)");
            catchUp(sync);
            script("UPDATE maria_memo SET at = IF(id = 1, '0000-00-00', '2020-00-01')");
            assertThat(sync.verify()).hasSize(2);
            sync.reload(MEMOS);
            apply(sync, "UPDATE maria_memo SET body = 0x00");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"item", "typed_cdc_checkpoints"})
    void anEngineWithoutTransactionsIsRefusedUntilItsRemedyIsFollowed(String table) {
        install(Item.DDL, ITEMS);
        options = "&sessionVariables=default_storage_engine=MyISAM";
        try (CdcSync sync = sync(ITEMS).createMissingTables().build()) {
            catchUp(sync);
        }
        script("ALTER TABLE " + table + " ENGINE = MyISAM");
        try (CdcSync sync = sync(ITEMS).build()) {
            follow(stop(sync, Code.TARGET_UNSUITABLE));
            apply(sync, "INSERT INTO item VALUES (1, N'a', 1)");
        }
    }

    @Test
    void anEmptyCopyThatTakesTheTablesNameIsLoaded() throws InterruptedException {
        install(Item.DDL + "; INSERT INTO item VALUES (1, N'a', 1)", ITEMS);
        try (CdcSync sync = sync(ITEMS).createMissingTables().build()) {
            catchUp(sync);
            // The catalog counts in seconds.
            Thread.sleep(1100);
            script("CREATE TABLE fresh LIKE item; RENAME TABLE item TO old, fresh TO item");
            apply(sync, "INSERT INTO item VALUES (2, N'b', 2)");
        }
    }

    @Test
    void aTableThatIsPartitionedByAnotherColumnKeepsOneRowForAKey() {
        install(Item.DDL + "; INSERT INTO item SELECT n, N'a', n FROM " + numbers(300), ITEMS);
        script(
                "CREATE TABLE item (id int, name varchar(40), qty int, PRIMARY KEY (id, qty)) PARTITION BY HASH (qty) PARTITIONS 2");
        try (CdcSync sync = sync(ITEMS).build()) {
            catchUp(sync);
            apply(
                    sync,
                    "UPDATE item SET qty = qty + 1; DELETE FROM item WHERE id = 1; INSERT INTO item VALUES (0, N'b', 0)");
        }
    }

    @Test
    void rowsThatExceedThePacketLimitTogetherAreSplitAndOneThatDoesAloneIsNamed() {
        long limit = Long.parseLong(
                target.column("SELECT @@max_allowed_packet").get(0).toString());
        Assumptions.assumeTrue(limit <= 16 << 20, "The server's max_allowed_packet is above the default");
        install(MEMO_DDL + "; INSERT INTO maria_memo SELECT n, NULL, NULL FROM " + numbers(4), MEMOS);
        // It stands for large values in the source, which a stand-in is slow to make.
        AtomicLong bytes = new AtomicLong(limit / 6);
        Replica<?, ?> large = Replica.of(MEMOS)
                .map(
                        MEMOS,
                        memo -> new Memo(memo.id(), new byte[(int) (memo.id() == 3 ? bytes.get() : limit / 6)], null),
                        key -> key);
        try (CdcSync sync = sync().replicate(large).createMissingTables().build()) {
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
            bytes.set(limit);
            source.execute("UPDATE maria_memo SET at = '2020-01-01' WHERE id = 3");
            assertThat(stop(sync, Code.VALUE_REJECTED)).contains("id=3", "max_allowed_packet");
        }
    }
}
