package io.typedcdc.contract.network;

import io.typedcdc.contract.engine.Relay;
import io.typedcdc.contract.sync.Tap;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** Counts a sync's round trips to its databases, and remembers the statements that it ran. */
final class Traffic implements AutoCloseable {
    /** Long enough that a request which is written in several pieces counts once. */
    private static final Duration ROUND_TRIP = Duration.ofMillis(2);

    /** Besides executions, what mssql-jdbc sends to the server. */
    private static final Set<String> SENT =
            Set.of("commit", "rollback", "setAutoCommit", "setSavepoint", "setTransactionIsolation", "isValid");

    /** @param bytes that the servers answered with; an embedded one has none */
    record Count(long roundTrips, long bytes, String details) {}

    private final Map<String, Relay> relays = new LinkedHashMap<>();
    private final Map<String, Long> tripsBefore = new LinkedHashMap<>();
    private final Map<String, Integer> calls = new LinkedHashMap<>();
    private long embeddedTrips;
    private long bytesBefore;

    /** A server's round trips are counted on the wire. */
    DataSource toServer(String role, String jdbcUrl) throws IOException {
        Relay relay = new Relay(jdbcUrl, ROUND_TRIP);
        relays.put(role, relay);
        return Tap.of(relay.dataSource(), call -> note(role, call));
    }

    /** The embedded engine has no wire, so each call that would use one counts. */
    DataSource toEmbedded(String role, DataSource embedded) {
        return Tap.of(embedded, call -> note(role, call));
    }

    /** What has passed since this was last called. */
    synchronized Count take() {
        StringBuilder details = new StringBuilder("embedded " + embeddedTrips);
        long trips = embeddedTrips;
        for (Map.Entry<String, Relay> relay : relays.entrySet()) {
            long now = relay.getValue().roundTrips();
            long since = now - tripsBefore.getOrDefault(relay.getKey(), 0L);
            tripsBefore.put(relay.getKey(), now);
            details.append(", ").append(relay.getKey()).append(' ').append(since);
            trips += since;
        }
        details.append(calls.entrySet().stream()
                .map(call -> "%n%5d x %s".formatted(call.getValue(), call.getKey()))
                .collect(Collectors.joining()));
        long bytes = relays.values().stream().mapToLong(Relay::bytesAnswered).sum();
        Count count = new Count(trips, bytes - bytesBefore, details.toString());
        bytesBefore = bytes;
        embeddedTrips = 0;
        calls.clear();
        return count;
    }

    @Override
    public void close() throws IOException {
        for (Relay relay : relays.values()) {
            relay.close();
        }
    }

    private synchronized void note(String role, Tap.Call call) {
        if (!call.done() && (call.method().startsWith("execute") || SENT.contains(call.method()))) {
            String sql = call.sql().substring(0, Math.min(160, call.sql().length()));
            String alike = sql.replaceAll("\\s+", " ").replaceAll("\\d+", "#");
            calls.merge(
                    role + " " + call.method() + " " + alike.substring(0, Math.min(120, alike.length())),
                    1,
                    Integer::sum);
            embeddedTrips += relays.containsKey(role) ? 0 : 1;
        }
    }
}
