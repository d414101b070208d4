package io.typedcdc.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcNaming;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.DriftReport;
import io.typedcdc.Replica;
import io.typedcdc.TableColumn;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tools go by what syncs have stored, and say so where they had to assume the names. */
class TargetNamesTest {
    private static final Progress SILENT = (done, total) -> {};
    private static final String CAVEAT = "taken to have its entity's own table and column names";

    private static final CdcTable<Item, TargetNamesTest_ItemCdc.Key> ITEMS = TargetNamesTest_ItemCdc.TABLE;
    private static final TableColumn<Item, String> NAME = TargetNamesTest_ItemCdc.Columns.NAME;

    @CdcEntity(table = "items")
    record Item(
            @CdcKey int id,
            @CdcColumn(sqlType = "varchar(9)") String name) {}

    @CdcEntity(table = "events")
    record Event(int code) {}

    private final Entities entities = Entities.load(List.of(Path.of("target/test-classes")), List.of());
    private final EmbeddedSqlServer source = EmbeddedSqlServer.start();
    private final EmbeddedSqlServer target = EmbeddedSqlServer.start();

    @TempDir
    Path folder;

    @BeforeEach
    void install() {
        source.execute(
                "CREATE TABLE items (id int PRIMARY KEY, name varchar(9) NOT NULL); CREATE TABLE events (code int NOT NULL)");
        Install.run(entities, source.dataSource(), Duration.ofMinutes(1), SILENT);
    }

    @AfterEach
    void close() {
        source.close();
        target.close();
    }

    @Test
    void verifySaysWhatItLeftOut() {
        target.execute("CREATE TABLE items (id int PRIMARY KEY, name varchar(9))");

        assertThat(String.join("\n", verify().lines()))
                .contains(
                        "No row differs in 1 table(s).",
                        "want of a key: io.typedcdc.tools.TargetNamesTest.Event.",
                        CAVEAT);
    }

    @Test
    void verifyFailsForARenamedTableOrColumn() {
        target.execute("CREATE TABLE copies (id int PRIMARY KEY, name varchar(9))");
        assertThatThrownBy(this::verify).isInstanceOf(CdcException.class).hasMessageContaining("items");

        target.execute("CREATE TABLE items (id int PRIMARY KEY, title varchar(9))");
        assertThatThrownBy(this::verify).isInstanceOf(CdcException.class).hasMessageContaining("no column name");
    }

    @Test
    void verifyDoesNotCompareATableWithItself() {
        Database both = Database.find(Database.Role.TARGET, "jdbc:h2:mem:", Database.Login.NONE, Map.of())
                .orElseThrow();

        assertThatThrownBy(() -> Verify.run(entities, both, both, Optional.empty(), SILENT))
                .hasMessageContaining("compared with itself");
    }

    @Test
    void migrationCreatesNoTableBesideARenamedOne() {
        target.execute("CREATE TABLE copies (id int PRIMARY KEY)");

        assertThat(migrate()).contains("No script settles these", "is replicated under another name", CAVEAT);
        assertThat(folder.resolve("3-target.sql")).doesNotExist();
    }

    @Test
    void migrationStatesItsAssumptionWithAndWithoutAScript() {
        target.execute("CREATE TABLE items (id int PRIMARY KEY, title varchar(9))");
        assertThat(migrate()).contains(CAVEAT);
        assertThat(folder.resolve("3-target.sql")).content().contains("ADD [name]", CAVEAT);

        target.execute("ALTER TABLE items ADD name varchar(9)");
        assertThat(migrate()).contains("Nothing to migrate.", CAVEAT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"soft", "history", "log"})
    void theyFollowTheNamesAndTheModeThatASyncHasStored(String mode) {
        Replica<Item, ?> named = Replica.of(ITEMS)
                .into("copies")
                .targetNaming(CdcNaming.UPPER_SNAKE_CASE)
                .column(NAME, "title")
                .metadataColumns();
        source.execute("INSERT INTO items VALUES (1, 'a'), (2, 'b')");
        Replica<?, ?> replica =
                mode.equals("soft") ? named.softDelete() : mode.equals("log") ? named.changeLog() : named.keepHistory();
        run("copy", replica);
        source.execute("UPDATE items SET name = 'c'; DELETE FROM items WHERE id = 2");
        assertThat(verify().differences()).hasSize(2);
        run("copy", replica);

        assertThat(verify().lines()).contains("No row differs in 1 table(s).").noneMatch(line -> line.contains(CAVEAT));
        assertThat(check().findings()).isEmpty();

        target.execute("ALTER TABLE copies DROP COLUMN title; ALTER TABLE copies DROP COLUMN cdc_synced_at");
        assertThat(check().findings()).hasSize(2);
        assertThat(migrate()).doesNotContain(CAVEAT);
        assertThat(folder.resolve("3-target.sql"))
                .content()
                .contains("[copies] ADD [title]", "ADD [cdc_synced_at] datetime2(6) NULL");
    }

    @Test
    void theySayWhatOnlyTheUsersCodeCanCompare() {
        source.execute("INSERT INTO items VALUES (1, 'a')");
        run(
                "copy",
                Replica.of(ITEMS).into("hashed").hash(NAME, new byte[16]),
                Replica.of(ITEMS).into("bare").leaveOut(NAME),
                Replica.of(ITEMS).into("few").where(item -> false),
                Replica.of(ITEMS).into("mapped").map(ITEMS, item -> new Item(item.id(), "x"), key -> key));

        assertThat(String.join("\n", verify().lines()))
                .contains(
                        "No row differs in 2 table(s).",
                        "name of dbo.hashed is masked",
                        "dbo.few is filtered",
                        "dbo.mapped is mapped");
        assertThat(check().findings()).isEmpty();
        assertThat(check().notes()).anyMatch(note -> note.contains("dbo.mapped is mapped"));
    }

    @Test
    void verifyAsksWhichScopeIsThisSources() {
        run("early", Replica.of(ITEMS).scope("tenant", 1));
        source.execute("INSERT INTO items VALUES (1, 'a')");
        run("late", Replica.of(ITEMS).scope("tenant", 2));

        assertThatThrownBy(this::verify).hasMessageContaining("--sync").hasMessageContaining("[early, late]");
        assertThat(Stream.of("early", "late")
                        .map(sync -> Verify.run(
                                entities, source.dataSource(), target.dataSource(), Optional.of(sync), SILENT))
                        .map(result -> result.differences().size()))
                .containsExactly(1, 0);
        assertThat(check().findings()).isEmpty();
    }

    private void run(String name, Replica<?, ?>... replicas) {
        CdcSync.Builder builder =
                CdcSync.builder(name).source(source.dataSource()).target(target.dataSource());
        Arrays.stream(replicas).forEach(builder::replicate);
        try (CdcSync sync = builder.createMissingTables().build()) {
            sync.runOnce();
        }
    }

    private DriftReport check() {
        return Check.run(entities, source.dataSource(), Optional.of(target.dataSource()));
    }

    private Verify verify() {
        return Verify.run(entities, source.dataSource(), target.dataSource(), Optional.empty(), SILENT);
    }

    private String migrate() {
        return Migration.plan(entities, source.dataSource(), Optional.of(target.dataSource()), List.of())
                .writeTo(folder);
    }
}
