package io.typedcdc.internal.engine;

import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Source;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The source's tables and the sink's destinations as they were at one moment. */
final class Plan {
    /** Nothing announces a change of the target's tables, or of the source's settings and rights. */
    private static final Duration CHECK_EVERY = Duration.ofMinutes(1);

    private final Destinations destinations;
    private final List<CapturedTable<?, ?>> tables;
    private final Source source;
    private final Clock clock;
    private long checkedAt;
    private Map<String, DestinationState> matched = Map.of();
    private Map<Destination, String> ids = Map.of();

    Plan(Source source, Sink sink, Clock clock) {
        this.destinations = sink.open(source.describe());
        this.tables = destinations.all().stream()
                .<CapturedTable<?, ?>>map(Destination::source)
                .distinct()
                .toList();
        this.source = source;
        this.clock = clock;
        this.checkedAt = clock.now();
    }

    boolean isOutdated() {
        if (clock.since(checkedAt).compareTo(CHECK_EVERY) <= 0) {
            return false;
        }
        checkedAt = clock.now();
        return destinations.isOutdated() || source.isOutdated(tables);
    }

    Destinations destinations() {
        return destinations;
    }

    List<CapturedTable<?, ?>> tables() {
        return tables;
    }

    /** The id of each destination's state. */
    Map<Destination, String> idsIn(Checkpoint checkpoint) {
        if (matched.isEmpty()
                || !matched.equals(checkpoint.states())
                || !matched.keySet().containsAll(ids.values())) {
            matched = checkpoint.states();
            ids = Matching.of(destinations.all(), checkpoint);
        }
        return ids;
    }
}
