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

    /** The jobs that have begun. */
    public static List<StoredJob> allIn(Target target) {
        return StateTable.namesIn(target).stream()
                .flatMap(table -> StateTable.jobsIn(target, table))
                .toList();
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
        // The state's time is on another machine's clock, so it counts only where the commit's own is not known.
        gaps.requireChangesAfter(processed, hasDetails() ? null : state().updated(), remedy);
    }

    /** Fails after a restore, and if a table is another or has had its values converted. */
    void requireSameSource(Gaps gaps, String remedy) {
        if (!hasDetails()) {
            return;
        }
        for (CapturedTable<?, ?> table : gaps.tables()) {
            knownAs(table)
                    .flatMap(it -> gaps.otherTable(table, it, remedy))
                    .or(() -> gaps.lagsBehind(details.position())
                            ? Optional.empty()
                            : gaps.otherLog(
                                    table, details.position(), "It was restored, or is another database. " + remedy))
                    .ifPresent(gap -> {
                        throw gap;
                    });
        }
        conversion(gaps).ifPresent(conversion -> {
            throw new CdcException(
                    Code.SCHEMA_MISMATCH,
                    conversion + " since job " + name
                            + " last ran. That can change values, and the server records no changes for it. " + remedy
                            + (state().processed().isPresent()
                                    ? " If no value has changed, call job.markCdcStart(job.passed().get()) instead."
                                    : ""));
        });
    }

    /** Words for a column that was converted since the details were written. */
    Optional<String> conversion(Gaps gaps) {
        return gaps.tables().stream()
                .flatMap(table -> knownAs(table).flatMap(table.identity()::conversionSince).stream()
                        .map(words -> "A column of " + table.spec().table() + " was " + words))
                .findFirst();
    }

    /** False if SSIS or the first release has written the state since the details. */
    public boolean hasDetails() {
        return state().follows(details.state());
    }

    /** An entity can be given another table, and a table another entity. */
    private Optional<TableIdentity> knownAs(CapturedTable<?, ?> table) {
        return Optional.ofNullable(details.tables().get(table.spec().entity()))
                .or(() -> details.tables().values().stream()
                        .filter(known -> known.name().equals(table.identity().name()))
                        .findFirst());
    }
}
