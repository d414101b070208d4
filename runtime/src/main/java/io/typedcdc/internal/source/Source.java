package io.typedcdc.internal.source;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.LsnRange;
import io.typedcdc.internal.drift.RowSecurity;
import io.typedcdc.internal.drift.SourceSettings;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A sync's source: its tables, their changes and their rows. It connects when it is first used, and again after closing. */
public final class Source implements AutoCloseable {
    private final DataSource dataSource;
    private final List<CdcTable<?, ?>> tables;
    private final Duration timeout;
    private volatile @Nullable Db db;
    private SourceSettings settings = SourceSettings.UNKNOWN;

    public Source(DataSource dataSource, List<CdcTable<?, ?>> tables, Duration timeout) {
        this.dataSource = dataSource;
        this.tables = tables;
        this.timeout = timeout;
    }

    public Map<CdcTable<?, ?>, CapturedTable<?, ?>> describe() {
        settings = SourceSettings.read(db());
        return CapturedTable.describeAll(db(), tables);
    }

    /** Reads the settings again, and tells whether the tables have changed in a way that no poll shows. */
    public boolean isOutdated(List<CapturedTable<?, ?>> described) {
        Map<CdcTable<?, ?>, CapturedTable<?, ?>> now = describe();
        return described.stream().anyMatch(old -> {
            CapturedTable<?, ?> table = now.get(old.source().table());
            return table == null
                    || !table.source().catalog().equals(old.source().catalog())
                    || !table.drift().equals(old.drift());
        });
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

    /** The changes of each table after its LSN, up to {@code to}. Read it to its end before asking anything else. */
    public MergedFeed feed(Map<CapturedTable<?, ?>, Lsn> processed, Lsn to, int pageRows, String remedy) {
        CommitTimes times = new CommitTimes(db(), processed.size());
        List<ChangeFeed<?, ?>> feeds = new ArrayList<>();
        processed.forEach((table, after) -> feeds.add(new ChangeFeed<>(
                db(),
                table,
                LsnRange.after(after, to),
                pageRows,
                times,
                (needed, floor) -> Gaps.purged(table, needed, floor, remedy))));
        return new MergedFeed(feeds);
    }

    /** The table's rows after {@code lastKey}. Read it to its end before asking anything else. */
    public Iterator<TableScan.Chunk> scan(
            CapturedTable<?, ?> table, int chunkRows, List<String> lastKey, String remedy) {
        return TableScan.of(db(), table.source(), chunkRows, lastKey, objectId -> {
            if (objectId != table.identity().objectId()) {
                throw Gaps.replaced(table, remedy);
            }
        });
    }

    /** The error if row-level security keeps rows of the table from this login. A scan does not notice. */
    public Optional<CdcException> hiddenRows(CapturedTable<?, ?> table) {
        return RowSecurity.hiddenRows(db(), table.spec());
    }

    public Timeline timeline() {
        return new Timeline(db());
    }

    public Db db() {
        Db open = db;
        if (open == null) {
            open = Db.open(dataSource, "source", timeout);
            db = open;
        }
        return open;
    }

    /** Breaks off what another thread is reading. */
    public void abort() {
        Optional.ofNullable(db).ifPresent(Db::abort);
    }

    @Override
    public void close() {
        Db open = db;
        db = null;
        Optional.ofNullable(open).ifPresent(Db::close);
    }
}
