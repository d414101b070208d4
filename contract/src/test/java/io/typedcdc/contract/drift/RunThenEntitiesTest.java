package io.typedcdc.contract.drift;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A team that begins with patterns and goes on in Java. */
class RunThenEntitiesTest extends RunCase {
    @Test
    void anEntityTakesOverTheInstanceAndTheReplica() throws IOException {
        alter("INSERT INTO customers VALUES (1, 'one', 1.5)");
        once("--table customers --install").expect(0);

        installCustomer();
        alter("INSERT INTO customers VALUES (2, 'two', 2.5)");
        assertThat(project.cli("run", "--once").expect(0)).contains("Loaded 0 row(s) and applied 1 change(s)");
        assertThat(target.column("SELECT id FROM customers ORDER BY id")).containsExactly(1L, 2L);
        assertThat(instances()).hasSize(1);
    }
}
