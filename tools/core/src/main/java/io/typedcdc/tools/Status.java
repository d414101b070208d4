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
 * @param targetProblem what is wrong with the target as a whole
 */
public record Status(
        Optional<CaptureState> capture,
        Optional<String> sourceProblem,
        Optional<String> targetProblem,
        List<SyncReport> syncs,
        List<JobReport> jobs) {
    private static final String NOTHING_THERE =
            "No sync or batch job has reached the target, or this login may not see their tables."
                    + " Give the URL and the login that they have for their target.";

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
                return new Status(progress.capture(), progress.problem(), Optional.empty(), List.of(), List.of());
            }
            try (Db db = Db.open(target.get(), "target", Operator.TIMEOUT)) {
                List<String> syncs = StoredSync.names(db);
                List<StoredJob> jobs = StoredJob.allIn(new Target(db));
                requireKnown(
                        request.names(),
                        Stream.concat(syncs.stream(), jobs.stream().map(StoredJob::name))
                                .toList());
                List<SyncReport> ofSyncs = syncs.stream()
                        .filter(request::includes)
                        .map(name -> SyncReport.of(name, new StoredSync(db, name), progress, request))
                        .toList();
                List<JobReport> ofJobs = jobs.stream()
                        .filter(job -> request.includes(job.name()))
                        .map(job -> JobReport.of(job, progress, request))
                        .toList();
                return new Status(
                        progress.capture(),
                        progress.problem()
                                .or(() -> progress.capture().flatMap(it -> unmeasured(ofSyncs, ofJobs, request))),
                        jobs.isEmpty() && !StoredSync.anyHasBeenIn(db) ? Optional.of(NOTHING_THERE) : Optional.empty(),
                        ofSyncs,
                        ofJobs);
            }
        }
    }

    /** The readers of another source are passed over only beside one of this source. Else this is likely theirs, with new instances. */
    private static Optional<String> unmeasured(List<SyncReport> syncs, List<JobReport> jobs, Request request) {
        boolean hasOwn =
                syncs.stream().anyMatch(it -> !it.otherSource() && !it.tables().isEmpty())
                        || jobs.stream().anyMatch(it -> it.lag().isPresent());
        List<String> others = Stream.concat(
                        syncs.stream()
                                .filter(it -> it.otherSource() && it.state() == SyncReport.State.NOT_RUNNING)
                                .map(SyncReport::name),
                        jobs.stream()
                                .filter(it ->
                                        it.passed().isPresent() && it.lag().isEmpty())
                                .map(JobReport::name))
                .toList();
        return others.isEmpty() || (hasOwn && request.names().isEmpty())
                ? Optional.empty()
                : Optional.of("This source has none of the capture instances that " + String.join(", ", others)
                        + " read. Give its own source. If this is the one, changes may be lost: run it to learn more.");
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
                && targetProblem.isEmpty()
                && syncs.stream().allMatch(sync -> sync.problems().isEmpty())
                && jobs.stream().allMatch(job -> job.problems().isEmpty());
    }
}
