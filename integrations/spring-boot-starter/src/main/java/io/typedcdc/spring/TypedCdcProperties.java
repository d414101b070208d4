package io.typedcdc.spring;

import io.typedcdc.CdcNaming;
import io.typedcdc.CdcSync;
import io.typedcdc.StartPoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code typed-cdc.*} properties.
 *
 * @param enabled Whether syncs run in this application.
 * @param install Whether to enable CDC and create the wrappers at start-up. Needs db_owner on the source.
 * @param source The SQL Server database to read. Not needed if there is a DataSource bean named cdcSource.
 * @param atOnce How many of the syncs that have a list of sources may work at one time.
 * @param syncs Settings by the name of the sync.
 */
@ConfigurationProperties(TypedCdcProperties.PREFIX)
public record TypedCdcProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("false") boolean install,
        @DefaultValue Source source,
        @DefaultValue("4") int atOnce,
        @DefaultValue Map<String, Sync> syncs) {
    static final String PREFIX = "typed-cdc";

    /**
     * The source database.
     *
     * @param url JDBC URL of the source.
     * @param username Login for the source.
     * @param password Password for the source.
     * @param database Database to switch to, on the server that the URL leads to.
     */
    public record Source(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password,
            @Nullable String database) {
        @Override
        public String toString() {
            return "Source[username=" + username + "]";
        }
    }

    /**
     * One sync. What is not set keeps the default of {@code CdcSync.Builder}.
     *
     * @param createMissingTables Whether to create target tables that do not exist.
     * @param alterCreatedTables Whether to widen and add columns in the target tables that the sync has created.
     * @param truncateTimes Whether to accept the precision of the target's time columns, and UTC for an offset.
     * @param targetNaming How the names of schemas, tables and columns are converted for the target.
     * @param mode The mode of the replicas for which replicas.*.mode names none.
     * @param metadataColumns Whether each replica gets the LSN, commit time and time of syncing of each row's last change.
     * @param hashSecret The secret for the columns that are hashed, of at least 16 bytes.
     * @param replicas Settings by the name of a replicated source table.
     * @param setAsideRejected Whether to put a change that a replica or a handler does not take into typed_cdc_rejected, and go on.
     * @param rejectedLimit How many changes may be set aside before the sync stops.
     * @param startFrom Where the first run begins.
     * @param windowSize Changes, or loaded rows, per target transaction.
     * @param loadConnections Connections to the source that a load may read through.
     * @param pollInterval How often an idle source is polled.
     * @param timeout How long a database may stay silent before the work is tried again.
     * @param takeoverAfter How long an instance may give no sign of life before another takes over.
     * @param sourceRetention Retention of the source's cleanup job.
     * @param target Whether the application's DataSource is the target. If not, the definition must call checkpointIn.
     * @param sources Sources by name, each of which gets a sync of its own. What one does not set is that of typed-cdc.source.
     */
    public record Sync(
            @DefaultValue("false") boolean createMissingTables,
            @DefaultValue("false") boolean alterCreatedTables,
            @DefaultValue("false") boolean truncateTimes,
            @Nullable CdcNaming targetNaming,
            @DefaultValue("mirror") Mode mode,
            @DefaultValue("false") boolean metadataColumns,
            @Nullable Secret hashSecret,
            @DefaultValue Map<String, Table> replicas,
            @DefaultValue("false") boolean setAsideRejected,
            @Nullable Integer rejectedLimit,
            @DefaultValue("load") Start startFrom,
            @Nullable Integer windowSize,
            @Nullable Integer loadConnections,
            @Nullable Duration pollInterval,
            @Nullable Duration timeout,
            @Nullable Duration takeoverAfter,
            @Nullable Duration sourceRetention,
            @DefaultValue("true") boolean target,
            @DefaultValue Map<String, Source> sources) {

        void applyTo(CdcSync.Builder builder) {
            if (createMissingTables) {
                builder.createMissingTables();
            }
            if (alterCreatedTables) {
                builder.alterCreatedTables();
            }
            if (truncateTimes) {
                builder.truncateTimes();
            }
            Optional.ofNullable(targetNaming).ifPresent(builder::targetNaming);
            if (setAsideRejected) {
                Optional.ofNullable(rejectedLimit)
                        .ifPresentOrElse(builder::setAsideRejected, builder::setAsideRejected);
            }
            builder.startFrom(startFrom == Start.NOW ? StartPoint.now() : StartPoint.load());
            Optional.ofNullable(windowSize).ifPresent(builder::windowSize);
            Optional.ofNullable(loadConnections).ifPresent(builder::loadConnections);
            Optional.ofNullable(pollInterval).ifPresent(builder::pollInterval);
            Optional.ofNullable(timeout).ifPresent(builder::timeout);
            Optional.ofNullable(takeoverAfter).ifPresent(builder::takeoverAfter);
            Optional.ofNullable(sourceRetention).ifPresent(builder::sourceRetention);
        }
    }

    /**
     * The replicas of one source table.
     *
     * @param mode What the target table keeps.
     * @param into Name of the target table.
     * @param leaveOut Columns that are not written.
     * @param hash Columns whose keyed hash is written in place of their values.
     */
    public record Table(
            @Nullable Mode mode,
            @Nullable String into,
            @DefaultValue List<String> leaveOut,
            @DefaultValue List<String> hash) {}

    /**
     * A text that is not printed.
     *
     * @param value The text.
     */
    public record Secret(String value) {
        @Override
        public String toString() {
            return "(hidden)";
        }
    }

    /** What a replica keeps. */
    public enum Mode {
        /** The rows that the source has now, unless the code names a mode. */
        MIRROR,
        /** Deleted rows too. */
        SOFT_DELETE,
        /** Every version of a row. */
        KEEP_HISTORY,
        /** Every change. */
        CHANGE_LOG
    }

    /** Where a sync's first run begins. */
    public enum Start {
        /** With a copy of the tables. */
        LOAD,
        /** After everything captured so far. */
        NOW
    }
}
