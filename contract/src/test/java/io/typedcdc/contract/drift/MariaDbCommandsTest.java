package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcSync;
import io.typedcdc.contract.apply.TargetDatabase;
import io.typedcdc.contract.apply.TargetKind;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands with a MariaDB target, through the driver that they bring. */
class MariaDbCommandsTest extends ProjectCase {
    @ParameterizedTest
    @ValueSource(strings = {"name", "formerly"})
    void aWidenedColumnKeepsItsCheck(String firstName) throws Exception {
        try (TargetDatabase target = new TargetDatabase(TargetKind.MARIADB)) {
            installCustomer();
            target.execute("CREATE TABLE customers (id int PRIMARY KEY, " + firstName
                    + " varchar(5) COMMENT 'c' CHECK (" + firstName + " <> 'bad'))");
            target.execute("ALTER TABLE customers RENAME COLUMN " + firstName + " TO name");

            project.cli("migrate", "--target", target.jdbcUrl().replace("jdbc:mysql:", "jdbc:mariadb:"), "--yes")
                    .expect(0);

            target.execute("INSERT INTO customers (id, name) VALUES (1, 'longer than five')");
            assertThatThrownBy(() -> target.execute("INSERT INTO customers (id, name) VALUES (2, 'bad')"))
                    .hasStackTraceContaining("CONSTRAINT");
        }
    }

    @Test
    void aTargetIsCheckedMigratedAndVerified() throws Exception {
        try (TargetDatabase target = new TargetDatabase(TargetKind.MARIADB)) {
            String[] into = {"--target", target.jdbcUrl().replace("jdbc:mysql:", "jdbc:mariadb:")};
            installCustomer();
            alter("INSERT INTO customers VALUES (1, 'longer than five', 2.5)");
            target.execute("CREATE TABLE customers (id int PRIMARY KEY, name varchar(5))");
            assertThat(project.cli("check", into).expect(1)).contains("MODIFY `name` varchar(20)", "ADD `credit`");

            project.cli("migrate", into[0], into[1], "--yes").expect(0);

            project.cli("check", into).expect(0);
            project.cli("verify", into).expect(1);
            try (URLClassLoader classes = project.deploy();
                    CdcSync sync = CdcSync.builder("warehouse")
                            .source(db.dataSource())
                            .target(target.dataSource())
                            .replicate(Project.table(classes, "Customer"))
                            .build()) {
                sync.runOnce();
            }
            project.cli("verify", into).expect(0);
            assertThat(project.cli("status", into).expect(0)).contains("warehouse");
        }
    }
}
