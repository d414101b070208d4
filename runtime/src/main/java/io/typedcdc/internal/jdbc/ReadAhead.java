package io.typedcdc.internal.jdbc;

import io.typedcdc.internal.Threads;
import io.typedcdc.internal.Waiting;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads the next page from a connection while the caller works on this one. Its thread exists only during a read of
 * several pages, and is never interrupted, which some drivers take badly.
 */
final class ReadAhead {
    private static final Duration THREAD_LIFE = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

    private final Object connection = new Object();
    private final ThreadPoolExecutor reader = new ThreadPoolExecutor(
            0,
            1,
            THREAD_LIFE.toMillis(),
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(),
            work -> Threads.daemon("reader", work));

    private volatile Future<?> latest = CompletableFuture.completedFuture(true);

    <P> Iterator<P> over(Iterator<P> pages) {
        return new Iterator<>() {
            private @Nullable Future<P> ahead;

            @Override
            public boolean hasNext() {
                return ahead != null || pages.hasNext();
            }

            @Override
            public P next() {
                P page = ahead == null ? read(pages) : Waiting.forResult(ahead);
                ahead = pages.hasNext() ? submit(() -> read(pages)) : null;
                return page;
            }
        };
    }

    <P> Future<P> submit(Callable<P> read) {
        Future<P> result = reader.submit(read);
        latest = result;
        return result;
    }

    /** Waits for the reads that have been begun. A read that fails fails whoever asks for its result, if anybody does. */
    void finish() {
        if (!latest.isDone()) {
            Waiting.forResult(submit(() -> true));
        }
    }

    /** Starts no more reads, and tells whether the connection came free within a moment. */
    boolean stop() {
        reader.getQueue().clear();
        reader.shutdown();
        boolean interrupted = Thread.interrupted();
        try {
            return reader.awaitTermination(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private <P> P read(Iterator<P> pages) {
        synchronized (connection) {
            return pages.next();
        }
    }
}
