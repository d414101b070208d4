package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Carries out the requests to retry or discard changes that were set aside, in one commit. */
final class Retries implements Task {
    private final Destinations destinations;
    private final List<ReloadRequest> due;
    private boolean done;

    /** @param ids the destinations that take changes now */
    Retries(Destinations destinations, Map<Destination, String> ids, Checkpoint at) {
        this.destinations = destinations;
        this.due = destinations
                .badRows()
                .due(
                        at.requests(),
                        ids.keySet().stream()
                                .filter(it ->
                                        !at.stateOf(requireNonNull(ids.get(it))).isLoading())
                                .collect(Collectors.toSet()));
        this.done = due.isEmpty();
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public Supplier<Checkpoint> next(Checkpoint from, CommitCounts counts) {
        done = true;
        return () -> {
            destinations.badRows().carryOut(due);
            destinations.flush();
            return from.withRequests(from.requests().stream()
                    .filter(request -> !due.contains(request))
                    .toList());
        };
    }
}
