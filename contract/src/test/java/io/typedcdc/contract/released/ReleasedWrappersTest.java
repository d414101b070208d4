package io.typedcdc.contract.released;

import static io.typedcdc.contract.released.Shop.CUSTOMERS;
import static io.typedcdc.contract.released.Shop.ORDERS;
import static io.typedcdc.contract.released.Shop.STOCK;
import static io.typedcdc.contract.released.Shop.TIERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSetup;
import io.typedcdc.DriftCheck;
import io.typedcdc.DriftFinding;
import io.typedcdc.NetChange;
import io.typedcdc.TimeWindow;
import io.typedcdc.WindowChange;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An upgrade needs no DBA: the wrappers that the release installed go on working. */
class ReleasedWrappersTest {
    private final Shop shop = Shop.asFrozen();
    private final DataSource source = shop.server.dataSource();

    @AfterEach
    void closeSource() {
        shop.close();
    }

    @Test
    void theyCountAsCurrent() {
        assertThat(DriftCheck.run(source, CUSTOMERS, TIERS, ORDERS, STOCK).findings())
                .extracting(DriftFinding::message)
                .isEmpty();
    }

    @Test
    void installingAgainUpdatesThemOnce() {
        String modules = "SELECT object_id, definition FROM sys.sql_modules ORDER BY object_id";
        CdcSetup.install(source, CUSTOMERS, TIERS, ORDERS, STOCK);
        List<List<Object>> before = shop.sql.query(modules);

        CdcSetup.install(source, CUSTOMERS, TIERS, ORDERS, STOCK);

        assertThat(shop.sql.query(modules)).hasSizeGreaterThanOrEqualTo(9).isEqualTo(before);
        assertThat(shop.sql.column("SELECT definition FROM sys.sql_modules WHERE definition LIKE N'%typed-cdc owner%'"))
                .hasSizeGreaterThanOrEqualTo(8)
                .allMatch(definition -> definition.toString().contains("cdc.lsn_time_mapping"));
        readersReadThroughThem();
    }

    @Test
    void readersReadThroughThem() {
        TimeWindow roundOne = TimeWindow.between(shop.timeAfter(0), shop.timeAfter(1));

        try (Stream<WindowChange<Shop.Customer, Shop_CustomerCdc.Key>> all =
                        CUSTOMERS.reader(source).allChangesWithOldValues(roundOne);
                Stream<NetChange<Shop.Stock, Shop_StockCdc.Key>> net =
                        STOCK.reader(source).netChanges(roundOne)) {
            assertThat(all.map(ReleasedWrappersTest::describe))
                    .containsExactly("Insert 15", "Bo to Bob [name]", "Jo to Joe [name]", "Delete 30");
            assertThat(net.map(change -> change.getClass().getSimpleName() + " "
                            + change.key().sku()))
                    .containsExactlyInAnyOrder(
                            "Update a", "Update m = é", "Update p", "Update z", "Insert b", "Delete p");
        }
    }

    private static String describe(WindowChange<Shop.Customer, Shop_CustomerCdc.Key> change) {
        return change instanceof WindowChange.Update<Shop.Customer, Shop_CustomerCdc.Key> update
                ? update.before().toEntity().name() + " to " + update.after().name() + " "
                        + update.changed().toList()
                : change.getClass().getSimpleName() + " " + change.key().id();
    }
}
