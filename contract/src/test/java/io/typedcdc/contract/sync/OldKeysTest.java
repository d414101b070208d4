package io.typedcdc.contract.sync;

import static io.typedcdc.contract.engine.Rows.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcSync;
import io.typedcdc.CdcTable;
import io.typedcdc.StartPoint;
import io.typedcdc.contract.life.Entry;
import java.math.BigInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A replica is sent an update's old row only if the mask flags the key. */
class OldKeysTest extends SyncCase {
    private static final CdcTable<Entry, Integer> WIDE = Entry.entity("Wide", "wide", "dbo_wide");

    /** With trace flag 8207 a change of key is an update. Here it is made one by hand. */
    @ParameterizedTest
    @CsvSource({"0, 0", "9, 0", "60, 0", "0, 70", "70, 0"})
    void aChangeOfKeyThatIsRecordedAsAnUpdateMovesTheRow(int columnsBefore, int columnsAfter) {
        source.execute("CREATE TABLE wide (" + columns("a", columnsBefore) + "id int PRIMARY KEY, "
                + columns("b", columnsAfter) + "parent int NULL, stmt int NULL)\nGO\nEXEC sys.sp_cdc_enable_db\nGO\n"
                + "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'wide', @role_name = NULL");
        source.heartbeat();
        CdcSync.Builder sync = sync().startFrom(StartPoint.now()).replicate(WIDE);
        run(sync);
        source.execute("INSERT INTO wide (id, stmt) VALUES (1, 0), (2, 0)");
        run(sync);
        source.execute("UPDATE wide SET stmt = 1");
        source.awaitCapture();
        int maskBytes = (columnsBefore + columnsAfter + 3 + 7) / 8;
        String mask = ("0x%0" + 2 * maskBytes + "X").formatted(BigInteger.ONE.shiftLeft(columnsBefore));
        source.execute("UPDATE cdc.dbo_wide_CT SET [__$update_mask] = " + mask + " WHERE id = 1 AND [__$operation] > 2;"
                + " UPDATE cdc.dbo_wide_CT SET id = 3 WHERE id = 1 AND [__$operation] = 4;"
                // If this old row were read, it would delete the row that has just moved.
                + " UPDATE cdc.dbo_wide_CT SET id = 3 WHERE id = 2 AND [__$operation] = 3;");

        run(sync);

        assertThat(target.query("SELECT id, stmt FROM wide ORDER BY id")).containsExactly(row(2, 1), row(3, 1));
    }

    private static String columns(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> prefix + i + " int NULL, ")
                .collect(joining());
    }
}
