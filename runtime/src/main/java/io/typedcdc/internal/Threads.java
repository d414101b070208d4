package io.typedcdc.internal;

/** Makes the threads that help a sync. None keeps the JVM from ending. */
public final class Threads {
    private Threads() {}

    public static Thread daemon(String job, Runnable work) {
        Thread thread = new Thread(work, "typed-cdc " + job);
        thread.setDaemon(true);
        return thread;
    }
}
