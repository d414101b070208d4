package io.typedcdc.internal.sync;

import io.typedcdc.Lsn;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.apply.BadRow;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a started sync does in one turn, and how long it then pauses. It has no thread and never sleeps. */
final class StartedSync {

    private static final Logger LOG = LoggerFactory.getLogger(StartedSync.class);

    private static final Duration FIRST_WAIT = Duration.ofMillis(250);

    private final Runs runs;
    private final Lease lease;
    private final PollPause pollPause;
    private final Clock clock;
    private RetryPolicy retries = RetryPolicy.endless();
    private boolean checked;

    /** The last pause after a bad row. */
    private Duration waited = Duration.ZERO;

    private volatile String stoppedBy = "";

    /** At the last failure, or at the end of the last run. */
    private long commits;

    StartedSync(Runs runs, Lease lease, Duration pollInterval, boolean checked, Clock clock) {
        this.runs = runs;
        this.lease = lease;
        this.pollPause = new PollPause(PollPause.shorter(pollInterval, lease.renewalInterval()));
        this.checked = checked;
        this.clock = clock;
        this.commits = runs.progress().commits();
    }

    Lease lease() {
        return lease;
    }

    /** Whether it has ever shown as failed, so that its user may take it for stopped. Any thread may ask. */
    boolean hasStoppedAtABadRow() {
        return !stoppedBy.isEmpty();
    }

    boolean hasRecovered() {
        return hasStoppedAtABadRow() && runs.progress().status().phase() != SyncStatus.Phase.FAILED;
    }

    void takeOverFrom(StartedSync earlier) {
        stoppedBy = earlier.stoppedBy;
    }

    /** Throws what has stopped the sync. */
    Duration takeTurn(Workers.Job job) {
        Engine engine = runs.engine();
        Lsn before = runs.progress().shared();
        long began = clock.now();
        Duration pause = Duration.ZERO;
        try {
            if (!checked) {
                engine.check();
                checked = true;
            }
            boolean idle = false;
            if (runs.run(lease, () -> job.isOver() && engine.isBetweenCycles()).isPresent()) {
                idle = runs.progress().shared().equals(before);
                pause = pollPause.after(clock.since(began), idle);
                retries = RetryPolicy.endless();
                waited = Duration.ZERO;
                commits = runs.progress().commits();
            }
            // A busy sync keeps its prepared statements, unless another may want the connections.
            if (!job.isAlone() || (idle && pollPause.hasSlowedDown())) {
                engine.rest();
            }
        } catch (RuntimeException | Error e) {
            pause = e instanceof BadRow bad ? waitForCorrection(bad) : runs.pauseAfter(e, retries, commits);
            commits = runs.progress().commits();
        }
        return pause;
    }

    /** The sync has stopped, and says so, but looks again now and then. */
    private Duration waitForCorrection(BadRow bad) {
        runs.progress().requireOpen();

        if (waited.isZero() || !stoppedBy.equals(bad.getMessage())) {
            LOG.error("Sync {} has stopped: {}", runs.name(), bad.getMessage());
        }
        stoppedBy = String.valueOf(bad.getMessage());
        runs.storeStop(bad, true);
        runs.progress().stoppedUntilCorrected(bad);
        waited = waited.isZero() ? FIRST_WAIT : PollPause.shorter(waited.multipliedBy(2), RetryPolicy.LONGEST_PAUSE);
        return waited;
    }
}
