package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.LsnRange;
import io.typedcdc.internal.drift.RowSecurity;
import io.typedcdc.internal.drift.SourceSettings;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.KeptDb;
import io.typedcdc.internal.jdbc.SqlServerCatalog;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A sync's source: its tables, their changes and their rows. It connects when it is first used, and again after closing. */
public final class Source implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Source.class);

    private final DataSource dataSource;
    private final List<CdcTable<?, ?>> tables;
    private final Duration timeout;
    private final KeptDb kept;
    private volatile @Nullable Scans scans;
    private SourceSettings settings = SourceSettings.UNKNOWN;
    private @Nullable ChangeQueries queries;

    public Source(DataSource dataSource, List<CdcTable<?, ?>> tables, Duration timeout) {
        this.dataSource = dataSource;
        this.tables = tables;
        this.timeout = timeout;
        this.kept = new KeptDb(dataSource, "source", timeout);
    }

    public Map<CdcTable<?, ?>, CapturedTable<?, ?>> describe() {
        settings = SourceSettings.read(db());
        return CapturedTable.describeAll(db(), tables);
    }

    /** Reads the settings again, and tells whether the tables have changed in a way that no poll shows. */
    public boolean isOutdated(List<CapturedTable<?, ?>> described) {
        settings = SourceSettings.read(db());
        return !RightsAndKeys.areUnchanged(db(), described);
    }

    /**
     * Empty if the tables must be described again first.
     *
     * @param lastTry whether a table that cannot be read is an error. Otherwise a rollover may just have dropped it
     */
    public Optional<Poll> poll(List<CapturedTable<?, ?>> described, Lsn after, boolean lastTry) {
        try {
            return Optional.of(Poll.read(db(), described, after, settings)).filter(poll -> !poll.outdated());
        } catch (DatabaseException e) {
            if (lastTry || (e.code() != Code.NOT_INSTALLED && e.code() != Code.ACCESS_DENIED)) {
                throw e;
            }

            return Optional.empty();
        }
    }

    /**
     * Says which tables the feeds from now on may be asked for.
     *
     * @param detailed those whose changes need their masks, whole old rows and commit times
     */
    public void prepareFeeds(List<CapturedTable<?, ?>> described, Set<CapturedTable<?, ?>> detailed) {
        if (queries == null || !queries.isFor(described, detailed)) {
            queries = new ChangeQueries(described, detailed);
        }
    }

    /**
     * The changes of each table after its LSN, up to {@code to}. Read it to its end before asking anything else.
     *
     * @param timed whether commit times are needed even if no table is detailed
     */
    public ChangeFeed feed(
            Map<CapturedTable<?, ?>, Lsn> processed, Lsn to, int pageRows, boolean timed, String remedy) {
        Map<CapturedTable<?, ?>, LsnRange> ranges = new LinkedHashMap<>();
        processed.forEach((table, after) -> ranges.put(table, LsnRange.after(after, to)));
        return new ChangeFeed(
                db(),
                requireNonNull(queries),
                ranges,
                pageRows,
                timed,
                (table, needed, floor) -> Gaps.purged(table, needed, floor, remedy));
    }

    /**
     * Takes the place of any earlier scans. Other questions may be asked between two chunks.
     *
     * @param head what every connection must have, since a listener can send each to another secondary
     */
    public Scans scan(List<Scans.Request> requests, int chunkRows, int connections, Poll.Commit head) {
        endScans();
        Scans begun = new Scans(requests, chunkRows, db(), connections, () -> anotherConnection(head));
        scans = begun;
        return begun;
    }

    /** Gives back the connections that only scans use. */
    public void endScans() {
        Scans ended = scans;
        scans = null;
        Optional.ofNullable(ended).ifPresent(Scans::close);
    }

    private Optional<Db> anotherConnection(Poll.Commit head) {
        Db another = null;
        boolean usable = false;
        try {
            another = Db.open(dataSource, "source", timeout);
            usable = new Timeline(another).timeOf(head.lsn()).equals(Optional.of(head.time()));
            if (!usable) {
                LOG.warn("A load goes on without a connection whose server has not got as far as the first one's");
            }
        } catch (CdcException e) {
            LOG.warn("A load goes on with fewer connections than loadConnections: {}", e.getMessage());
        } finally {
            if (!usable && another != null) {
                another.close();
            }
        }
        return usable ? Optional.ofNullable(another) : Optional.empty();
    }

    /** The number of rows that the server has on record for each table, by object id. */
    public Map<Integer, Long> rowCounts(List<CapturedTable<?, ?>> counted) {
        String sql = "SELECT p.object_id, SUM(p.rows) FROM sys.partitions p WHERE p.index_id < 2 AND p.object_id IN ("
                + SqlServerCatalog.idList(counted.stream()
                        .map(table -> table.identity().objectId())
                        .toList())
                + ") GROUP BY p.object_id";
        return db().list("estimate the rows to load", sql, row -> Map.entry(row.getInt(1), row.getLong(2))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The error if row-level security keeps rows of the table from this login. A scan does not notice. */
    public Optional<CdcException> hiddenRows(CapturedTable<?, ?> table) {
        return RowSecurity.hiddenRows(db(), table.spec());
    }

    public Timeline timeline() {
        return new Timeline(db());
    }

    /** Waits until what is being read ahead on it has arrived. */
    public Db db() {
        Db open = kept.get();
        Optional.ofNullable(scans).ifPresent(Scans::pause);
        open.finishReads();
        return open;
    }

    public boolean isConnected() {
        return kept.isOpen();
    }

    /** As {@link KeptDb#rest}. No feed and no scan may be used afterwards. */
    public void rest(boolean always) {
        endScans();
        kept.rest(always);
    }

    /** Breaks off what another thread is reading. */
    public void abort() {
        Optional.ofNullable(scans).ifPresent(Scans::abort);
        kept.abort();
    }

    @Override
    public void close() {
        endScans();
        kept.close();
    }
}
