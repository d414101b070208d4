package io.typedcdc.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.testkit.EmbeddedSqlServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DemoTest {
    private final EmbeddedSqlServer source = EmbeddedSqlServer.start();
    private final EmbeddedSqlServer target = EmbeddedSqlServer.start();
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final Demo demo =
            new Demo(source.dataSource(), target.dataSource(), new PrintStream(output, true, StandardCharsets.UTF_8));

    @AfterEach
    void stop() {
        source.close();
        target.close();
    }

    @Test
    void printsTypedChangesAndCounts() throws Exception {
        assertThat(demo.run()).isTrue();

        assertThat(output.toString(StandardCharsets.UTF_8))
                .containsSubsequence(
                        "load    Customer[id=3, name=North Cycles, city=null, status=PAUSED]",
                        "5 rows loaded; checkpoint 0x",
                        "insert  Order[id=102, customerId=4, total=112.40, placed=2026-03-09]",
                        "update  Customer[id=1, name=Harbour Books, city=York, status=PAUSED], changed [city, status]",
                        "delete  Customer[id=2,",
                        "5 changes applied",
                        "The target equals the source.");
    }

    @Test
    void printsWhatTheReadmeShows() throws Exception {
        demo.run();

        assertThat(output.toString(StandardCharsets.UTF_8).lines())
                .containsSequence(Page.README.blocks("text").get(0).lines().toList());
    }

    @Test
    void worksWhileCaptureLagsBySeconds() throws Exception {
        source.setCaptureLag(Duration.ofSeconds(2));

        assertThat(demo.run()).isTrue();
        assertThat(output.toString(StandardCharsets.UTF_8)).contains("5 rows loaded", "5 changes applied");
    }

    @Test
    void canBeRepeatedOnTheSameServers() throws Exception {
        demo.run();

        assertThat(demo.run()).isTrue();
    }
}
