package io.typedcdc.contract.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcColumn;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcKey;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An ALTER COLUMN that rounds changes every row, and the server records none of that. */
class ConversionTest extends OperationsCase {
    @CdcEntity(table = "sale")
    record Sale(
            @CdcKey int id,
            @CdcColumn(sqlType = "decimal(12,2)") BigDecimal price,
            LocalDateTime sold) {}

    private static final CdcTable<Sale, ConversionTest_SaleCdc.Key> SALES = ConversionTest_SaleCdc.TABLE;

    private final List<Sale> handled = new ArrayList<>();

    private CdcSync.Builder both() {
        return copy(SALES).forEachChange(SALES, change -> change.newRow().ifPresent(handled::add));
    }

    @BeforeEach
    void createSales() {
        install("""
                CREATE TABLE sale (id int PRIMARY KEY, price decimal(9,2), sold datetime2(0));
                INSERT INTO sale VALUES (1, 1.24, '2026-03-01T10:00:10');
                """, SALES);
        settle(both());
        handled.clear();
    }

    @Test
    void handlersGetTheirChangesAndThenTheRoundedRows() {
        commit("INSERT INTO sale VALUES (2, 2.00, NULL)");
        source.execute("ALTER TABLE sale ALTER COLUMN price decimal(9,1)");

        run(both());

        assertThat(handled).extracting(Sale::id).containsExactly(2, 1, 2);
        assertThat(handled.get(1).price()).isEqualByComparingTo("1.2");
        assertThat(run(both()).rowsLoaded()).isZero();
    }

    @Test
    void aRunningSyncNoticesATypeThatDiffersOnlyInItsRounding() {
        try (CdcSync sync = both().build()) {
            catchUp(sync);
            source.execute("ALTER TABLE sale ALTER COLUMN sold smalldatetime");
            catchUp(sync);

            assertThat(sync.verify()).isEmpty();
        }
        assertThat(handled).extracting(Sale::sold).containsExactly(LocalDateTime.parse("2026-03-01T10:00"));
    }

    @Test
    void moreFractionDigitsChangeADatetime() {
        source.execute("ALTER TABLE sale ALTER COLUMN sold datetime");
        commit("UPDATE sale SET sold = '2026-03-01T10:00:10.003'");
        CdcSync.Builder handlers =
                copy().forEachChange(SALES, change -> change.newRow().ifPresent(handled::add));
        settle(handlers);
        handled.clear();

        source.execute("ALTER TABLE sale ALTER COLUMN sold datetime2(6)");
        run(handlers);

        assertThat(handled).extracting(Sale::sold).containsExactly((LocalDateTime)
                source.scalar("SELECT sold FROM sale"));
    }

    @Test
    void aWiderColumnCostsNoLoad() {
        source.execute("ALTER TABLE sale ALTER COLUMN price decimal(12,2)");

        assertThat(run(both()).rowsLoaded()).isZero();
    }
}
