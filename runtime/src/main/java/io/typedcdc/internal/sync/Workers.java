package io.typedcdc.internal.sync;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.engine.Turns;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives started syncs turns on a few threads. A sync has a thread, connections and pages only during a turn, so the number of
 * places bounds all three. Those whose last turn was long queue apart, so that they cannot crowd the others out.
 */
public final class Workers {
    /** For syncs in no group. It has no limits: a turn that takes long gives up its place, and goes on. */
    public static final Workers SHARED = new Workers(8, false);

    /** A longer turn ends if others wait. */
    private static final long SLICE = TimeUnit.SECONDS.toNanos(1);

    /** Only as many turns as there are places may give theirs up sooner than this. */
    private static final long SILENT = 10 * SLICE;

    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(50);
    private static final Duration THREAD_LIFE = Duration.ofSeconds(5);

    /** What takes turns. */
    interface Work {
        /** Gives the pause before the next turn; empty if there is to be none. */
        Optional<Duration> takeTurn();
    }

    private final int places;
    private final boolean limited;

    /** After this long, a turn that waits for a database and has no pages gives up its place. */
    private final long stuck;

    private final Set<Job> jobs = new LinkedHashSet<>();
    private final Queue<Job> quick = byDueTime();
    private final Queue<Job> slow = byDueTime();
    private final List<Job> running = new ArrayList<>();
    private final BlockingQueue<Job> handedOut = new LinkedBlockingQueue<>();
    private int threads;
    private long longTurnEnded = System.nanoTime() - SLICE;
    private boolean closed;

    /** It also keeps the JVM alive. */
    private @Nullable Thread timer;

    public Workers(int places) {
        this(places, true);
    }

    private Workers(int places, boolean limited) {
        this.places = places;
        this.limited = limited;
        // Linking the call takes memory, which there is none of when it is needed.
        waitForMemory(0);
        this.stuck = limited ? 2 * SLICE : 4 * TICK;
    }

    private static Queue<Job> byDueTime() {
        return new PriorityQueue<>((a, b) -> Long.signum(a.due - b.due));
    }

    /** Refuses further syncs, and gives those that it has. */
    synchronized List<Work> close() {
        closed = true;
        return jobs.stream().map(job -> job.work).toList();
    }

    /** Begins the turns that are due and have a place, and tells long ones whether others wait. */
    private void dispatch() {
        long now = System.nanoTime();
        long usable = usablePlaces(now);
        while (count(job -> job.hasPlace(now)) < usable) {
            boolean slowMay = slowMayBegin(usable, now);
            if (!slowMay && !isDue(quick, now)) {
                break;
            }
            Queue<Job> from = slowMay && !isDue(quick, slow.element().due) ? slow : quick;
            begin(from.element());
            from.remove();
        }
        supplyThreads();
        if (limited && (isDue(quick, now - TICK) || isDue(slow, now - TICK))) {
            running.forEach(job -> job.over |= job.working && now - job.began > SLICE);
        }
    }

    /** Where a pool or a server is only busy, each further thread would make the others look stuck too. */
    private long usablePlaces(long now) {
        long gaveUpLately = limited ? count(job -> !job.hasPlace(now) && now - job.began < SILENT) : 0;
        return places - Math.max(0, gaveUpLately - places);
    }

    /** Slow ones begin in half of the places at most, and in the last only if the quick ones have had it for a while. */
    private boolean slowMayBegin(long usable, long now) {
        long forSlow = now - longTurnEnded > SLICE ? usable : usable - 1;
        return isDue(slow, now)
                && count(job -> job.wasLong && now - job.began < stuck) < places / 2
                && count(job -> job.hasPlace(now) && (job.wasLong || now - job.began > SLICE)) < forSlow;
    }

    private static boolean isDue(Queue<Job> queue, long time) {
        return !queue.isEmpty() && queue.element().due - time <= 0;
    }

    private long count(Predicate<Job> which) {
        return running.stream().filter(which).count();
    }

    private void begin(Job job) {
        job.began = System.nanoTime();
        job.woken = false;
        job.working = false;
        job.over = false;
        job.refused = false;
        job.urgent = false;
        job.handed = false;
        running.add(job);
    }

    /** If the JVM cannot make a thread now, the next call makes it. */
    private void supplyThreads() {
        for (Job job : running) {
            if (!job.handed && job.nextThread != null) {
                job.nextThread.start();
            } else if (!job.handed) {
                handedOut.add(job);
            }
            job.handed = true;
        }
        for (; limited && threads < running.size(); threads++) {
            thread("worker", this::work, true).start();
        }
    }

    /** The application may fill the heap for a moment. All syncs depend on these threads, so that must end none of them. */
    private static void waitForMemory(long nanos) {
        LockSupport.parkNanos(nanos);
    }

    /** It serves many syncs, so it takes no thread-local values from the one that happens to need it. */
    private static Thread thread(String name, Runnable work, boolean daemon) {
        Thread thread = new Thread(null, work, "typed-cdc " + name, 0, false);
        thread.setDaemon(daemon);
        thread.setContextClassLoader(Workers.class.getClassLoader());
        return thread;
    }

    private void work() {
        while (true) {
            try {
                Job job = handedOut.poll(THREAD_LIFE.toMillis(), TimeUnit.MILLISECONDS);
                if (job != null) {
                    job.run();
                }
                if (mayEnd(job == null ? 0 : places)) {
                    return;
                }
            } catch (InterruptedException e) {
                // It was meant for a turn that has ended.
            } catch (OutOfMemoryError e) {
                waitForMemory(TICK);
            }
        }
    }

    private synchronized boolean mayEnd(int kept) {
        boolean spare = threads > Math.max(kept, running.size());
        threads -= spare ? 1 : 0;
        return spare;
    }

    /** As with a thread of its own, a sync keeps the JVM alive unless a daemon started it. */
    private void renewTimer() {
        boolean daemon = jobs.stream().allMatch(job -> job.daemon);
        if (jobs.isEmpty()) {
            timer = null;
        } else if (timer == null || timer.isDaemon() != daemon) {
            Thread next = thread("timer", this::keepTime, daemon);
            next.start();
            timer = next;
        }
        notifyAll();
    }

    private void keepTime() {
        while (true) {
            try {
                synchronized (this) {
                    if (!Thread.currentThread().equals(timer)) {
                        return;
                    }
                    dispatch();
                    long now = System.nanoTime();
                    TimeUnit.NANOSECONDS.timedWait(this, Math.min(untilDue(quick, now), untilDue(slow, now)));
                }
            } catch (InterruptedException e) {
                // Only closing its syncs ends it.
            } catch (OutOfMemoryError e) {
                waitForMemory(TICK);
            }
        }
    }

    /** One that is overdue waits for a place, which the mere passing of time can free. */
    private static long untilDue(Queue<Job> queue, long now) {
        return queue.isEmpty() ? Long.MAX_VALUE : isDue(queue, now) ? TICK : queue.element().due - now;
    }

    /** One started sync. The lock of its {@link Workers} guards it. */
    final class Job implements Turns {
        private final String name;
        private final String threadName;
        private final Work work;
        private final boolean daemon = Thread.currentThread().isDaemon();
        private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
        private long due;
        private long began;

        /** A new one may have tables to load. */
        private boolean wasLong = limited;

        private boolean handed;
        private boolean woken;
        private boolean urgent;
        private boolean working;
        private volatile boolean over;
        private volatile boolean refused;
        private volatile @Nullable Thread thread;

        /**
         * Outside a group, the thread of its next turn. Each turn makes the next one's, so all inherit from the caller of start() what a
         * thread of its own would, such as the thread-local values that route a data source.
         */
        private @Nullable Thread nextThread;

        Job(String name, Work work) {
            this.name = name;
            this.threadName = "typed-cdc " + name;
            this.work = work;
        }

        void start() {
            synchronized (Workers.this) {
                if (closed) {
                    throw new CdcException(
                            Code.CANCELLED, "The group of sync " + name + " is closed. Build the sync with a new one.");
                }
                jobs.add(this);
                renewTimer();
                queue(Duration.ZERO);
            }
        }

        /**
         * Ends its pause, or leaves out the next one.
         *
         * @param atOnce whether not even to wait for a place
         */
        void wake(boolean atOnce) {
            synchronized (Workers.this) {
                woken = true;
                urgent |= atOnce;
                if (quick.remove(this) || slow.remove(this)) {
                    queue(Duration.ofNanos(Math.min(0, due - System.nanoTime())));
                }
            }
        }

        /** Tells whether it was in a turn. */
        boolean interrupt() {
            synchronized (Workers.this) {
                Optional.ofNullable(thread).ifPresent(Thread::interrupt);
                return thread != null;
            }
        }

        boolean isCurrentThread() {
            return Thread.currentThread().equals(thread);
        }

        /** Whether no other sync could want what it keeps. */
        boolean isAlone() {
            synchronized (Workers.this) {
                return !limited && jobs.size() == 1;
            }
        }

        @Override
        public boolean areLimited() {
            return limited;
        }

        @Override
        public boolean mayWork() {
            synchronized (Workers.this) {
                working = limited && (working || count(job -> job.working) < places);
                refused = limited && !working;
                return !refused;
            }
        }

        @Override
        public boolean isOver() {
            return over || refused;
        }

        private boolean hasPlace(long now) {
            return working || now - began < stuck;
        }

        private void queue(Duration pause) {
            if (!limited && (nextThread == null || nextThread.getState() != Thread.State.NEW)) {
                nextThread = new Thread(this::run, threadName);
            }
            due = System.nanoTime() + pause.toNanos();
            if (urgent) {
                begin(this);
            } else {
                (wasLong ? slow : quick).add(this);
            }
            Workers.this.notifyAll();
        }

        private void run() {
            Thread current = Thread.currentThread();
            String idleName = current.getName();
            current.setName(threadName);
            current.setContextClassLoader(loader);
            thread = current;
            Optional<Duration> pause = Optional.empty();
            try {
                pause = work.takeTurn();
            } catch (RuntimeException | Error e) {
                current.getUncaughtExceptionHandler().uncaughtException(current, e);
            } finally {
                for (boolean ended = false; !ended; ) {
                    try {
                        end(pause);
                        ended = true;
                    } catch (OutOfMemoryError e) {
                        waitForMemory(TICK);
                    }
                }
                current.setName(idleName);
                current.setContextClassLoader(Workers.class.getClassLoader());
            }
        }

        private void end(Optional<Duration> pause) {
            synchronized (Workers.this) {
                thread = null;
                Thread.interrupted();
                running.remove(this);
                wasLong = limited && System.nanoTime() - began > SLICE;
                longTurnEnded = wasLong ? System.nanoTime() : longTurnEnded;
                if (pause.isPresent()) {
                    queue(woken ? Duration.ZERO : pause.get());
                } else {
                    jobs.remove(this);
                    renewTimer();
                }
            }
        }
    }
}
