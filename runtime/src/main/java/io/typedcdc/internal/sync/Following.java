package io.typedcdc.internal.sync;

import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Engine;
import io.typedcdc.internal.engine.Lease;
import java.time.Duration;

/** What a started sync does in one turn, and how long it then pauses. It has no thread and never sleeps. */
final class Following {

    private final Runs runs;
    private final Lease lease;
    private final Pace pace;
    private final Clock clock;
    private RetryPolicy retries = RetryPolicy.endless();
    private boolean checked;

    /** At the last failure, or at the end of the last run. */
    private long commits;

    Following(Runs runs, Lease lease, Duration pollInterval, boolean checked, Clock clock) {
        this.runs = runs;
        this.lease = lease;
        this.pace = new Pace(Pace.shorter(pollInterval, lease.renewalInterval()));
        this.checked = checked;
        this.clock = clock;
        this.commits = runs.progress().commits();
    }

    Lease lease() {
        return lease;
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
                pause = pace.after(clock.since(began), idle);
                retries = RetryPolicy.endless();
                commits = runs.progress().commits();
            }
            // A busy sync keeps its prepared statements, unless another may want the connections.
            if (!job.isAlone() || (idle && pace.hasSlowedDown())) {
                engine.rest();
            }
        } catch (RuntimeException | Error e) {
            pause = runs.pauseAfter(e, retries, commits);
            commits = runs.progress().commits();
        }
        return pause;
    }
}
