package io.typedcdc.sample.connect;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.typedcdc.kafka.Cluster;
import io.typedcdc.kafka.Plugins;
import io.typedcdc.kafka.RemoteDatabases;
import io.typedcdc.kafka.Worker;
import io.typedcdc.sample.Customer;
import io.typedcdc.sample.CustomerCdc;
import io.typedcdc.sample.OrderCdc;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Runs the connector of {@code shop.json} on a broker and a worker of its own, with the embedded engine as its source. */
public final class ShopToKafka {
    private static final List<String> TOPICS =
            List.of("erp.shop.typed_cdc_demo.Customers", "erp.shop.typed_cdc_demo.Orders");

    /** One loaded row, four changes and a tombstone. */
    private static final int RECORDS = 6;

    private ShopToKafka() {}

    public static void main(String[] args) throws Exception {
        try (EmbeddedSqlServer shop = EmbeddedSqlServer.start("shop");
                RemoteDatabases server = new RemoteDatabases(Map.of("shop", shop.dataSource()));
                Cluster cluster = new Cluster(Path.of("target"), Cluster.LIGHT)) {
            shop.createTables(CustomerCdc.TABLE, OrderCdc.TABLE);
            shop.execute("INSERT INTO typed_cdc_demo.Customers VALUES (1, N'Harbour Books', N'Leeds', 'ACTIVE')");
            Plugins.installOurs(cluster);
            Worker worker = cluster.startWorker(Cluster.LIGHT, Map.of("exactly.once.source.support", "enabled"));

            Map<String, String> config =
                    Worker.JSON.readValue(Path.of("shop.json").toFile(), new TypeReference<>() {});
            config.keySet().removeAll(Set.of("database.hostname", "database.user", "database.password"));
            config.put("database.url", server.url());
            config.put("entities.jar", Plugins.placeOf(Customer.class.getName()).toString());
            worker.create("shop", config, null);
            worker.awaitLoads("shop", 1);

            shop.execute("""
                    BEGIN TRANSACTION;
                    INSERT INTO typed_cdc_demo.Customers VALUES (2, N'Quay Coffee', N'Porto', 'ACTIVE');
                    INSERT INTO typed_cdc_demo.Orders VALUES (100, 2, 112.40, '2026-03-09');
                    COMMIT;
                    UPDATE typed_cdc_demo.Customers SET city = N'York' WHERE id = 1;
                    DELETE FROM typed_cdc_demo.Orders;
                    """);
            List<String> lines = new ArrayList<>();
            try (KafkaConsumer<String, String> consumer = cluster.consumer(TOPICS)) {
                worker.await("the records", () -> {
                    consumer.poll(Duration.ofSeconds(1)).forEach(record -> lines.add(describe(record)));
                    return lines.size() >= RECORDS;
                });
            }
            lines.forEach(System.out::println);
        }
    }

    private static String describe(ConsumerRecord<String, String> record) {
        return record.topic() + " " + record.key() + " "
                + (record.value() == null
                        ? "tombstone"
                        : ((ObjectNode) Worker.parse(record.value())).retain("op", "before", "after"));
    }
}
