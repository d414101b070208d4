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

/**
 * Enables CDC in a source database, by running the same scripts that the build writes for a DBA. Use it where the
 * application has the rights for that, as in development and tests.
 *
 * <pre>{@code
 * CdcSetup.install(source, CustomerCdc.TABLE, OrderCdc.TABLE);
 * }</pre>
 */
public final class CdcSetup {
    private static final Logger LOG = LoggerFactory.getLogger(CdcSetup.class);
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(60);

    private CdcSetup() {}

    /**
     * Enables CDC for the database and the tables, creates the {@linkplain CdcWrappers wrappers}, and waits up to a minute
     * for the capture job to reach each table. You can call it repeatedly, and it never drops a capture instance. It
     * logs what a {@link DriftCheck} would say about the server.
     *
     * <p>The login must be in {@code db_owner}, and in {@code sysadmin} if CDC is still off for the database.
     */
    public static void install(DataSource source, CdcTable<?, ?>... tables) {
        install(source, DEFAULT_WAIT, tables);
    }

    /**
     * Does the same as {@link #install(DataSource, CdcTable...)}, but waits up to {@code captureWait}, or not at all if
     * that is zero.
     */
    public static void install(DataSource source, Duration captureWait, CdcTable<?, ?>... tables) {
        required(source, "source");
        required(captureWait, "captureWait");
        DriftReport report = Installation.run(source, allRequired(tables, "tables"), captureWait, done -> {});
        report.findings().forEach(finding -> LOG.warn("{}", finding));
        report.notes().forEach(note -> LOG.info("{}", note));
    }

    /**
     * Ends a <em>rollover</em>, in which a table has got a second capture instance for its changed columns, by dropping
     * the old instance. It refuses while a consumer or a wrapper still needs that instance. Besides the listed
     * consumers, it counts the other syncs and jobs in their targets that read these tables.
     *
     * @return the names of the capture instances that were dropped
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
