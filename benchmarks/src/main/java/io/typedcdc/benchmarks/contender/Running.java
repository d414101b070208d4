package io.typedcdc.benchmarks.contender;

/** A contender that goes on until it is closed. */
public record Running(Arrivals arrivals, Runnable stop) implements AutoCloseable {
    @Override
    public void close() {
        stop.run();
    }
}
