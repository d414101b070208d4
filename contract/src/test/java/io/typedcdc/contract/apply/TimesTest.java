package io.typedcdc.contract.apply;

import static io.typedcdc.contract.engine.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcControl;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.ChangeReader;
import io.typedcdc.DriftCheck;
import io.typedcdc.DriftFinding;
import io.typedcdc.Replica;
import io.typedcdc.StagedChanges;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.processor.drift.EntitiesFile;
import io.typedcdc.tools.Entities;
import io.typedcdc.tools.Migration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times that the target's types cannot hold as they are. */
class TimesTest extends TargetCase {
    private static final CdcTable<Visit, TimesTest_VisitCdc.Key> VISITS = TimesTest_VisitCdc.TABLE;
    private static final CdcTable<Tick, TimesTest_TickCdc.Key> TICKS = TimesTest_TickCdc.TABLE;

    @CdcEntity(table = "visit")
    record Visit(@CdcKey int id, LocalDateTime began, OffsetDateTime paid, LocalTime clock) {}

    @CdcEntity(table = "pulse")
    record Tick(@CdcKey LocalDateTime at, @CdcKey OffsetDateTime seen, int n) {}

    @BeforeEach
    void fill() {
        source.assume(Capability.SEVEN_DIGIT_FRACTIONS);
        install("""
                CREATE TABLE visit (id int PRIMARY KEY, began datetime2, paid datetimeoffset, clock time);
                CREATE TABLE pulse (at datetime2, seen datetimeoffset, n int NOT NULL, PRIMARY KEY (at, seen));
                INSERT INTO visit VALUES (1, '2016-05-31T08:30:00.1234567', '2016-05-31T12:00:00.0000001+09:00', '08:30'),
                    (2, '2016-05-31T12:00:00', '2016-05-31T08:00:00-05:30', NULL),
                    (3, '9999-12-31T23:59:59.9999999', NULL, '23:59:59.9999999');
                INSERT INTO pulse VALUES ('2020-01-01T00:00:00.0000001', '2020-01-01T00:00:00+01:00', 1),
                    ('2020-01-01T00:00:00.0000002', '2020-01-01T00:00:00+01:00', 2),
                    ('2020-01-01T00:00:00.0000002', '2020-01-01T00:00:00.0000003+01:00', 3);
                """, VISITS, TICKS);
    }

    @Test
    void aCreatedTableComparesThemAsTimesAndLosesNothing() {
        assumeTarget(TargetKind.POSTGRES, TargetKind.MARIADB);
        try (CdcSync sync = sync(VISITS).createMissingTables().build()) {
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
            assertAnswersAsTheSource();
            assertCompanionsHoldTheRest();
            assertThat(drift(Replica.of(VISITS))).isEmpty();

            target.execute(
                    "UPDATE visit SET cdc_began_nanos = 0 WHERE id = 1; UPDATE visit SET cdc_paid_offset = 0 WHERE id = 2");
            assertThat(sync.verify()).hasSize(2);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void keysThatDifferInTheSeventhDigitStayApart(boolean truncating) {
        Replica<?, ?> replica = truncating ? Replica.of(TICKS).truncateTimes() : Replica.of(TICKS);
        try (CdcSync sync = sync().replicate(replica).createMissingTables().build()) {
            loadAndSettle(sync);
            commit("DELETE FROM pulse WHERE n = 2; UPDATE pulse SET n = 4 WHERE n = 1");
            catchUp(sync);
            assertThat(target.column("SELECT \"n\" FROM \"pulse\" ORDER BY 1")).containsExactly(3L, 4L);

            commit(
                    "INSERT INTO pulse SELECT DATEADD(nanosecond, 100 * n, CAST('2021-01-01' AS datetime2)), '2021-01-01T00:00:00-03:00', n FROM "
                            + many());
            catchUp(sync);
            commit("DELETE FROM pulse WHERE n % 2 = 1");
            sync.reload(TICKS);
            catchUp(sync);

            assertThat(sync.verify()).isEmpty();
            assertThat(target.column("SELECT \"n\" FROM \"pulse\"")).hasSize(1 + MANY / 2);
        }
    }

    @Test
    void truncatingDoesWithoutTheCompanions() {
        assumeTarget(TargetKind.POSTGRES);
        try (CdcSync sync = sync(VISITS).createMissingTables().truncateTimes().build()) {
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
        }
        assertAnswersAsTheSource();
        assertThat(target.column("SELECT attname FROM pg_attribute WHERE attrelid = 'visit'::regclass AND attnum > 0"))
                .hasSize(4);
        assertThat(drift(Replica.of(VISITS).truncateTimes())).isEmpty();
    }

    @Test
    void truncatingFitsTimesToTheColumnsThatATableHas() {
        target.execute(
                kind == TargetKind.SQL_SERVER
                        ? "CREATE TABLE visit (id int PRIMARY KEY, began datetime, paid smalldatetime, clock time(0))"
                        : "CREATE TABLE visit (id int PRIMARY KEY, began timestamp(3), paid timestamp(0), clock time(0))");
        assertThat(drift(Replica.of(VISITS))).hasSize(3);
        assertThat(drift(Replica.of(VISITS).truncateTimes())).isEmpty();
        try (CdcSync sync = sync(VISITS).truncateTimes().build()) {
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
        }
        int lastMilli = kind == TargetKind.SQL_SERVER ? 997 : 999;
        assertThat(target.query("SELECT began, paid, clock FROM visit ORDER BY id"))
                .containsExactly(
                        row(
                                LocalDateTime.parse("2016-05-31T08:30:00.123"),
                                LocalDateTime.parse("2016-05-31T03:00"),
                                LocalTime.parse("08:30")),
                        row(LocalDateTime.parse("2016-05-31T12:00"), LocalDateTime.parse("2016-05-31T13:30"), null),
                        row(
                                LocalDateTime.parse("9999-12-31T23:59:59." + lastMilli),
                                null,
                                LocalTime.parse("23:59:59")));
    }

    @Test
    void aTableWithoutCompanionsStopsTheSyncUntilItsRemedyIsFollowed() {
        assumeTarget(TargetKind.POSTGRES, TargetKind.MARIADB);
        target.execute(
                "CREATE TABLE visit (id int PRIMARY KEY, began timestamp(3), paid timestamptz, clock time NOT NULL)");
        target.execute("CREATE TABLE pulse (at timestamp, seen timestamptz, n int NOT NULL, PRIMARY KEY (at, seen))");
        try (CdcSync sync = sync(VISITS, TICKS).build()) {
            assertStops(sync, Code.VALUE_REJECTED).contains("began", "drift check", "truncatetimes()");
            for (DriftFinding finding : Stream.of(VISITS, TICKS)
                    .flatMap(table -> drift(Replica.of(table)).stream())
                    .toList()) {
                assertThat(finding.remedy()).contains("truncateTimes()");
                target.execute(finding.remedy().substring(finding.remedy().indexOf("ALTER TABLE")));
            }

            assertThat(drift(Replica.of(VISITS))).isEmpty();
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
        }
        assertCompanionsHoldTheRest();
    }

    @Test
    void textColumnsKeepWorkingAndAreConvertedWithoutALoss(@TempDir Path folder) throws IOException {
        assumeTarget(TargetKind.POSTGRES, TargetKind.MARIADB);
        target.execute("""
                CREATE TABLE visit (id int PRIMARY KEY, began text, paid text, clock text);
                CREATE TABLE pulse (at varchar(40), seen varchar(40), n int NOT NULL, PRIMARY KEY (at, seen))""");
        try (CdcSync sync = sync(VISITS, TICKS).build()) {
            loadAndSettle(sync);
            assertThat(target.column("SELECT paid FROM visit WHERE id = 2"))
                    .containsExactly("2016-05-31T08:00:00-05:30");
            assertThat(drift(Replica.of(VISITS))).isEmpty();

            assertThat(migration(folder))
                    .contains("Nothing to migrate", "visit.began", "pulse.seen", "optional-times.sql");
            target.execute(Files.readString(folder.resolve("optional-times.sql")));

            assertThat(sync.verify()).isEmpty();
            assertAnswersAsTheSource();
            assertCompanionsHoldTheRest();
            commit("DELETE FROM pulse WHERE n = 2");
            catchUp(sync);
            assertThat(sync.verify()).isEmpty();
        }
        assertThat(migration(folder)).doesNotContain("optional-times.sql");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anApplierAndAJobsStagingTablesHoldThemToo() throws SQLException {
        assumeTarget(TargetKind.POSTGRES);
        try (CdcSync sync = sync(VISITS).createMissingTables().build()) {
            catchUp(sync);
        }
        source.execute("SELECT * INTO old_visit FROM visit");
        CdcControl job = CdcControl.of("nightly", source.dataSource(), target.dataSource(), VISITS);
        job.markCdcStart();
        commit("DELETE FROM visit; INSERT INTO visit SELECT * FROM old_visit");
        source.awaitCapture();
        target.execute("DELETE FROM visit");
        ChangeReader<Visit, TimesTest_VisitCdc.Key> reader = TimesTest_VisitCdc.reader(source.dataSource());
        try (Connection connection = target.dataSource().getConnection();
                Stream<Change<Visit, TimesTest_VisitCdc.Key>> changes = reader.allChanges(reader.availableRange())) {
            TimesTest_VisitCdc.applier().apply(connection, changes);
        }
        assertCompanionsHoldTheRest();
        StagedChanges staged = job.stage(job.getProcessingRange().orElseThrow(), VISITS);
        assertThat(target.query("SELECT t::text FROM " + staged.updates().name() + " t ORDER BY id"))
                .isEqualTo(target.query("SELECT t::text FROM visit t ORDER BY id"));
    }

    private void assertAnswersAsTheSource() {
        assertThat(target.column(
                        "SELECT id FROM visit WHERE began BETWEEN '2016-05-31 00:00:00' AND '2016-05-31 10:00:00'"))
                .containsExactly(1L);
        assertThat(target.column("SELECT id FROM visit ORDER BY paid IS NULL, paid"))
                .containsExactly(1L, 2L, 3L);
        assertThat(target.column(
                        "SELECT id FROM visit WHERE began <= '9999-12-31 23:59:59.999999' AND clock < '24:00'"))
                .containsExactlyInAnyOrder(1L, 3L);
    }

    private void assertCompanionsHoldTheRest() {
        assertThat(
                        target.query(
                                "SELECT cdc_began_nanos, cdc_paid_nanos, cdc_paid_offset, cdc_clock_nanos FROM visit ORDER BY id"))
                .containsExactly(row(700, 100, 540, 0), row(0, 0, -330, 0), row(900, 0, 0, 900));
    }

    private List<DriftFinding> drift(Replica<?, ?> replica) {
        return DriftCheck.run(source.dataSource(), target.dataSource(), List.of(replica)).findings().stream()
                .filter(finding -> finding.kind().name().startsWith("TARGET_"))
                .toList();
    }

    private String migration(Path folder) {
        Entities entities = new Entities(List.of(
                new EntitiesFile.Entry(EntityMapping.of(VISITS).spec(), List.of()),
                new EntitiesFile.Entry(EntityMapping.of(TICKS).spec(), List.of())));
        return Migration.plan(entities, source.dataSource(), Optional.of(target.dataSource()), List.of())
                .writeTo(folder);
    }
}
