package io.typedcdc.kotlin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcSetup;
import io.typedcdc.CdcTable;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class KaptTest {
    private static final String CUSTOMERS =
            "CREATE TABLE Customer (id int PRIMARY KEY, name varchar(50), note nvarchar(20), isActive bit)";

    @Test
    void aDataClassIsBuiltByItsConstructor() {
        assertThat(read(CustomerCdc.TABLE, CUSTOMERS, "INSERT Customer VALUES (1, 'Ann', NULL, 1)"))
                .containsExactly(new Customer(1, "Ann", null, true));
    }

    @Test
    void aTypeWithoutAQuestionMarkCannotBeNull() {
        assertThatThrownBy(() -> read(CustomerCdc.TABLE, CUSTOMERS, "INSERT Customer VALUES (1, NULL, NULL, 1)"))
                .hasMessageContaining("Customer.name cannot be null");
    }

    @Test
    void aJpaEntityGetsTheIdInItsBody() {
        List<Invoice> invoices = read(
                InvoiceCdc.TABLE,
                "CREATE TABLE Invoice (id bigint PRIMARY KEY, total money)",
                "INSERT Invoice VALUES (7, 1.5)");

        assertThat(invoices).containsExactly(new Invoice(new BigDecimal("1.5000")));
        assertThat(invoices.get(0).getId()).isEqualTo(7);
    }

    private static <E> List<E> read(CdcTable<E, ?> table, String create, String insert) {
        try (EmbeddedSqlServer server = EmbeddedSqlServer.start()) {
            server.execute(create);
            CdcSetup.install(server.dataSource(), table);
            server.execute(insert);
            var reader = table.reader(server.dataSource());
            try (var changes = reader.allChanges(reader.availableRange())) {
                return changes.map(change -> change.newRow().orElseThrow()).toList();
            }
        }
    }
}
