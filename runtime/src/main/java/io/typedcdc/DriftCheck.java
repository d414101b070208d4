package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static io.typedcdc.internal.Arguments.required;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Inspection;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * Looks for <em>drift</em>, which is any difference between an entity, its source table, the capture instance and a
 * replica's table. SQL Server reports none of it: an added column is simply not captured, and a dropped one turns to
 * NULL.
 *
 * <pre>{@code
 * DriftReport report = DriftCheck.run(source, CustomerCdc.TABLE, OrderCdc.TABLE);
 * if (report.isBreaking()) {
 *     throw new IllegalStateException(report.toString());
 * }
 * }</pre>
 *
 * <p>A check only reads, and needs the same rights as a sync. Drift goes into the report, so a {@link CdcException}
 * means that the check could not be made.
 */
public final class DriftCheck {
    private DriftCheck() {}

    /**
     * Compares the entities with their tables, capture instances and wrappers, and checks that the server is fit for
     * CDC.
     */
    public static DriftReport run(DataSource source, CdcTable<?, ?>... tables) {
        required(source, "source");
        return Inspection.of(source, specs(allRequired(tables, "tables")), Optional.empty(), List.of())
                .report();
    }

    /** Checks the source, and also that the target's tables of the same names can hold the rows. */
    public static DriftReport run(DataSource source, DataSource target, CdcTable<?, ?>... tables) {
        return run(
                source,
                target,
                allRequired(tables, "tables").stream().map(Replica::of).toList());
    }

    /** Checks the source, and also that each replica's table in the target can hold the rows. */
    public static DriftReport run(DataSource source, DataSource target, List<? extends Replica<?, ?>> replicas) {
        required(source, "source");
        required(target, "target");
        allRequired(replicas, "replicas");
        List<ReplicaSpec<?, ?>> wanted =
                replicas.stream().<ReplicaSpec<?, ?>>map(Replica::spec).toList();
        List<TableSpec> specs = specs(wanted.stream().map(ReplicaSpec::source).toList());
        return Inspection.of(source, specs, Optional.of(target), wanted).report();
    }

    private static List<TableSpec> specs(List<? extends CdcTable<?, ?>> tables) {
        if (tables.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT, "There is nothing to check. Pass the TABLE of each <Entity>Cdc class.");
        }
        return tables.stream()
                .distinct()
                .map(table -> EntityMapping.of(table).spec())
                .toList();
    }
}
