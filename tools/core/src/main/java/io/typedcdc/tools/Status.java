package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.control.StoredJob;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.StoredSync;
import io.typedcdc.internal.source.CaptureState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * How capture, the syncs and the batch jobs are doing, as far as the databases tell.
 *
 * @param capture empty if CDC is off, or if the source is not given or cannot be read
 * @param sourceProblem what is wrong with the source
 */
public record Status(
        Optional<CaptureState> capture, Optional<String> sourceProblem, List<SyncReport> syncs, List<JobReport> jobs) {
    /**
     * What to look at, and when to object.
     *
     * @param names of syncs and jobs; empty for all
     */
    public record Request(List<String> names, Duration maxLag, Optional<Duration> maxJobLag) {
        boolean includes(String name) {
            return names.isEmpty() || names.contains(name);
        }
    }

    /** A source that cannot be read is a finding, if there is a target that can say what became of its syncs. */
    public static Status read(
            Optional<? extends DataSource> source, Optional<? extends DataSource> target, Request request) {
        try (SourceProgress progress = SourceProgress.of(source, target.isPresent())) {
            if (target.isEmpty()) {
                return new Status(progress.capture(), progress.problem(), List.of(), List.of());
            }
            try (Db db = Db.open(target.get(), "target", Operator.TIMEOUT)) {
                List<String> syncs = StoredSync.names(db);
                List<StoredJob> jobs = StoredJob.allIn(new Target(db));
                requireKnown(
                        request.names(),
                        Stream.concat(syncs.stream(), jobs.stream().map(StoredJob::name))
                                .toList());
                return new Status(
                        progress.capture(),
                        progress.problem(),
                        syncs.stream()
                                .filter(request::includes)
                                .map(name -> SyncReport.of(name, new StoredSync(db, name), progress, request))
                                .toList(),
                        jobs.stream()
                                .filter(job -> request.includes(job.name()))
                                .map(job -> JobReport.of(job, progress, request))
                                .toList());
            }
        }
    }

    private static void requireKnown(List<String> names, List<String> known) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "The target has no sync or batch job " + name + ". It has: "
                                + (known.isEmpty() ? "none" : String.join(", ", known)) + ".");
            }
        }
    }

    public boolean isHealthy() {
        return sourceProblem.isEmpty()
                && syncs.stream().allMatch(sync -> sync.problems().isEmpty())
                && jobs.stream().allMatch(job -> job.problems().isEmpty());
    }
}
