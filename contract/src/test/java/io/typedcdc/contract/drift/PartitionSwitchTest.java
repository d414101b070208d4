package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.DriftCheck;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.contract.engine.Capability;
import java.net.URLClassLoader;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A switch moves rows that capture never sees. */
class PartitionSwitchTest extends ProjectCase {
    @Test
    void isReportedUntilAMigrationForbidsIt() throws Exception {
        db.assume(Capability.PARTITIONS);
        db.execute("""
                DROP TABLE customers
                GO
                CREATE PARTITION FUNCTION by_id (int) AS RANGE RIGHT FOR VALUES (100)
                GO
                CREATE PARTITION SCHEME places AS PARTITION by_id ALL TO ([PRIMARY])
                GO
                CREATE TABLE customers (id int PRIMARY KEY, name varchar(20), credit decimal(9,2)) ON places (id)
                """);
        installCustomer();
        assertThat(findings()).containsExactly(Kind.PARTITION_SWITCH_ALLOWED);
        project.cli("migrate", "--yes").expect(0);
        assertThat(instances()).containsExactly("dbo_customers");

        project.edit(
                "Customer", "public record", "@io.typedcdc.CdcCapture(allowPartitionSwitch = false) public record");
        project.compile().expect(0);
        assertThat(findings()).containsExactly(Kind.PARTITION_SWITCH_DIFFERS);

        project.cli("migrate", "--yes").expect(0);
        assertThat(findings()).isEmpty();
        assertThat(db.column(
                        "SELECT partition_switch FROM cdc.change_tables WHERE capture_instance = N'dbo_customers_v2'"))
                .containsExactly(false);
    }

    private List<Kind> findings() throws Exception {
        try (URLClassLoader deployed = project.deploy()) {
            return DriftCheck.run(db.dataSource(), Project.table(deployed, "Customer")).findings().stream()
                    .map(DriftFinding::kind)
                    .toList();
        }
    }
}
