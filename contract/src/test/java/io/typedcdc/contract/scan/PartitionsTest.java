package io.typedcdc.contract.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSync;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.TestDatabase;
import io.typedcdc.contract.sync.Tap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table is partitioned by {@code c}, which runs from 0 to 4. */
class PartitionsTest extends ScanCase {
    private void create(String side, String boundaries, String key) {
        source.assume(Capability.PARTITIONS);
        source.execute(
                "CREATE PARTITION FUNCTION [by c] (int) AS RANGE " + side + " FOR VALUES (" + boundaries + ")\nGO\n"
                        + "CREATE PARTITION SCHEME places AS PARTITION [by c] ALL TO ([PRIMARY])\nGO\n"
                        + CELLS + "PRIMARY KEY (" + key + ")) ON places (c)");
        fillAndInstall();
    }

    private void repartition(String how) {
        source.execute(
                "ALTER PARTITION SCHEME places NEXT USED [PRIMARY]\nGO\nALTER PARTITION FUNCTION [by c]() " + how);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RIGHT | 2, 4          | a, b, c
            LEFT  | 1, 3          | a, b, c
            RIGHT | 0, 2, 4, 9    | a DESC, b, c
            LEFT  | -5, 1, 3, 4   | c DESC, a, b
            """)
    void aLoadTakesOnePartitionAfterAnother(String side, String boundaries, String key) {
        create(side, boundaries, key);

        loadUpTo(30, 7);
        List<CellCdc.Key> rest = loadRest(7, rows -> {});

        assertThat(rest).hasSize(100 - 28).doesNotHaveDuplicates();
        assertThat(rest).map(cell -> cell.c() / 2).isSorted();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RIGHT | 2, 4 | SPLIT RANGE (1)
            RIGHT | 2, 4 | SPLIT RANGE (3)
            RIGHT | 2, 4 | MERGE RANGE (2)
            RIGHT | 2, 4 | MERGE RANGE (4)
            LEFT  | 1, 3 | SPLIT RANGE (2)
            LEFT  | 1, 3 | MERGE RANGE (1)
            LEFT  | 1, 3 | MERGE RANGE (3)
            """)
    void partitionsMayChangeWhileALoadIsStopped(String side, String boundaries, String how) {
        create(side, boundaries, "a, b, c");

        loadUpTo(50, 7);
        repartition(how);

        assertThat(loadRest(7, rows -> {})).hasSize(100 - 49).doesNotHaveDuplicates();
    }

    @Test
    void aSplitThatIsMergedAgainAroundOneQueryIsNoticed() {
        create("RIGHT", "2, 4", "a, b, c");
        AtomicInteger calls = new AtomicInteger();
        DataSource upset = Tap.of(source.dataSource(), call -> {
            if (call.method().equals("execute")
                    && call.sql().contains("[pad]")
                    && call.sql().contains("$PARTITION")) {
                switch (calls.incrementAndGet()) {
                    case 1 -> repartition("SPLIT RANGE (1)");
                    case 2 -> repartition("MERGE RANGE (1)");
                    default -> {}
                }
            }
        });

        try (CdcSync sync = sync(7).source(upset).build()) {
            assertThat(sync.runOnce().rowsLoaded()).isEqualTo(100);
        }
        assertThat(calls).hasValueGreaterThan(2);
    }

    @Test
    void everyQueryNamesOnePartition() {
        create("RIGHT", "2, 4", "a, b, c");
        List<String> queries = new CopyOnWriteArrayList<>();

        try (CdcSync sync = sync(7).source(Tap.of(source.dataSource(), call -> queries.add(call.sql())))
                .build()) {
            assertThat(sync.runOnce().rowsLoaded()).isEqualTo(100);
        }

        assertThat(queries)
                .filteredOn(sql -> sql.contains("FROM [dbo].[cells] t"))
                .isNotEmpty()
                .allMatch(sql -> sql.contains("WHERE $PARTITION.[by c](t.[c]) = ?"));
    }

    @ParameterizedTest
    @CsvSource({"LEFT", "RIGHT"})
    void aBoundaryMayBeNull(String side) {
        Assumptions.assumeFalse(TestDatabase.areEmbedded(), "The embedded engine takes no such boundary");
        create(side, "NULL, 2", "a, b, c");

        assertThat(loadRest(7, rows -> {})).hasSize(100).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"SPLIT RANGE (1)", "SPLIT RANGE (3)", "MERGE RANGE (2)", "MERGE RANGE (4)"})
    void partitionsMayChangeUnderALoad(String how) {
        create("RIGHT", "2, 4", "a, b, c");

        List<CellCdc.Key> keys = loadRest(7, rows -> {
            if (rows == 45) {
                repartition(how);
            }
        });

        assertThat(keys).hasSize(100).doesNotHaveDuplicates();
    }
}
