package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.value.ValueText;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one sync's checkpoint. A transaction's first write marks the row as open, which also makes a rival wait,
 * and its last write clears the mark. So a mark that is stored shows that somebody committed in between. Every write is a
 * compare-and-set on the revision.
 */
final class CheckpointStore {
    static final int FORMAT = 2;

    private static final int READS_TO_BE_SURE = 6;
    private static final String DIGEST = "destinations";
    private static final String TRANSACTION = "transaction";
    private static final String REJECTED = "rejected";
    private static final String OPEN = "open";
    private static final String REDO = "redo";

    private final Target target;
    private final String sync;
    private final HomeSchema home;
    private final OwnTable table;
    private final StateRows states;
    private final RequestRows requests;
    private final StopRows stops;

    /** Whether the last read found a stop, or could not tell. */
    private boolean mayHaveStop;

    /** Whether the row that was read last has its states in the table of destinations. */
    private boolean hasStateRows;

    /** The digest of {@link OpenEntries} that was read last, and that is written next. */
    long rejected;

    /** What the open transaction wrote last. */
    private long revision;

    CheckpointStore(Target target, String sync, HomeSchema home) {
        this.target = target;
        this.sync = sync;
        this.home = home;
        this.table = CheckpointRow.tableIn(target, home.schema());
        this.states = new StateRows(target, sync);
        this.requests = new RequestRows(target, sync);
        this.stops = new StopRows(target);
    }

    void createIfMissing() {
        table.createIfMissing(CheckpointRow.TABLE);
        states.createIfMissing();
        requests.createIfMissing();
        stops.createIfMissing();
    }

    /** The tables that exist if this row does. */
    static Stream<String> tablesBeside(CheckpointRow row) {
        return row.format() != FORMAT
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(StateRows.TABLE, RequestRows.TABLE, StopRows.TABLE),
                        Stream.of(RejectedTable.TABLE).filter(it -> row.state().contains(REJECTED + "=")));
    }

    RequestRows requests() {
        return requests;
    }

    void storeStop(Stop stop) {
        stops.write(sync, stop);
    }

    boolean mayHaveStop() {
        return mayHaveStop;
    }

    void clearStop() {
        stops.remove(sync);
        mayHaveStop = false;
    }

    /** Requests are read last, if there are any. Read first, they could include one that the checkpoint has taken since. */
    Checkpoint read() {
        record Found(CheckpointRow row, int requests, int stops) {}
        Optional<Found> found = table
                .selectAndCount(
                        Map.of("name", sync),
                        List.of(requests.table(), stops.table()),
                        sync,
                        row -> new Found(CheckpointRow.read(row), row.getInt(8), row.getInt(9)))
                .stream()
                .findFirst();
        mayHaveStop = found.map(it -> it.stops() > 0).orElse(true);
        Checkpoint stored = complete(found.map(Found::row));
        if (found.isPresent() && found.get().requests() == 0) {
            return stored;
        }
        return stored.withRequests(requests.read());
    }

    Checkpoint readWithoutRequests() {
        return complete(CheckpointRow.find(table, sync));
    }

    private Checkpoint complete(Optional<CheckpointRow> first) {
        Optional<CheckpointRow> row = first;
        hasStateRows = false;
        rejected = 0;
        for (int sameRow = 0; row.isPresent(); ) {
            Optional<Checkpoint> whole = parse(row.get());
            if (whole.isPresent()) {
                return whole.get();
            }
            // Another instance has committed between the two reads. H2 can show its tables a moment apart.
            Waiting.sleep(Duration.ofMillis(20L * sameRow));
            Optional<CheckpointRow> again = CheckpointRow.find(table, sync);
            sameRow = again.equals(row) ? sameRow + 1 : 0;
            if (sameRow == READS_TO_BE_SURE) {
                throw damaged("its rows in " + StateRows.TABLE + " are missing, or from another time", null);
            }
            row = again;
        }
        return Checkpoint.none(List.of());
    }

    private Optional<Checkpoint> parse(CheckpointRow row) {
        if (!row.name().equals(sync)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The target takes sync " + sync + " for the existing sync " + row.name()
                            + ". Use that spelling, or a name that differs in more than case.");
        }
        if (row.format() != 1 && row.format() != FORMAT) {
            throw new CdcException(
                    Code.CHECKPOINT_UNREADABLE,
                    "The checkpoint of sync " + sync + " has format " + row.format()
                            + ", and this version of typed-cdc reads formats up to " + FORMAT + ". Upgrade typed-cdc.");
        }
        Bookmark position = orDamaged(row::position);
        hasStateRows = row.format() == FORMAT;
        if (!hasStateRows) {
            return Optional.of(new Checkpoint(
                    row.revision(),
                    position,
                    row.lease(),
                    orDamaged(() -> FormatOne.read(row.state(), position)),
                    List.of(),
                    false));
        }
        Fields facts = orDamaged(() -> Fields.parse(row.state()));
        rejected = orDamaged(() -> Long.parseLong(facts.get(REJECTED, "0")));
        String transaction = facts.get(TRANSACTION, "");
        if (transaction.equals(OPEN)) {
            throw leftOpen(position);
        }
        return states.read(orDamaged(() -> HexFormat.fromHexDigitsToLong(facts.get(DIGEST))))
                .map(found -> new Checkpoint(
                        row.revision(), position, row.lease(), found, List.of(), transaction.equals(REDO)));
    }

    /** The first write of a transaction that goes on from what was read or written last. */
    void open(Checkpoint from) {
        revision = from.revision();
        if (revision == 0) {
            insert();
        } else if (!write(hasStateRows ? Map.of("state", facts(OPEN)) : Map.of())) {
            throw Checkpoint.superseded(sync);
        }
        if (!hasStateRows) {
            states.clear();
        }
    }

    /** Follows other writes of the open transaction, so that no rollback to a savepoint can undo those and leave this. */
    void mark() {
        if (!write(Map.of())) {
            throw Checkpoint.superseded(sync);
        }
    }

    boolean isMarked() {
        return CheckpointRow.find(table, sync)
                .filter(row -> row.revision() == revision)
                .isPresent();
    }

    /** The last writes of a transaction. */
    Checkpoint close(Checkpoint from, Checkpoint next) {
        states.write(next.states());
        requests.remove(
                from.requests().stream().filter(request -> !next.requests().contains(request)));
        LocalDateTime time = next.position().time();
        if (!write(Map.of(
                "format_version", FORMAT,
                "lsn", next.position().lsn().toString(),
                "commit_time", time == null ? "" : ValueText.format(time),
                "lease", next.lease(),
                "state", facts(next.redo() ? REDO : null)))) {
            throw Checkpoint.superseded(sync);
        }
        hasStateRows = true;
        return next.withRevision(revision);
    }

    /** Waits for whoever is writing, and makes that one's next write fail. Keeps the lease if it is given none. */
    void takeOver(@Nullable String lease) {
        Dialect dialect = target.dialect();
        String column = dialect.quote("revision");
        target.db()
                .update(
                        "write the checkpoint",
                        "UPDATE " + table.quoted() + " SET " + column + " = " + column + " + 1 WHERE "
                                + dialect.quote("name") + " = ?",
                        dialect.text(sync));
        if (lease != null) {
            table.update(Map.of("lease", lease), Map.of("name", sync));
        }
    }

    private void insert() {
        try {
            table.insert(List.of(List.of(sync, FORMAT, ++revision, Lsn.ZERO.toString(), "", "", facts(OPEN))));
        } catch (DatabaseException e) {
            throw e.isConstraintViolation() ? Checkpoint.superseded(sync) : e;
        }
    }

    private boolean write(Map<String, Object> values) {
        Map<String, Object> all = new HashMap<>(values);
        all.put("revision", revision + 1);
        return table.update(all, Map.of("name", sync, "revision", revision++)) == 1;
    }

    private String facts(@Nullable String transaction) {
        return new Fields()
                .put(DIGEST, HexFormat.of().toHexDigits(states.digest()))
                .put(HomeSchema.SEARCH_PATH, home.searchPath())
                .put(REJECTED, rejected == 0 ? null : rejected)
                .put(TRANSACTION, transaction)
                .toString();
    }

    private <T> T orDamaged(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException | DateTimeException | CdcException e) {
            throw damaged(String.valueOf(e.getMessage()), e);
        }
    }

    private CdcException damaged(String how, @Nullable Throwable cause) {
        return new CdcException(
                Code.CHECKPOINT_UNREADABLE,
                "The checkpoint of sync " + sync + " is damaged: " + how
                        + ". Restore the target, or delete the sync's row from " + table.quoted()
                        + " and call reload() with its tables.",
                cause);
    }

    private CdcException leftOpen(Bookmark position) {
        Dialect dialect = target.dialect();
        String state = dialect.quote("state");
        return new CdcException(
                Code.HANDLER_FAILED,
                "A handler of sync " + sync + " committed the sync's transaction, so part of the work after commit "
                        + position.lsn()
                        + " has taken effect. Remove the COMMIT from the handler; in H2, MySQL and MariaDB, DDL commits too."
                        + " To do that work again, with reprocessing() true, run: UPDATE " + table.quoted() + " SET "
                        + state
                        + " = REPLACE(" + state + ", '" + TRANSACTION + "=" + OPEN + "', '" + TRANSACTION + "=" + REDO
                        + "') WHERE " + dialect.quote("name") + " = " + dialect.literal(sync) + ";");
    }
}
