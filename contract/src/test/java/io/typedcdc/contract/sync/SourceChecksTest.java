package io.typedcdc.contract.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.contract.engine.Capability;
import io.typedcdc.contract.engine.Pretend;
import io.typedcdc.contract.life.Entry;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Source;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a running sync notices on its source without describing the tables again. */
class SourceChecksTest extends SyncCase {
    private static final CdcTable<Entry, Integer> ENTRIES = Entry.entity("Entries", "entries", "dbo_entries");

    @BeforeEach
    void enable() {
        source.execute("""
                CREATE TABLE entries (id int NOT NULL, parent int NULL, stmt int NULL)
                CREATE UNIQUE INDEX entries_id ON entries (id)
                GO
                EXEC sys.sp_cdc_enable_db
                GO
                EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'entries', @role_name = NULL
                GO
                INSERT INTO entries VALUES (1, 1, 1)
                """);
        source.heartbeat();
    }

    @Test
    void aPollTakesTheFloorsOfACleanupAndGoesOn() {
        try (Source watched = open(source.dataSource())) {
            List<CapturedTable<?, ?>> tables = List.copyOf(watched.describe().values());
            Lsn before = tables.get(0).floor().orElseThrow();
            source.purgeThrough("dbo_entries");

            assertThat(watched.poll(tables, before, true)).isPresent();

            assertThat(tables.get(0).floor().orElseThrow())
                    .isGreaterThan(before)
                    .hasToString((String) source.scalar("SELECT sys.fn_cdc_get_min_lsn(N'dbo_entries')"));
            assertThat(tables.get(0).captureFor(before)).isEmpty();
        }
    }

    @Test
    void aKeyThatHasLostItsUniqueIndexIsNoticed() {
        try (Source watched = open(source.dataSource())) {
            List<CapturedTable<?, ?>> tables = List.copyOf(watched.describe().values());
            assertThat(watched.isOutdated(tables)).isFalse();

            source.execute("DROP INDEX entries_id ON entries");

            assertThat(watched.isOutdated(tables)).isTrue();
        }
    }

    @Test
    void aLoginThatMayNoLongerReadAnInstanceIsNoticed() {
        assertNoticed("fn_cdc_get_min_lsn(t.capture_instance)", "fn_cdc_get_min_lsn(N'none')");
    }

    @Test
    void aLoginThatWouldNowReadMasksIsNoticed() {
        source.assume(Capability.DATA_MASKING);
        source.execute("ALTER TABLE entries ALTER COLUMN stmt ADD MASKED WITH (FUNCTION = 'default()')");

        assertNoticed("HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK')", "0");
    }

    private void assertNoticed(String right, String withoutIt) {
        try (Source before = open(source.dataSource());
                Source after = open(Pretend.that(source.dataSource(), right, withoutIt))) {
            List<CapturedTable<?, ?>> tables = List.copyOf(before.describe().values());

            assertThat(before.isOutdated(tables)).isFalse();
            assertThat(after.isOutdated(tables)).isTrue();
        }
    }

    private static Source open(DataSource dataSource) {
        return new Source(dataSource, List.of(ENTRIES), Duration.ofMinutes(1));
    }
}
