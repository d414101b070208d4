package io.typedcdc.benchmarks;

import java.util.Arrays;

/** What the {@code bench.*} properties choose. */
final class Selection {
    private Selection() {}

    static boolean anyRatio(String... names) {
        return Arrays.stream(names).anyMatch(name -> name.matches(System.getProperty("bench.ratios", ".*")));
    }

    static boolean contender(String name) {
        return name.matches(System.getProperty("bench.contenders", ".*"));
    }

    static int runs() {
        return Integer.getInteger("bench.runs", 3);
    }
}
