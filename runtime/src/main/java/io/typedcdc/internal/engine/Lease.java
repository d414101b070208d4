package io.typedcdc.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * Decides which instance works. It only saves wasted effort: the checkpoint's revision is what keeps two instances from
 * both committing. Each instance times silence by its own clock, so clocks need not agree.
 */
public final class Lease {
    /** For a single run, which neither waits for a lease nor takes it. It clears that of an instance that has died. */
    public static final Lease NONE = new Lease("", Duration.ZERO, () -> 0);

    private static final int RENEWALS_PER_TERM = 4;
    private static final String UNTIL = "@";

    /** For clocks that differ, and for a turn that comes late. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final String owner;
    private final Duration term;
    private final Clock clock;
    private long renewals;
    private long renewedAt;
    private String lastSeen = "";
    private long lastSeenSince;

    private Lease(String owner, Duration term, Clock clock) {
        this.owner = owner;
        this.term = term;
        this.clock = clock;
    }

    public static Lease forNewInstance(Duration term, Clock clock) {
        return new Lease(UUID.randomUUID() + "/", term, clock);
    }

    /** When a stored lease runs out by its holder's clock, for operators. Empty if it is nobody's, or does not say. */
    public static Optional<Instant> endOf(String stored) {
        String seconds = stored.substring(stored.indexOf(UNTIL) + 1);
        return seconds.matches("[0-9]{1,16}")
                ? Optional.of(Instant.ofEpochSecond(Long.parseLong(seconds)))
                : Optional.empty();
    }

    /** Whether its holder has been silent for well over its term. */
    public static boolean hasRunOut(String stored) {
        return endOf(stored)
                .filter(end -> end.plus(GRACE).isBefore(Instant.now()))
                .isPresent();
    }

    /** The first release's leases have no end, and it cannot go on from a commit of this one. */
    private static boolean isAbandoned(String stored) {
        return hasRunOut(stored) || (!stored.isEmpty() && endOf(stored).isEmpty());
    }

    /** The longest that the holder may go without a look at the checkpoint. */
    public Duration renewalInterval() {
        return term.dividedBy(RENEWALS_PER_TERM);
    }

    boolean isHeldIn(String stored) {
        return !owner.isEmpty() && stored.startsWith(owner);
    }

    boolean isAvailable(String stored) {
        if (owner.isEmpty() || stored.isEmpty() || isHeldIn(stored)) {
            return true;
        }
        if (!stored.equals(lastSeen)) {
            lastSeen = stored;
            lastSeenSince = clock.now();
        }
        return clock.since(lastSeenSince).compareTo(term) > 0;
    }

    boolean isDue(String stored) {
        return owner.isEmpty()
                ? isAbandoned(stored)
                : !isHeldIn(stored) || clock.since(renewedAt).compareTo(renewalInterval()) > 0;
    }

    /** What to store in place of {@code stored}. */
    String renew(String stored) {
        if (owner.isEmpty()) {
            return isAbandoned(stored) ? "" : stored;
        }
        renewedAt = clock.now();
        return owner + renewals++ + UNTIL + Instant.now().plus(term).getEpochSecond();
    }
}
