package io.typedcdc.tools;

import io.typedcdc.CdcTable;
import io.typedcdc.DriftFinding;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.Staging;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.TargetComparison;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;
import java.util.function.BiConsumer;

/** Compares entities with the tables that batch jobs stage them in. */
final class StagingTables {
    private StagingTables() {}

    /** Passes on each table that exists, with its findings. */
    static void compare(
            Target target,
            Entities entities,
            SourceSchema schema,
            BiConsumer<TargetComparison, List<DriftFinding>> found) {
        for (BatchJob job : BatchJob.allIn(target)) {
            for (CdcTable<?, ?> entity : entities.keyedTables()) {
                TableSpec spec = EntityMapping.of(entity).spec();
                CatalogTable source = schema.table(spec.table()).orElseThrow();
                List<TableName> tables = Staging.tables(target, job.schema(), job.name(), ReplicaSpec.of(entity));
                if (!job.mayOwn(tables.get(0), source.name())) {
                    continue;
                }
                List<TargetComparison> comparisons = TargetComparison.ofAll(
                        target,
                        tables.stream()
                                .<ReplicaSpec<?, ?>>map(
                                        name -> ReplicaSpec.of(entity).into(name.schema(), name.name()))
                                .toList(),
                        schema);
                for (int i = 0; i < comparisons.size(); i++) {
                    List<DriftFinding> findings = comparisons.get(i).findings();
                    // The last is for deletes, and has only the key.
                    boolean keyOnly = i == comparisons.size() - 1;
                    if (findings.stream().noneMatch(it -> it.kind() == DriftFinding.Kind.TARGET_TABLE_MISSING)) {
                        found.accept(
                                comparisons.get(i),
                                findings.stream()
                                        .filter(it -> !keyOnly
                                                || it.column()
                                                        .filter(source.keyOf(spec)::contains)
                                                        .isPresent())
                                        .toList());
                    }
                }
            }
        }
    }
}
