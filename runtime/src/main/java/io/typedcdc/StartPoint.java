package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.time.LocalDateTime;

/**
 * Where a sync begins when it has no checkpoint yet. Get one from a static method, and pass it to
 * {@link CdcSync.Builder#startFrom}. Only {@link #load()} copies the existing rows, so the others are for a target that
 * has them already or does not need them.
 */
public sealed interface StartPoint {
    /** Copies the tables, then follows their changes. This is the default. */
    static StartPoint load() {
        return new Load();
    }

    /** Skips everything that has been captured when the sync first runs, and follows the changes after that. */
    static StartPoint now() {
        return new Now();
    }

    /** Follows the commits after {@code processed}. */
    static StartPoint after(Lsn processed) {
        return new AfterLsn(processed);
    }

    /** Follows the commits after a time, which is the server's local time. */
    static StartPoint after(LocalDateTime time) {
        return new AfterTime(time);
    }

    /** Goes on from where an SSIS package or a {@link CdcControl} job has got to. */
    static StartPoint from(CdcControl control) {
        return new FromControl(control);
    }

    /** The start point that {@link #load()} returns. */
    record Load() implements StartPoint {}

    /** The start point that {@link #now()} returns. */
    record Now() implements StartPoint {}

    /**
     * The start point that {@link #after(Lsn)} returns.
     *
     * @param processed the last commit that is skipped
     */
    record AfterLsn(Lsn processed) implements StartPoint {
        /** Refuses null. */
        public AfterLsn {
            required(processed, "processed");
        }
    }

    /**
     * The start point that {@link #after(LocalDateTime)} returns.
     *
     * @param time the server's local time up to which commits are skipped
     */
    record AfterTime(LocalDateTime time) implements StartPoint {
        /** Refuses null. */
        public AfterTime {
            required(time, "time");
        }
    }

    /**
     * The start point that {@link #from} returns.
     *
     * @param control the job whose stored state tells where to begin
     */
    record FromControl(CdcControl control) implements StartPoint {
        /** Refuses null. */
        public FromControl {
            required(control, "control");
        }
    }
}
