package io.typedcdc.contract.generator;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcCapture;
import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.ContractTest;
import io.typedcdc.contract.engine.SqlFailure;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.RolloverScripts;
import io.typedcdc.internal.script.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the install, grant and removal scripts do to a database that is not as they would like it. */
@ContractTest
class ScriptsTest {
    @CdcEntity(table = "Tickets")
    record Ticket(@CdcKey int id, String title) {}

    @CdcEntity(schema = "desk", table = "Badges")
    @CdcCapture(
            instance = "badges",
            role = "badge_gate",
            index = "UX_Badges",
            columns = {"code", "holder"},
            filegroup = "PRIMARY",
            allowPartitionSwitch = false)
    record Badge(@CdcKey @CdcColumn(sqlType = "varchar(10)") String code, String holder) {}

    @CdcEntity(table = "Visits")
    record Visit(String page) {}

    private static final String ALL = "dbo.fn_all_changes_dbo_Tickets";
    private static final String NET = "dbo.fn_net_changes_dbo_Tickets";

    private final TestDatabase db;

    ScriptsTest(TestDatabase db) {
        this.db = db;
        db.execute("CREATE TABLE dbo.Tickets (id int PRIMARY KEY, title nvarchar(50), priority int)");
    }

    @Test
    void installCapturesAllColumnsAndASecondRunChangesNothing() {
        installAndInsert();
        String objects = "SELECT OBJECT_ID('" + ALL + "'), OBJECT_ID('" + NET + "'), OBJECT_ID('cdc.dbo_Tickets_CT')";
        List<List<Object>> before = db.query(objects);

        db.execute(Generated.install(Ticket.class));

        assertThat(db.query(objects)).isEqualTo(before);
        assertThat(captured("dbo_Tickets")).containsExactly("id", "title", "priority");
        assertThat(db.query("SELECT * FROM " + NET + "(NULL, NULL, N'all')")).containsExactly(row(1, "a", "I"));
    }

    @Test
    void everyCaptureSettingReachesTheServer() {
        createBadges();

        db.execute(Generated.install(Badge.class));
        db.execute(Generated.install(Badge.class));

        assertThat(db.query("SELECT role_name, index_name, filegroup_name, supports_net_changes"
                        + " FROM cdc.change_tables WHERE capture_instance = 'badges'"))
                .containsExactly(row("badge_gate", "UX_Badges", "PRIMARY", true));
        assertThat(captured("badges")).containsExactly("code", "holder");
    }

    @Test
    void tableWithoutKeyGetsOnlyTheAllChangesWrapper() {
        db.execute("CREATE TABLE dbo.Visits (page nvarchar(50))");
        db.execute(Generated.install(Visit.class));
        db.execute("INSERT INTO dbo.Visits VALUES ('/'), ('/')");
        db.awaitCapture();

        assertThat(db.column("SELECT page FROM dbo.fn_all_changes_dbo_Visits(NULL, NULL, N'all')"))
                .containsExactly("/", "/");
        assertThat(db.scalar("SELECT OBJECT_ID('dbo.fn_net_changes_dbo_Visits')"))
                .isNull();
    }

    @Test
    void changedEntityReplacesItsOwnWrappersAndKeepsUnreadChanges() {
        installAndInsert();

        Scripts.install(ticketWith("priority")).forEach(db::execute);

        assertThat(db.query("SELECT * FROM " + NET + "(NULL, NULL, N'all')")).containsExactly(row(1, "a", 5, "I"));
    }

    @Test
    void replacementThatFailsLeavesTheOldWrapper() {
        installAndInsert();
        // Two columns of one name: no engine can create this.
        TableSpec broken = ticketWith("title");

        assertThatThrownBy(() -> Scripts.install(broken).forEach(db::execute)).isInstanceOf(SqlFailure.class);

        assertThat(db.column("SELECT title FROM " + ALL + "(NULL, NULL, N'all')"))
                .containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE FUNCTION " + NET + "() RETURNS @t TABLE (n int) AS BEGIN RETURN; END",
                "CREATE TABLE " + NET + " (n int)"
            })
    void somebodyElsesObjectIsNeitherReplacedNorRemoved(String create) {
        db.execute(create);
        Object id = db.scalar("SELECT OBJECT_ID('" + NET + "')");

        assertRefused(Generated.install(Ticket.class), "was not generated from");
        assertRefused(Generated.removal(Ticket.class), "was not generated from");

        assertThat(db.query("SELECT OBJECT_ID('" + NET + "'), OBJECT_ID('" + ALL + "')"))
                .containsExactly(row(id, null));
    }

    @Test
    void anotherEntitysWrapperIsRefusedEvenIfOnlyCaseTellsThemApart() {
        installAndInsert();
        TableSpec mine = EntityMapping.of(ScriptsTest_TicketCdc.TABLE).spec();
        TableSpec other = new TableSpec(
                mine.entity().toLowerCase(Locale.ROOT),
                mine.table(),
                mine.capture(),
                mine.wrappers(),
                mine.columns(),
                mine.key());

        assertRefused(String.join("GO\n", Scripts.install(other)), "was not generated from " + other.entity());
    }

    @Test
    void instanceOfAnotherTableIsRefusedAndKept() {
        db.execute("CREATE TABLE dbo.Other (id int PRIMARY KEY, title nvarchar(50))");
        enable("dbo", "Other", "dbo_Tickets", 1);

        assertRefused(Generated.install(Ticket.class), "belongs to a table other than dbo.Tickets");

        assertThat(captured("dbo_Tickets")).containsExactly("id", "title");
    }

    @Test
    void instanceWithoutNetSupportIsRefused() {
        enable("dbo", "Tickets", "dbo_Tickets", 0);

        assertRefused(Generated.install(Ticket.class), "does not support net changes");
    }

    @Test
    void instanceWithoutTheGatingRoleIsRefused() {
        createBadges();
        enable("desk", "Badges", "badges", 1);

        assertRefused(Generated.install(Badge.class), "is not gated by role badge_gate");
    }

    @Test
    void missingTableIsNamed() {
        assertRefused(Generated.install(Visit.class), "Table dbo.Visits does not exist");
    }

    @Test
    void removalDropsTheWrappersAndKeepsTheChanges() {
        installAndInsert();

        db.execute(Generated.removal(Ticket.class));
        db.execute(Generated.removal(Ticket.class));

        assertThat(db.query("SELECT OBJECT_ID('" + ALL + "'), OBJECT_ID('" + NET + "')"))
                .containsExactly(row(null, null));
        assertThat(db.column("SELECT title FROM cdc.dbo_Tickets_CT")).containsExactly("a");
    }

    @Test
    void moduleScriptsCoverEveryEntity(@TempDir Path folder) throws IOException {
        db.execute("CREATE TABLE dbo.Visits (page nvarchar(50))");
        Generated.compile(
                folder,
                "Both",
                "@CdcEntity record Tickets(@CdcKey int id) {} @CdcEntity record Visits(String page) {}");
        Path scripts = folder.resolve("META-INF/typed-cdc");
        String wrappers = "SELECT OBJECT_ID('" + NET + "'), OBJECT_ID('dbo.fn_all_changes_dbo_Visits')";

        db.execute(Files.readString(scripts.resolve("module/R__cdc_all-entities.sql")));
        assertThat(db.query(wrappers).get(0)).doesNotContainNull();

        db.execute(Files.readString(scripts.resolve("removal/all-entities.sql")));
        assertThat(db.query(wrappers)).containsExactly(row(null, null));
    }

    @Test
    void grantsCreateBothRolesAndCanRunAgain() {
        db.assume(Capability.REAL_DRIVER);
        installAndInsert();

        String script = Generated.grants(Ticket.class);
        // Babelfish cannot grant SELECT on a function; it can run the rest.
        String grants = db.supports(Capability.FUNCTION_GRANTS) ? script : script.replaceAll(".*GRANT .*\\[fn_.*", "");

        db.execute(grants);
        db.execute(grants);

        assertThat(db.scalar("SELECT IS_ROLEMEMBER('dbo_Tickets_reader', 'dbo_Tickets_sync')"))
                .isEqualTo(1L);
    }

    @Test
    void readerCanCallWrappersButNotReadTheChangeTableOrUncapturedColumns() {
        db.assume(Capability.PERMISSIONS);
        createBadges();
        db.execute(Generated.install(Badge.class));
        db.execute(Generated.grants(Badge.class));
        db.execute("""
                CREATE USER rita WITHOUT LOGIN; ALTER ROLE badges_reader ADD MEMBER rita;
                CREATE USER sam WITHOUT LOGIN; ALTER ROLE badges_sync ADD MEMBER sam;
                INSERT INTO desk.Badges VALUES (1, 'b1', 'Ann');
                """);
        db.awaitCapture();

        assertThat(as("rita", "SELECT holder FROM dbo.fn_net_changes_badges(NULL, NULL, N'all')"))
                .containsExactly("Ann");
        assertThat(as("sam", "SELECT holder FROM cdc.badges_CT")).containsExactly("Ann");
        assertThatThrownBy(() -> as("rita", "SELECT holder FROM cdc.badges_CT")).hasMessageContaining("Error 229");
        assertThatThrownBy(() -> as("sam", "SELECT id FROM desk.Badges")).hasMessageContaining("Error 230");
    }

    @Test
    void replacementKeepsGrants() {
        db.assume(Capability.PERMISSIONS);
        installAndInsert();
        db.execute(Generated.grants(Ticket.class));
        db.execute("CREATE USER rita WITHOUT LOGIN; ALTER ROLE dbo_Tickets_reader ADD MEMBER rita;");

        Scripts.install(ticketWith("priority")).forEach(db::execute);

        assertThat(as("rita", "SELECT priority FROM " + NET + "(NULL, NULL, N'all')"))
                .containsExactly(5L);
    }

    @Test
    void readerCanCallWrappersWithoutAGatingRoleAndAfterARollover() {
        db.assume(Capability.PERMISSIONS);
        installAndInsert();
        db.execute(Generated.grants(Ticket.class));
        db.execute("CREATE USER rita WITHOUT LOGIN; ALTER ROLE dbo_Tickets_reader ADD MEMBER rita;");
        assertThat(as("rita", "SELECT title FROM " + ALL + "(NULL, NULL, N'all')"))
                .containsExactly("a");

        rollOver();
        db.execute(Generated.install(Ticket.class));
        db.execute("INSERT INTO dbo.Tickets VALUES (2, 'b', 5)");
        db.awaitCapture();

        assertThat(as("rita", "SELECT title FROM " + NET + "(NULL, NULL, N'all')"))
                .containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readerRoleIsGrantedTheQueryFunctionsOfBothInstances(boolean grantsComeFirst) {
        db.assume(Capability.FUNCTION_GRANTS);
        installAndInsert();

        if (grantsComeFirst) {
            db.execute(Generated.grants(Ticket.class));
        }
        rollOver();
        if (!grantsComeFirst) {
            db.execute(Generated.grants(Ticket.class));
        }

        assertThat(db.column("SELECT OBJECT_NAME(major_id) FROM sys.database_permissions"
                        + " WHERE grantee_principal_id = DATABASE_PRINCIPAL_ID('dbo_Tickets_reader')"))
                .contains(
                        "fn_cdc_get_all_changes_dbo_Tickets",
                        "fn_cdc_get_net_changes_dbo_Tickets",
                        "fn_cdc_get_all_changes_dbo_Tickets_v2",
                        "fn_cdc_get_net_changes_dbo_Tickets_v2");
    }

    /** Without them the role could not see the new instance, and its syncs would stop when the old one is retired. */
    @Test
    void readerRoleIsGrantedTheColumnsOfTheNextInstance() {
        db.assume(Capability.FUNCTION_GRANTS);
        installAndInsert();
        db.execute("CREATE ROLE dbo_Tickets_reader");
        db.execute("GRANT SELECT ON dbo.Tickets (id) TO dbo_Tickets_reader");

        rollOver("id", "title");

        assertThat(db.column("SELECT c.name FROM sys.database_permissions p"
                        + " JOIN sys.columns c ON c.object_id = p.major_id AND c.column_id = p.minor_id"
                        + " WHERE p.grantee_principal_id = DATABASE_PRINCIPAL_ID('dbo_Tickets_reader')"))
                .containsExactlyInAnyOrder("id", "title");
    }

    private void rollOver(String... columns) {
        RolloverScripts.capture(
                        EntityMapping.of(ScriptsTest_TicketCdc.TABLE).spec(),
                        new CaptureSpec("dbo_Tickets_v2", null, true, null, List.of(columns), null, true, false))
                .forEach(db::execute);
    }

    private List<Object> as(String user, String query) {
        return db.column("EXECUTE AS USER = '" + user + "'; " + query + "; REVERT;");
    }

    private void installAndInsert() {
        db.execute(Generated.install(Ticket.class));
        db.execute("INSERT INTO dbo.Tickets VALUES (1, 'a', 5)");
        db.awaitCapture();
    }

    private void createBadges() {
        db.execute("""
                CREATE SCHEMA desk
                GO
                CREATE TABLE desk.Badges (id int PRIMARY KEY, code varchar(10) NOT NULL, holder nvarchar(50));
                CREATE UNIQUE INDEX UX_Badges ON desk.Badges (code);
                """);
    }

    private void enable(String schema, String table, String instance, int net) {
        db.execute("EXEC sys.sp_cdc_enable_db");
        db.execute("EXEC sys.sp_cdc_enable_table @source_schema = '" + schema + "', @source_name = '" + table
                + "', @capture_instance = '" + instance + "', @role_name = NULL, @supports_net_changes = " + net);
    }

    private List<Object> captured(String instance) {
        return db.column("SELECT c.column_name FROM cdc.captured_columns c JOIN cdc.change_tables t"
                + " ON t.object_id = c.object_id WHERE t.capture_instance = '" + instance
                + "' ORDER BY c.column_ordinal");
    }

    private void assertRefused(String script, String words) {
        // The failure's own message quotes the script, and so all of its refusals.
        assertThatThrownBy(() -> db.execute(script)).cause().hasMessageContaining(words);
    }

    /** The entity as it would be with one more member. */
    private static TableSpec ticketWith(String intColumn) {
        TableSpec spec = EntityMapping.of(ScriptsTest_TicketCdc.TABLE).spec();
        List<ColumnSpec> columns = new ArrayList<>(spec.columns());
        columns.add(new ColumnSpec(intColumn, intColumn, SqlType.parse("int"), false, false));
        return new TableSpec(spec.entity(), spec.table(), spec.capture(), spec.wrappers(), columns, spec.key());
    }
}
