package io.typedcdc.tools;

import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.control.StoredJob;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.Owner;
import io.typedcdc.internal.sink.Owners;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A batch job that a target has records of.
 *
 * @param schema that of its state and its staging tables
 * @param stored empty if its state cannot be found, and it is known only by what it stages
 * @param owners those of all staging tables in the target. The first release recorded none
 */
record BatchJob(String name, String schema, Optional<StoredJob> stored, Map<TableName, Owner> owners) {
    static List<BatchJob> allIn(Target target) {
        Map<TableName, Owner> owners = Owners.ofStagingTables(target);
        List<BatchJob> jobs = new ArrayList<>();
        for (StoredJob job : StoredJob.allIn(target)) {
            jobs.add(new BatchJob(job.name(), job.stateTable().schema(), Optional.of(job), owners));
        }
        owners.forEach((table, owner) -> {
            if (jobs.stream().noneMatch(job -> job.schema.equals(table.schema()) && job.name.equals(owner.name()))) {
                jobs.add(new BatchJob(owner.name(), table.schema(), Optional.empty(), owners));
            }
        });
        return jobs;
    }

    /** A state that SSIS or the first release wrote does not say which tables the job reads. */
    boolean mayRead(TableName source) {
        return owners.containsValue(Owner.job(name, source))
                || stored.filter(job -> job.tables().isEmpty() || job.tables().contains(source))
                        .isPresent();
    }

    /** Two source tables can get the same names for their staging tables, and then only one has them. */
    boolean mayOwn(TableName staging, TableName source) {
        return Owner.job(name, source).equals(owners.getOrDefault(staging, Owner.job(name, source)));
    }
}
