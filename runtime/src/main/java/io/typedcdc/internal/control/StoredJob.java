package io.typedcdc.internal.control;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.JobDetails;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.TableIdentity;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * All that is stored of a batch job.
 *
 * @param text its state as SSIS writes it
 * @param failure why an operation has failed since the state was written
 */
public record StoredJob(String name, TableName stateTable, String text, JobDetails details, Optional<String> failure) {

    /** The jobs that have begun. It finds only the state tables that are called {@code cdc_states}. */
    public static List<StoredJob> allIn(Target target) {
        return StateTable.ofAllJobs(target).stream().map(StateTable::stored).toList();
    }

    public ControlState state() {
        return ControlState.parse(text);
    }

    /** The tables that it read when it last ran; none if only SSIS or the first release has run it. */
    public List<TableName> tables() {
        return details.tables().values().stream()
                .map(TableIdentity::name)
                .distinct()
                .sorted(Comparator.comparing(TableName::quoted))
                .toList();
    }

    /** Fails unless the source is the one that the job has read, and has every change after {@code processed}. */
    void requireChangesAfter(Lsn processed, Gaps gaps, String remedy) {
        requireSameSource(gaps, remedy);
        gaps.requireChangesAfter(processed, state().updated(), remedy);
    }

    /** Fails after a restore, and if a table is another or has had its values converted. */
    void requireSameSource(Gaps gaps, String remedy) {
        if (!state().follows(details.state())) {
            return;
        }
        for (CapturedTable<?, ?> table : gaps.tables()) {
            Optional<TableIdentity> known = knownAs(table);
            known.flatMap(it -> gaps.otherTable(table, it, remedy))
                    .or(() -> gaps.lagsBehind(details.position())
                            ? Optional.empty()
                            : gaps.otherLog(
                                    table, details.position(), "It was restored, or is another database. " + remedy))
                    .ifPresent(gap -> {
                        throw gap;
                    });
            known.flatMap(table.identity()::conversionSince).ifPresent(conversion -> {
                throw new CdcException(
                        Code.SCHEMA_MISMATCH,
                        "A column of " + table.spec().table() + " was " + conversion + " since job " + name
                                + " last ran. That can change values, and the server records no changes for it. "
                                + remedy
                                + " If no value has changed, call job.markCdcStart(job.passed().get()) instead.");
            });
        }
    }

    /** An entity can be given another table, and a table another entity. */
    private Optional<TableIdentity> knownAs(CapturedTable<?, ?> table) {
        return Optional.ofNullable(details.tables().get(table.spec().entity()))
                .or(() -> details.tables().values().stream()
                        .filter(known -> known.name().equals(table.identity().name()))
                        .findFirst());
    }
}
