package io.typedcdc.tools;

import io.typedcdc.DriftReport;
import io.typedcdc.internal.apply.Inspection;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The live drift check. */
public final class Check {
    private Check() {}

    public static DriftReport run(Entities entities, DataSource source, Optional<? extends DataSource> target) {
        Replicas replicas = Replicas.in(target, entities);
        DriftReport report = Inspection.of(
                        source, entities.specs(), target.map(DataSource.class::cast), replicas.toCheck())
                .report();
        return target.isEmpty()
                ? report
                : new DriftReport(
                        report.findings(),
                        Stream.concat(report.notes().stream(), replicas.notes().stream())
                                .toList());
    }

    /** Breaking findings fail a check, and if it is strict, all do. */
    public static boolean fails(DriftReport report, boolean strict) {
        return strict ? !report.findings().isEmpty() : report.isBreaking();
    }
}
