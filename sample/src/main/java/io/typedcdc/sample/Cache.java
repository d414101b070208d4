package io.typedcdc.sample;

import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CheckpointStorage;
import io.typedcdc.SyncResult;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import javax.sql.DataSource;

/** Two syncs with no target: a cache that is loaded at each start, and a feed of JSON lines that goes on where it stopped. */
public final class Cache {
    private Cache() {}

    public static void main(String[] args) throws SQLException, IOException {
        run(Files.createTempDirectory("typed-cdc-cache"), System.out);
    }

    static void run(Path directory, PrintStream out) throws SQLException, IOException {
        try (EmbeddedSqlServer server = EmbeddedSqlServer.start()) {
            DataSource source = server.dataSource();
            Shop shop = new Shop(source);
            shop.open();
            CdcSetup.install(source, CustomerCdc.TABLE, OrderCdc.TABLE);

            Map<Integer, Customer> customers = new ConcurrentSkipListMap<>();
            try (CdcSync cache = CdcSync.builder("cache")
                    .source(source)
                    .checkpointIn(CheckpointStorage.inMemory())
                    .forEachChange(
                            CustomerCdc.TABLE,
                            change -> customers.compute(
                                    change.key().id(),
                                    (id, old) -> change.newRow().orElse(null)))
                    .build()) {
                cache.runOnce();
                out.println("Cached customers: " + customers.keySet());
                out.println("Lines from the first run of the feed: " + feed(source, directory));

                shop.trade();
                cache.runOnce();
                out.println("Cached customers: " + customers.keySet());
                out.println("Lines from its second run: " + feed(source, directory));
            }
        }
        Files.readAllLines(directory.resolve("orders.jsonl")).forEach(out::println);
    }

    /** Appends what has happened since its last run, as a program that is started now and then would. */
    private static long feed(DataSource source, Path directory) throws IOException {
        try (FileOutputStream file =
                        new FileOutputStream(directory.resolve("orders.jsonl").toFile(), true);
                Writer lines = new OutputStreamWriter(file, StandardCharsets.UTF_8);
                CdcSync feed = CdcSync.builder("feed")
                        .source(source)
                        .checkpointIn(CheckpointStorage.inFile(directory.resolve("feed.checkpoint")))
                        .forEachChange(OrderCdc.TABLE, change -> lines.write(change.toJson() + "\n"))
                        .beforeCheckpoint(() -> {
                            lines.flush();
                            file.getFD().sync();
                        })
                        .build()) {
            SyncResult result = feed.runOnce();
            return result.rowsLoaded() + result.changesApplied();
        }
    }
}
