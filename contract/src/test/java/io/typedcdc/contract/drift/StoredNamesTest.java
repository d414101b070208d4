package io.typedcdc.contract.drift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcNaming;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.Replica;
import io.typedcdc.TableColumn;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import io.typedcdc.contract.engine.Capability;
import java.net.URLClassLoader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A migration of replicas whose names, modes and masks only their sync's stored state tells. */
class StoredNamesTest extends ProjectCase {
    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRES", "MARIADB"})
    void everyReplicaTakesTheNewAndTheWiderColumns(TargetKind kind) throws Exception {
        db.assume(Capability.ALTER_COLUMN_OPTIONS);
        try (TargetDatabase target = new TargetDatabase(kind)) {
            project.environment.put("TYPEDCDC_TARGET_URL", TestDriver.urlOf(target.dataSource()));
            db.execute("""
                    CREATE TABLE ClubMembers (id int PRIMARY KEY, fullName varchar(10) NOT NULL, email varchar(10),
                        taxId varchar(10), creditLimit decimal(5,2), seenAt datetime2(3));
                    INSERT INTO ClubMembers VALUES (1, 'a', 'b', 'c', 1.5, '2020-01-02 03:04:05.678')
                    """);
            project.write("Member", """
                    @CdcEntity(table = "ClubMembers")
                    public record Member(@CdcKey int id, String fullName, String email, String taxId,
                            BigDecimal creditLimit, LocalDateTime seenAt) {}
                    """);
            project.cli("snapshot", "--table", "ClubMembers").expect(0);
            project.compile().expect(0);
            project.cli("install").expect(0);
            runSync(target);
            project.cli("check", "--strict").expect(0);

            alter(
                    "ALTER TABLE ClubMembers ALTER COLUMN fullName varchar(90) NULL",
                    "ALTER TABLE ClubMembers ALTER COLUMN email varchar(90)",
                    "ALTER TABLE ClubMembers ALTER COLUMN taxId varchar(90)",
                    "ALTER TABLE ClubMembers ALTER COLUMN creditLimit decimal(12,4)",
                    "ALTER TABLE ClubMembers ALTER COLUMN seenAt datetime2(7)",
                    "ALTER TABLE ClubMembers ADD loyaltyTier int NOT NULL DEFAULT 3, joinedAt datetimeoffset(7)");
            project.edit("Member", ") {}", ", int loyaltyTier, OffsetDateTime joinedAt) {}");
            project.compile().expect(1);
            project.cli("migration").expect(0);
            assertThat(project.cli("migrate", "--consumer", "club", "--yes").expect(0))
                    .doesNotContain("No script settles");
            project.compile().expect(0);
            project.cli("check", "--strict").expect(0);

            alter("INSERT INTO ClubMembers VALUES (2, REPLICATE('n', 90), REPLICATE('e', 90), REPLICATE('t', 90),"
                    + " 12345678.1234, '2020-01-02 03:04:05.1234567', 7, '2020-01-02 03:04:05.1234567 +02:00'),"
                    + " (3, NULL, NULL, NULL, NULL, NULL, 1, NULL)");
            runSync(target);

            project.cli("verify").expect(0);
            project.cli("check", "--strict").expect(0);
            assertThat(project.cli("migration").expect(0)).doesNotContain("3-target.sql");
        }
    }

    private void runSync(TargetDatabase target) throws Exception {
        db.heartbeat();
        try (URLClassLoader deployed = project.deploy();
                CdcSync sync = replicasOf(Project.table(deployed, "Member"))
                        .source(db.dataSource())
                        .target(target.dataSource())
                        .build()) {
            sync.runOnce();
            assertThat(sync.verify()).isEmpty();
        }
    }

    private static <E, K> CdcSync.Builder replicasOf(CdcTable<E, K> table) {
        Replica<E, K> plain = Replica.of(table);
        Replica<E, K> hidden = plain.column(column(table, "fullName"), "Who Is")
                .hash(column(table, "email"), "sixteen bytes or more".getBytes(UTF_8))
                .leaveOut(column(table, "taxId"));
        return CdcSync.builder("club")
                .createMissingTables()
                .targetNaming(CdcNaming.SNAKE_CASE)
                .replicate(plain)
                .replicate(hidden.into("Odd; \"Name\"").targetNaming(CdcNaming.AS_IS))
                .replicate(hidden.into("soft").softDelete().metadataColumns())
                .replicate(hidden.into("versions").keepHistory())
                .replicate(hidden.into("log").changeLog())
                .replicate(plain.into("scoped").scope("Tenant Id", "acme").truncateTimes())
                .replicate(plain.into("scoped_versions")
                        .scope("tenantId", 7)
                        .keepHistory()
                        .column(column(table, "id"), "memberId"));
    }

    private static <E> TableColumn<E, ?> column(CdcTable<E, ?> table, String name) {
        return table.columns().stream()
                .filter(it -> it.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
