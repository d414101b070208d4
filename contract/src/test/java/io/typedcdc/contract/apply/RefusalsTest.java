package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.typedcdc.CdcConsumer;
import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.Replica;
import io.typedcdc.SyncResult;
import io.typedcdc.contract.engine.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a target cannot take stops the sync, with the cause and with no value but the key. */
class RefusalsTest extends TargetCase {
    private static final CdcTable<Item, ItemCdc.Key> ITEM = ItemCdc.TABLE;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            name varchar(8), qty int                 | N's3cr3t and more', 1 | column name
            name varchar(40), qty smallint           | N's3cr3t', 40000      | column qty
            name varchar(40), qty int NOT NULL       | N's3cr3t', NULL       | column qty
            name char(8), qty int                    | N's3cr3t', 1          | column name
            name varchar(40), qty int, CONSTRAINT ck_qty CHECK (qty > 0) | N's3cr3t', 0 | constraint ck_qty
            """)
    void aValueThatDoesNotFitIsNamedAndNothingIsSkipped(String columns, String values, String named) {
        install(Item.DDL, ITEM);
        target.execute("CREATE TABLE item (id int PRIMARY KEY, " + columns + ")");
        try (CdcSync sync = sync(ITEM).build()) {
            loadAndSettle(sync);
            Optional<Lsn> before = CdcConsumer.sync("copy", target.dataSource()).passed();
            commit("INSERT INTO item SELECT 2 * n, N's3cr3t!!', 1 FROM " + many() + "; INSERT INTO item VALUES (301, "
                    + values + ")");
            assertStops(sync, Code.VALUE_REJECTED).contains("dbo.item", "(id=301)", "position 0x", named);
            assertThat(CdcConsumer.sync("copy", target.dataSource()).passed()).isEqualTo(before);
            assertThat(target.query("SELECT * FROM item")).isEmpty();

            target.execute("DROP TABLE item; " + Item.COPY_DDL);
            catchUp(sync);
            assertSameRows("item");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", CONSTRAINT uq_qty UNIQUE (qty)"})
    void aLoadedRowThatACheckForbidsIsNamed(String unique) {
        install(Item.DDL + "; INSERT INTO item SELECT n, N's3cr3t', n FROM " + many(), ITEM);
        target.execute(
                "CREATE TABLE item (id int PRIMARY KEY, name varchar(40), qty int, CONSTRAINT ck_qty CHECK (qty <> 510)"
                        + unique + ")");
        try (CdcSync sync = sync(ITEM).build()) {
            if (kind == TargetKind.SQL_SERVER && !unique.isEmpty()) {
                // Its checks and foreign keys fail with one number, so a row that may be ahead of capture gets its
                // chance.
                assertThat(sync.runOnce().outcome()).isEqualTo(SyncResult.Outcome.LOAD_SETTLING);
                source.mark();
            }
            assertStops(sync, Code.VALUE_REJECTED).contains("(id=510)", "ck_qty");
        }
    }

    @Test
    void postgresCannotHoldTheNulCharacter() {
        assumeTarget(TargetKind.POSTGRES);
        source.assume(Capability.NUL_CHARACTER);
        install(Item.DDL + "; INSERT INTO item VALUES (1, N's3cr3t' + NCHAR(0) + N'b', 1)", ITEM);
        target.execute(Item.COPY_DDL);
        try (CdcSync sync = sync(ITEM).build()) {
            assertStops(sync, Code.VALUE_REJECTED).contains("column name", "(id=1)", "u+0000");
        }
        Replica<Item, ItemCdc.Key> cleaned = Replica.of(ITEM)
                .map(ITEM, item -> new Item(item.id(), item.name().replace('\0', '?'), item.qty()), key -> key);
        try (CdcSync sync = sync().replicate(cleaned).build()) {
            catchUp(sync);
            assertThat(target.column("SELECT name FROM item")).containsExactly("s3cr3t?b");
        }
    }

    @Test
    void aCodePageThatLacksACharacterIsNoQuestionMark() {
        assumeTarget(TargetKind.SQL_SERVER);
        install(Item.DDL + "; INSERT INTO item VALUES (1, N's3cr3t 日本', 1)", ITEM);
        target.execute(Item.COPY_DDL);
        try (CdcSync sync = sync(ITEM).build()) {
            assertStops(sync, Code.VALUE_REJECTED).contains("column name", "(id=1)", "code page 1252");
        }
    }

    @Test
    void aMissingTableComesWithTheStatementThatCreatesIt() {
        install(Item.DDL + "; INSERT INTO item VALUES (1, N'a', 1)", ITEM);
        try (CdcSync sync = sync(ITEM).build()) {
            CdcException missing = catchThrowableOfType(CdcException.class, sync::start);
            assertThat(missing.code()).isEqualTo(Code.NOT_INSTALLED);
            target.execute(from("CREATE TABLE", missing));
            assertThat(catchUp(sync).rowsLoaded()).isEqualTo(1);
        }
    }

    @Test
    void aTableOfAnotherShapeIsRefusedWithEveryFinding() {
        install(Item.DDL, ITEM);
        target.execute("CREATE TABLE item (id int NOT NULL, qty date)");
        try (CdcSync sync = sync(ITEM).build()) {
            assertStops(sync, Code.TARGET_UNSUITABLE)
                    .contains("no column name", "alter table", "column qty cannot hold");
            target.execute("DROP TABLE item; CREATE TABLE item (id int NOT NULL, name varchar(40), qty int)");
            target.execute(from("ALTER TABLE", catchThrowableOfType(CdcException.class, sync::start)));
            catchUp(sync);
        }
    }

    @Test
    void missingRightsComeWithTheStatementsThatGrantThem() {
        install(Item.DDL + "; INSERT INTO item SELECT n, N'a', n FROM " + many(), ITEM);
        target.execute(Item.COPY_DDL);
        try (CdcSync sync =
                sync(ITEM).target(target.asNewUser()).createMissingTables().build()) {
            List<String> grants = new ArrayList<>();
            for (CdcException denied = catchThrowableOfType(CdcException.class, sync::runOnce);
                    denied != null;
                    denied = catchThrowableOfType(CdcException.class, sync::runOnce)) {
                assertThat(denied.code()).as(denied.getMessage()).isIn(Code.ACCESS_DENIED, Code.NOT_INSTALLED);
                String grant = from("GRANT ", denied);
                assertThat(grants).doesNotContain(grant);
                grants.add(grant);
                target.execute(grant);
            }
            assertThat(grants).isNotEmpty();
            assertSameRows("item");
        }
    }

    @Test
    void whereCopyIsNotAllowedStatementsDoTheWork() {
        assumeTarget(TargetKind.POSTGRES);
        install(Item.DDL + "; INSERT INTO item SELECT n, N'a', n FROM " + many(), ITEM);
        DataSource limited = target.asNewUser();
        target.execute(Item.COPY_DDL
                + """
                ; ALTER TABLE item ENABLE ROW LEVEL SECURITY; CREATE POLICY everything ON item USING (true);
                GRANT ALL ON item TO %1$s; GRANT CREATE ON SCHEMA %2$s TO %1$s
                """.formatted(
                        target.user(), target.column("SELECT current_schema()").get(0)));
        try (CdcSync sync = sync(ITEM).target(limited).build()) {
            catchUp(sync);
            assertSameRows("item");
        }
    }

    private static String from(String start, CdcException failure) {
        assertThat(failure).hasMessageContaining(start);
        return failure.getMessage().substring(failure.getMessage().indexOf(start));
    }
}
