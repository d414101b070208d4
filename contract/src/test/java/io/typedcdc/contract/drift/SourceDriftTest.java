package io.typedcdc.contract.drift;

import static io.typedcdc.DriftFinding.Severity.BREAKING;
import static io.typedcdc.DriftFinding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.DriftCheck;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.DriftFinding.Severity;
import io.typedcdc.DriftReport;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.Rows;
import io.typedcdc.contract.engine.TestDatabase;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each case changes the schema for real, and looks at what the check and the sync make of it. */
@ContractTest
class SourceDriftTest {
    private static final CdcTable<?, ?> ITEM = Entities_ItemCdc.TABLE;

    private final TestDatabase db;

    SourceDriftTest(TestDatabase db) {
        this.db = db;
        db.execute(Entities.CREATE);
    }

    @Test
    void aMatchingSchemaHasNoFindings() {
        install(ITEM, Entities_LooseCdc.TABLE);

        DriftReport report = DriftCheck.run(db.dataSource(), ITEM, Entities_LooseCdc.TABLE);

        assertThat(report.findings()).isEmpty();
        assertThat(report.isBreaking()).isFalse();
        assertThat(report.toString()).startsWith("NOTE The server is ").endsWith("\nNo schema drift.");
    }

    @Test
    void cdcOff() {
        assertThat(only(ITEM, Kind.CDC_OFF, BREAKING).remedy()).contains("CdcSetup.install");
        assertSyncRefuses(ITEM, Code.NOT_INSTALLED, "not enabled");
    }

    @Test
    void droppedTable() {
        install(ITEM);
        db.execute("DROP TABLE widgets");

        only(ITEM, Kind.TABLE_MISSING, BREAKING);
        assertSyncRefuses(ITEM, Code.NOT_INSTALLED, "no table dbo.widgets");
    }

    @Test
    void renamedTable() {
        install(ITEM);
        alter("EXEC sp_rename N'dbo.widgets', N'renamed', N'OBJECT'");

        assertThat(only(ITEM, Kind.TABLE_MISSING, BREAKING).remedy()).contains("renamed");
    }

    @Test
    void disabledInstance() {
        install(ITEM);
        db.execute(
                "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'widgets', @capture_instance = N'item'");

        only(ITEM, Kind.INSTANCE_MISSING, BREAKING);
        assertSyncRefuses(ITEM, Code.NOT_INSTALLED, "no capture instance item");
    }

    @Test
    void instanceOfAnotherTable() {
        db.execute("CREATE TABLE other (id int PRIMARY KEY)");
        Entities.enable(db, "other", "item", "@supports_net_changes = 1");

        only(ITEM, Kind.INSTANCE_CONFLICT, BREAKING);
        assertSyncRefuses(ITEM, Code.SCHEMA_MISMATCH, "captures another table");
    }

    @Test
    void anAddedColumnBreaksOnlyTheEntityThatMapsIt() {
        install(ITEM, Entities_ListedCdc.TABLE);
        alter("ALTER TABLE widgets ADD note nvarchar(30) NULL");

        assertThat(only(ITEM, Kind.COLUMN_NOT_CAPTURED, WARNING).member()).isEmpty();
        assertThat(DriftCheck.run(db.dataSource(), Entities_ListedCdc.TABLE).findings())
                .isEmpty();

        DriftFinding finding = one(Entities_NotedCdc.TABLE, Kind.COLUMN_NOT_CAPTURED, BREAKING);
        assertThat(finding.member()).contains("note");
        assertThat(finding.ddl().orElseThrow().command()).contains("ADD note");
        assertThat(finding.ddl().orElseThrow().time()).isPresent();
        assertThat(finding.remedy()).contains("typed-cdc migration", "recycle listed");
        assertSyncRefuses(Entities_NotedCdc.TABLE, Code.SCHEMA_MISMATCH, "note is not captured");
    }

    @Test
    void aDroppedColumnBreaksOnlyTheEntityThatMapsIt() {
        install(ITEM, Entities_LooseCdc.TABLE);
        alter("ALTER TABLE widgets DROP COLUMN qty");

        assertThat(only(ITEM, Kind.COLUMN_DROPPED, BREAKING).ddl().orElseThrow().command())
                .contains("DROP COLUMN qty");
        only(Entities_LooseCdc.TABLE, Kind.COLUMN_DROPPED, WARNING);
        assertSyncRefuses(ITEM, Code.SCHEMA_MISMATCH, "no column qty");
    }

    @Test
    void droppedAndAddedAgain() {
        install(ITEM);
        alter("ALTER TABLE widgets DROP COLUMN name", "ALTER TABLE widgets ADD name varchar(20) NULL");

        assertThat(only(ITEM, Kind.COLUMN_READDED, BREAKING).ddl().orElseThrow().command())
                .contains("ADD name");
        assertSyncRefuses(ITEM, Code.SCHEMA_MISMATCH, "dropped and added again");
    }

    @Test
    void retyped() {
        install(ITEM);
        alter("ALTER TABLE widgets ALTER COLUMN qty varchar(12)");

        DriftFinding finding = one(ITEM, Kind.TYPE_CHANGED, BREAKING);
        assertThat(List.of(finding.expected(), finding.actual())).containsExactly("int", "varchar(12)");
        assertSyncRefuses(ITEM, Code.SCHEMA_MISMATCH, "String");
    }

    @Test
    void widened() {
        install(ITEM, Entities_LooseCdc.TABLE);
        alter("ALTER TABLE widgets ALTER COLUMN name varchar(80)");

        assertThat(DriftCheck.run(db.dataSource(), ITEM).toString())
                .contains(
                        "BREAKING TYPE_WIDENED " + Entities.Item.class.getCanonicalName() + ".name",
                        "expected: varchar(20)",
                        "actual:   varchar(80)",
                        "ALTER COLUMN name varchar(80)",
                        "@CdcColumn(sqlType = \"varchar(80)\")",
                        "1 breaking, 0 not breaking");
        assertThat(DriftCheck.run(db.dataSource(), Entities_LooseCdc.TABLE).findings())
                .isEmpty();
    }

    @Test
    void narrowed() {
        install(ITEM);
        alter("ALTER TABLE widgets ALTER COLUMN name varchar(10)");

        only(ITEM, Kind.TYPE_NARROWED, WARNING);
    }

    @Test
    void madeNullable() {
        db.assume(Capability.ALTER_COLUMN_OPTIONS);
        install(ITEM);
        alter("ALTER TABLE widgets ALTER COLUMN qty int NULL");

        assertThat(only(ITEM, Kind.NULLABILITY_CHANGED, BREAKING).member()).contains("qty");
    }

    @Test
    void anotherPrimaryKey() {
        db.execute("ALTER TABLE widgets DROP CONSTRAINT pk_t");
        db.execute("ALTER TABLE widgets ADD CONSTRAINT pk_both PRIMARY KEY (id, qty)");
        Entities.enable(db, "item");

        assertThat(one(ITEM, Kind.KEY_CHANGED, BREAKING).actual()).isEqualToIgnoringCase("[id, qty]");
        assertSyncRefuses(ITEM, Code.SCHEMA_MISMATCH, "No primary key or unique index");
    }

    @Test
    void netChangesByAnotherKey() {
        db.execute("CREATE TABLE counts (id int PRIMARY KEY, qty int NOT NULL UNIQUE)");
        Entities.enable(db, "counts", "by_qty", "@supports_net_changes = 1");

        assertThat(one(Entities_ByQtyCdc.TABLE, Kind.NET_KEY_DIFFERS, BREAKING).actual())
                .isEqualTo("[id]");
    }

    @Test
    void noNetSupport() {
        Entities.enable(db, "widgets", "item", "@supports_net_changes = 0");

        one(ITEM, Kind.NET_CHANGES_MISSING, WARNING);
    }

    @Test
    void noGatingRole() {
        db.execute("CREATE TABLE secrets (id int PRIMARY KEY)");
        Entities.enable(db, "secrets", "gated", "@supports_net_changes = 1");

        assertThat(one(Entities_GatedCdc.TABLE, Kind.ROLE_DIFFERS, WARNING).expected())
                .isEqualTo("readers");
    }

    @Test
    void computed() {
        recreate("note AS CAST(qty * 2 AS nvarchar(20)) PERSISTED");

        assertThat(one(Entities_NotedCdc.TABLE, Kind.COMPUTED_COLUMN, BREAKING).problem())
                .contains("note");
    }

    @Test
    void foreignCollation() {
        db.assume(Capability.COLUMN_COLLATIONS);
        recreate("note varchar(20) COLLATE Chinese_PRC_CI_AS");

        assertThat(one(Entities_NotedCdc.TABLE, Kind.FOREIGN_COLLATION, BREAKING)
                        .remedy())
                .contains("nvarchar");
    }

    @Test
    void masked() {
        db.assume(Capability.DATA_MASKING);
        install(ITEM);
        alter("ALTER TABLE widgets ALTER COLUMN name ADD MASKED WITH (FUNCTION = 'default()')");

        only(ITEM, Kind.MASKED_COLUMN, WARNING);
    }

    @Test
    void aRowversionIsNotATime() {
        recreate("note rowversion");

        assertThat(one(Entities_NotedCdc.TABLE, Kind.TYPE_CHANGED, BREAKING).remedy())
                .contains("rowversion", "byte[]");
    }

    @Test
    void droppedWrapper() {
        install(ITEM);
        db.execute("DROP FUNCTION dbo.fn_net_changes_item");

        assertThat(only(ITEM, Kind.WRAPPER_MISSING, WARNING).problem()).contains("fn_net_changes_item");
    }

    @Test
    void aWrapperThatWouldCutValuesIsBreaking() {
        install(Entities_LooseCdc.TABLE);
        db.execute("""
                DROP FUNCTION dbo.all_loose;
                GO
                CREATE FUNCTION dbo.all_loose () RETURNS @changes TABLE ([id] int NULL, [name] varchar(20) NULL)
                AS BEGIN RETURN; END
                """);
        only(Entities_LooseCdc.TABLE, Kind.WRAPPER_STALE, WARNING);

        alter("ALTER TABLE widgets ALTER COLUMN name varchar(80)");

        assertThat(only(Entities_LooseCdc.TABLE, Kind.WRAPPER_STALE, BREAKING).actual())
                .isEqualTo("varchar(20)");
    }

    @Test
    void oddNames() {
        db.execute("""
                CREATE SCHEMA [Acme Ltd];
                GO
                CREATE TABLE [Acme Ltd].[Order.Line's] ([order] int PRIMARY KEY, [größe?] nvarchar(9));
                """);
        install(Entities_OddCdc.TABLE);
        assertThat(DriftCheck.run(db.dataSource(), Entities_OddCdc.TABLE).findings())
                .isEmpty();

        alter("ALTER TABLE [Acme Ltd].[Order.Line's] DROP COLUMN [größe?]");

        assertThat(only(Entities_OddCdc.TABLE, Kind.COLUMN_DROPPED, BREAKING).ddl())
                .isPresent();
    }

    @Test
    void aRunningSyncStopsBeforeItWritesTheNullsOfADroppedColumn(TestDatabase target) {
        install(ITEM);
        alter("INSERT INTO widgets VALUES (1, 'one', 1)");
        try (CdcSync sync = sync(ITEM, target)) {
            sync.runOnce();
            alter("ALTER TABLE widgets DROP COLUMN name", "UPDATE widgets SET qty = 2");

            assertThatThrownBy(sync::runOnce).hasMessageContainingAll("no column name", "DROP COLUMN name");
        }
        assertThat(target.query("SELECT name, qty FROM widgets")).containsExactly(Rows.row("one", 1));
    }

    private void install(CdcTable<?, ?>... tables) {
        CdcSetup.install(db.dataSource(), tables);
    }

    private void alter(String... statements) {
        Arrays.stream(statements).forEach(db::execute);
        db.awaitCapture();
    }

    private void recreate(String note) {
        db.execute("DROP TABLE widgets\nGO\nCREATE TABLE widgets (id int PRIMARY KEY, qty int NOT NULL, " + note + ")");
    }

    private DriftFinding only(CdcTable<?, ?> table, Kind kind, Severity severity) {
        assertThat(DriftCheck.run(db.dataSource(), table).findings()).hasSize(1);
        return one(table, kind, severity);
    }

    private DriftFinding one(CdcTable<?, ?> table, Kind kind, Severity severity) {
        DriftReport report = DriftCheck.run(db.dataSource(), table);
        List<DriftFinding> found = report.findings().stream()
                .filter(finding -> finding.kind() == kind)
                .toList();
        assertThat(found).as("%s", report).extracting(DriftFinding::severity).containsExactly(severity);
        assertThat(report.isBreaking()).as("%s", report).isEqualTo(severity == BREAKING);
        return found.get(0);
    }

    private CdcSync sync(CdcTable<?, ?> table, TestDatabase target) {
        return CdcSync.builder("drift")
                .source(db.dataSource())
                .target(target.dataSource())
                .replicate(table)
                .createMissingTables()
                .build();
    }

    /** The source is refused before the target is looked at, so it can stand in for one. */
    private void assertSyncRefuses(CdcTable<?, ?> table, Code code, String words) {
        try (CdcSync sync = sync(table, db)) {
            CdcException refusal = catchThrowableOfType(CdcException.class, sync::runOnce);
            assertThat(refusal).hasMessageContaining(words);
            assertThat(refusal.code()).isEqualTo(code);
        }
    }
}
