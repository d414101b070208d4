package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.internal.engine.Clock;
import java.time.Duration;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How long a transaction may be silent. Nothing tells a slow statement from a dead server, so each try that ran out of time
 * gives the next one twice as long. Otherwise the swap at the end of a large reload could be begun again for ever.
 */
final class GrowingTimeout {
    private static final Logger LOG = LoggerFactory.getLogger(GrowingTimeout.class);

    private final String sync;
    private final Duration timeout;
    private final Clock clock;
    private volatile Duration allowed;

    GrowingTimeout(String sync, Duration timeout, Clock clock) {
        this.sync = sync;
        this.timeout = timeout;
        this.clock = clock;
        this.allowed = timeout;
    }

    <T> T with(Function<Duration, T> transaction) {
        long began = clock.now();

        try {
            T result = transaction.apply(allowed);
            allowed = timeout;
            return result;
        } catch (CdcException e) {
            if (e.isTransient() && clock.since(began).compareTo(allowed) >= 0) {

                allowed = allowed.multipliedBy(2);
                LOG.warn(
                        "A transaction of sync {} outlasted its timeout, so the next try has {} ms",
                        sync,
                        allowed.toMillis());
            }
            throw e;
        }
    }
}
