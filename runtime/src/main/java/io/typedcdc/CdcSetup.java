package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.internal.drift.Retirement;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.source.Installation;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prepares a source database, by running the same scripts that the build writes for a DBA. */
public final class CdcSetup {
    private static final Logger LOG = LoggerFactory.getLogger(CdcSetup.class);
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(60);

    private CdcSetup() {}

    /**
     * Enables CDC, creates the wrappers, and waits up to a minute for the capture job to reach each table. It can be
     * repeated, and never drops a capture instance. It needs db_owner, and sysadmin if CDC is off for the database.
     * It logs what a {@link DriftCheck} would say about the server.
     */
    public static void install(DataSource source, CdcTable<?, ?>... tables) {
        install(source, DEFAULT_WAIT, tables);
    }

    /** As {@link #install(DataSource, CdcTable...)}, waiting up to {@code captureWait}; not at all if it is zero. */
    public static void install(DataSource source, Duration captureWait, CdcTable<?, ?>... tables) {
        required(source, "source");
        required(captureWait, "captureWait");
        DriftReport report = Installation.run(source, allRequired(tables, "tables"), captureWait, done -> {});
        report.findings().forEach(finding -> LOG.warn("{}", finding));
        report.notes().forEach(note -> LOG.info("{}", note));
    }

    /**
     * Ends a migration: of each table that has both an old and a new capture instance, drops the old one. It refuses while
     * one of the consumers or a wrapper still needs it. Beside the listed consumers it counts the other syncs and
     * jobs in their targets that read these tables.
     *
     * @return the instances that were dropped
     */
    public static List<String> retire(
            DataSource source, List<? extends CdcConsumer> consumers, CdcTable<?, ?>... tables) {
        required(source, "source");
        allRequired(consumers, "consumers");
        allRequired(tables, "tables");
        try (Db db = Db.open(source, "source")) {
            return Retirement.run(
                    db, consumers, List.of(tables), rollingOver -> ListedConsumers.beside(consumers, db, rollingOver));
        }
    }
}
