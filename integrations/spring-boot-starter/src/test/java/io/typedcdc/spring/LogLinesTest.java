package io.typedcdc.spring;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.typedcdc.CdcSync;
import io.typedcdc.Replica;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.Waiting;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** What an application's log says of a sync's life. */
class LogLinesTest {
    private final Logger logger = (Logger) LoggerFactory.getLogger(CdcSync.class);
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private final EmbeddedSqlServer source = EmbeddedSqlServer.start();
    private final EmbeddedSqlServer target = EmbeddedSqlServer.start();

    @BeforeEach
    void listen() {
        source.createTables(ItemCdc.TABLE);
        source.execute("INSERT INTO items VALUES (1, 1)");
        logger.setLevel(Level.INFO);
        log.start();
        logger.addAppender(log);
    }

    @AfterEach
    void stop() {
        logger.detachAppender(log);
        logger.setLevel(null);
        source.close();
        target.close();
    }

    private CdcSync sync(int revision) {
        return CdcSync.builder("logged")
                .source(source.dataSource())
                .target(target.dataSource())
                .replicate(Replica.of(ItemCdc.TABLE).revision(revision))
                .createMissingTables()
                .pollInterval(Duration.ofMillis(20))
                .build();
    }

    private List<String> lines() {
        synchronized (log) {
            return log.list.stream()
                    .map(ILoggingEvent::getFormattedMessage)
                    .filter(line -> line.startsWith("Sync logged "))
                    .map(line -> line.replace("Sync logged ", "").replaceAll("0x\\w+", "LSN"))
                    .toList();
        }
    }

    private static void await(CdcSync sync, SyncStatus.Phase phase) {
        assertThat(Waiting.until(() -> sync.status().phase() == phase, Duration.ofMillis(10), Duration.ofMinutes(1)))
                .isTrue();
    }

    @Test
    void eachEventHasOneLineAndAChangeHasNone() {
        try (CdcSync sync = sync(1)) {
            sync.runOnce();
            source.execute("INSERT INTO items VALUES (2, 2)");
            sync.runOnce();
            sync.reload(ItemCdc.TABLE);
            sync.runOnce();
            source.execute("EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'items',"
                    + " @role_name = NULL, @capture_instance = N'dbo_items_v2'");
            source.heartbeat();
            sync.runOnce();
            sync.runOnce();
        }
        try (CdcSync sync = sync(2)) {
            sync.runOnce();
        }

        assertThat(lines())
                .containsExactly(
                        "has started, with 1 table",
                        "loads replica dbo.items",
                        "has loaded replica dbo.items",
                        "reloads replica dbo.items, because a reload was asked for",
                        "has loaded replica dbo.items",
                        "rolls replica dbo.items over to the new capture instance dbo_items_v2",
                        "has stopped and is closed, with its checkpoint at LSN",
                        "has started, with 1 table",
                        "reloads replica dbo.items, because its columns, filter, masks or revision have changed",
                        "has loaded replica dbo.items",
                        "has stopped and is closed, with its checkpoint at LSN");
    }

    @Test
    void aTakeoverIsTold() {
        try (CdcSync second = sync(1)) {
            try (CdcSync first = sync(1)) {
                first.start();
                await(first, SyncStatus.Phase.STREAMING);
                second.start();
                await(second, SyncStatus.Phase.STANDING_BY);
            }
            await(second, SyncStatus.Phase.STREAMING);
        }

        assertThat(lines())
                .containsOnlyOnce("stands by, as another instance holds its lease", "takes over from another instance");
    }
}
