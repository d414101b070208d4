package io.typedcdc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.jdbc.core.JdbcTemplate;

/** The data sources that the starter builds from URLs. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UrlSourcesTest {
    private static Sources sources(String url) {
        return new Sources(
                new TypedCdcProperties(true, false, new TypedCdcProperties.Source(url, null, null, null), 1, Map.of()),
                () -> null);
    }

    private static String serverUrl() {
        String url = System.getProperty("cdc.test.url", "");
        assumeTrue(!url.isEmpty(), "No server: give -Dcdc.test.url=<jdbc url>");
        return url;
    }

    @Test
    void aServerThatAcceptsAndStaysSilentTimesOut() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Sources sources = sources("jdbc:sqlserver://;serverName="
                        + silent.getInetAddress().getHostAddress() + ";portNumber=" + silent.getLocalPort()
                        + ";loginTimeout=1;connectRetryCount=0;user=nobody;password=none")) {
            assertThatThrownBy(sources.single()::getConnection).isInstanceOf(SQLException.class);
        }
    }

    @Test
    void afterTheLoginAConnectionHasTheTimeoutOfItsUrl() throws SQLException {
        for (int millis : List.of(0, 70_000)) {
            try (Sources sources = sources(serverUrl() + ";socketTimeout=" + millis);
                    Connection connection = sources.single().getConnection()) {
                assertThat(connection.getNetworkTimeout()).isEqualTo(millis);
            }
        }
    }

    @Test
    void listedSourcesThatShareAPoolEachGetTheirDatabase() {
        try (Sources sources = sources(serverUrl())) {
            for (String name : List.of("master", "tempdb", "master")) {
                DataSource listed = sources.listed("key", new TypedCdcProperties.Source(null, null, null, name));

                assertThat(new JdbcTemplate(listed).queryForObject("SELECT DB_NAME()", String.class))
                        .isEqualTo(name);
            }
        }
    }
}
