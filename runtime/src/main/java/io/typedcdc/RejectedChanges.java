package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;
import static java.util.stream.Collectors.toMap;

import io.typedcdc.internal.Names;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.DatabaseSink;
import io.typedcdc.internal.sink.RejectedTable;
import io.typedcdc.internal.sync.RetryPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;

/**
 * Lists, retries and discards the changes that a sync has {@linkplain CdcSync.Builder#setAsideRejected() set aside} in the
 * target's table {@code typed_cdc_rejected}.
 *
 * <pre>{@code
 * RejectedChanges rejected = RejectedChanges.of(target, "warehouse");
 * rejected.list().forEach(System.out::println);
 * // ... put the cause right, for example by widening a column ...
 * rejected.retryAll();
 * }</pre>
 *
 * <p>It needs only the target, so the sync can run in another process. A retry or a discard is a stored request, which
 * the sync carries out after its next poll. An instance is immutable and thread-safe, but a handler cannot use it.
 */
public final class RejectedChanges {
    private final DataSource target;
    private final String sync;

    private RejectedChanges(DataSource target, String sync) {
        this.target = target;
        this.sync = sync;
    }

    /** Stands for the rejected changes of the sync with that name. It does not connect until it is used. */
    public static RejectedChanges of(DataSource target, String sync) {
        return new RejectedChanges(required(target, "target"), Names.requireValid(sync));
    }

    /** Returns all entries, in the order in which the source made their changes. */
    public List<RejectedChange> list() {
        List<RejectedChange> entries = new ArrayList<>();
        connected(db -> entries.addAll(RejectedTable.list(db, sync)));
        return List.copyOf(entries);
    }

    /**
     * Asks the sync to deliver these changes again. One that fails again stays in the list. One that a later change of
     * its row has settled meanwhile is left out.
     *
     * @throws CdcException if an entry does not exist or is not retriable. Nothing is requested then
     */
    public void retry(String... ids) {
        request(true, allRequired(ids, "ids"));
    }

    /** Asks the sync to deliver all retriable changes again, and returns how many there are. */
    public int retryAll() {
        List<String> ids = list().stream()
                .filter(RejectedChange::retriable)
                .map(RejectedChange::id)
                .toList();
        store(true, ids);
        return ids.size();
    }

    /**
     * Asks the sync to remove these entries. Their changes are never delivered, so a replica differs until the row
     * changes again.
     */
    public void discard(String... ids) {
        request(false, allRequired(ids, "ids"));
    }

    private void request(boolean retry, List<String> ids) {
        Map<String, RejectedChange> entries = list().stream().collect(toMap(RejectedChange::id, it -> it));
        for (String id : ids) {
            RejectedChange entry = entries.get(id);
            String problem = entry == null
                    ? "does not exist. A later change may have settled it; the list has those that are left"
                    : !retry || entry.retriable()
                            ? null
                            : entry.settled()
                                    ? "is settled, and only kept as a trace"
                                    : "lacks some of its values. Change the row in the source, or call reload() with "
                                            + entry.table();
            if (problem != null) {
                throw new CdcException(
                        CdcException.Code.INVALID_ARGUMENT,
                        "Nothing was requested, as entry " + id + " of sync " + sync + " " + problem + ".");
            }
        }
        store(retry, ids);
    }

    private void store(boolean retry, List<String> ids) {
        if (!ids.isEmpty()) {
            connected(db -> db.inTransaction(() -> {
                RejectedTable.request(db, sync, retry, ids);
                return true;
            }));
        }
    }

    private void connected(Consumer<Db> work) {
        DatabaseSink.refuseInHandler("RejectedChanges");
        RetryPolicy.persist(() -> {
            try (Db db = Db.open(target, "target")) {
                work.accept(db);
            }
        });
    }
}
