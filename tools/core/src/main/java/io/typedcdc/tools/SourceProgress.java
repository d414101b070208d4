package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.CaptureState;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.TableIdentity;
import io.typedcdc.internal.source.Timeline;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The source's side of a {@link Status}: how far capture has got, and how far a position is behind it. */
final class SourceProgress implements AutoCloseable {
    private static final String CHECK_CAPTURE = " Check SQL Server Agent and the capture job.";

    private final Map<Lsn, Duration> lags = new HashMap<>();
    private @Nullable Db db;
    private @Nullable CaptureState capture;
    private @Nullable String problem;

    private SourceProgress() {}

    static SourceProgress of(Optional<? extends DataSource> source, boolean mayFail) {
        SourceProgress progress = new SourceProgress();
        try {
            source.ifPresent(progress::read);
        } catch (CdcException e) {
            progress.close();
            if (!mayFail) {
                throw e;
            }
            progress.problem = Failures.describe(e);
        }
        return progress;
    }

    private void read(DataSource source) {
        db = Db.open(source, "source", Operator.TIMEOUT);
        capture = CaptureState.read(db).orElse(null);
        if (capture == null) {
            problem = "CDC is not enabled for the source database. Run: typed-cdc install";
        } else if (capture.poll().head() == null) {
            problem = "Capture has recorded nothing yet." + CHECK_CAPTURE;
        } else if (capture.poll().isCaptureStalled()) {
            problem = "Capture seems stalled." + CHECK_CAPTURE;
        }
    }

    Optional<CaptureState> capture() {
        return Optional.ofNullable(capture);
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Whether it has neither an instance that was read nor the last commit, so that the reader's positions seem to be of another log. */
    boolean hasNoneOf(Collection<TableIdentity> tables, Bookmark position) {
        LocalDateTime time = position.time();
        return db != null
                && capture != null
                && !tables.isEmpty()
                && tables.stream().noneMatch(capture::has)
                && new Timeline(db)
                        .timeOf(position.lsn())
                        .filter(it -> it.equals(time))
                        .isEmpty();
    }

    boolean lacksCaptureOf(TableIdentity table) {
        return capture != null && !capture.captures(table);
    }

    boolean lacksChangesAfter(Lsn processed, TableIdentity table) {
        return capture != null && capture.lacksChangesAfter(processed, table);
    }

    /** Whether a read position is no commit of this log, as after a restore. A secondary may only be behind. */
    boolean lacks(Bookmark position) {
        if (db == null || capture == null || capture.poll().settings().readOnly()) {
            return false;
        }
        // The reader may have gone past the head that was read before its position.
        Poll poll = Poll.read(db, List.of(), position.lsn());
        LocalDateTime time = poll.timeOfAfter();
        return (poll.head() != null && position.lsn().isAfter(poll.head().lsn()))
                || (time != null && position.time() != null && !time.equals(position.time()));
    }

    /** How long the first commit after this one has waited. The time between the two says nothing: the source may have been quiet. */
    Optional<Duration> lagAfter(Lsn processed) {
        Db source = db;
        return source == null
                ? Optional.empty()
                : capture()
                        .map(state -> lags.computeIfAbsent(
                                processed,
                                lsn -> new Timeline(source)
                                        .firstAfter(lsn)
                                        .map(next -> Duration.between(
                                                next.time(), state.poll().now()))
                                        .filter(lag -> !lag.isNegative())
                                        .orElse(Duration.ZERO)));
    }

    @Override
    public void close() {
        Optional.ofNullable(db).ifPresent(Db::close);
        db = null;
    }
}
