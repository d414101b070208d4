package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.Delivered;
import io.typedcdc.internal.engine.Destinations;
import io.typedcdc.internal.engine.ReloadRequest;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Retries and discards entries, as {@link RejectedTable#request} has asked. */
final class EntryRequests {
    private static final Logger LOG = LoggerFactory.getLogger(EntryRequests.class);

    private final BadRowRecovery recovery;
    private final OpenEntries entries;
    private final String sync;
    private final Destinations destinations;
    private final Map<@Nullable String, BadRowFilter> byState = new HashMap<>();

    /** @param filters of the destinations that can take changes */
    EntryRequests(BadRowRecovery recovery, String sync, Destinations destinations, Collection<BadRowFilter> filters) {
        this.recovery = recovery;
        this.entries = recovery.entries;
        this.sync = sync;
        this.destinations = destinations;
        filters.forEach(filter -> byState.put(recovery.idOf(filter.destination), filter));
    }

    List<ReloadRequest> due(List<ReloadRequest> requests) {
        return requests.stream()
                .filter(request -> {
                    RejectedTable.Open entry = entries.get(idIn(request));
                    return request.subject().startsWith(RejectedTable.DISCARD)
                            || (request.subject().startsWith(RejectedTable.RETRY)
                                    && (entry == null || byState.containsKey(entry.destination())));
                })
                .toList();
    }

    /** A retried change goes the way of any other, so one that fails again is set aside again. */
    void carryOut(List<ReloadRequest> due) {
        due.stream()
                .filter(it -> it.subject().startsWith(RejectedTable.DISCARD))
                .forEach(it -> entries.remove(idIn(it)));
        Set<RejectedTable.Open> asked = due.stream()
                .map(it -> entries.get(idIn(it)))
                .filter(Objects::nonNull)
                .collect(toSet());
        Set<Lsn> whole = asked.stream()
                .filter(this::isOfATransaction)
                .map(it -> it.position().commitLsn())
                .collect(toSet());
        entries.all().stream()
                .filter(it -> asked.contains(it)
                        || (isOfATransaction(it) && whole.contains(it.position().commitLsn())))
                .sorted(Comparator.comparing(RejectedTable.Open::position))
                .collect(groupingBy(it -> it.position().commitLsn(), LinkedHashMap::new, Collectors.toList()))
                .forEach(this::retry);
    }

    private void retry(Lsn commit, List<RejectedTable.Open> heads) {
        List<RejectedTable.Entry> stored =
                heads.stream().flatMap(head -> entries.read(head.id()).stream()).toList();
        heads.forEach(head -> entries.remove(head.id()));
        List<Optional<Delivered>> transaction = stored.stream()
                .filter(entry -> isOfATransaction(entry.head()))
                .map(entry -> ((HandlerRowFilter) filterOf(entry.head())).restore(entry))
                .toList();
        boolean whole = transaction.stream().allMatch(Optional::isPresent);
        for (RejectedTable.Entry entry : stored) {

            if ((!whole && isOfATransaction(entry.head()))
                    || !recovery.whileRetrying(
                            entry.head().id(), () -> filterOf(entry.head()).retry(entry))) {
                entries.add(entry);
                LOG.warn(
                        "Sync {} lacks the values to retry change {} of {}. Call reload() with its table",
                        sync,
                        entry.head().id(),
                        entry.label());
            }
        }

        destinations.endTransaction(
                commit, wanted -> transaction.stream().flatMap(Optional::stream).iterator());
    }

    private boolean isOfATransaction(RejectedTable.Open entry) {
        return byState.containsKey(entry.destination()) && filterOf(entry).goesWithItsCommit(entry.position());
    }

    private BadRowFilter filterOf(RejectedTable.Open entry) {
        return requireNonNull(byState.get(entry.destination()));
    }

    private static String idIn(ReloadRequest request) {
        return request.subject().substring(request.subject().indexOf(' ') + 1);
    }
}
