package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.internal.control.ControlState;
import io.typedcdc.internal.control.StoredJob;
import io.typedcdc.internal.source.TableIdentity;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * How one batch job is doing.
 *
 * @param stage as SSIS names it
 * @param passed empty before a load has ended or a start is marked
 * @param tables empty if only SSIS or the first release has run it
 */
public record JobReport(
        String name,
        String stage,
        Optional<Lsn> passed,
        Optional<Instant> updated,
        Optional<Duration> lag,
        List<String> tables,
        List<String> problems) {
    static JobReport of(StoredJob job, SourceProgress source, Status.Request request) {
        List<String> tables = job.tables().stream().map(String::valueOf).toList();
        ControlState state;
        try {
            state = job.state();
        } catch (CdcException e) {
            return new JobReport(
                    job.name(),
                    "UNREADABLE",
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    tables,
                    List.of(String.valueOf(e.getMessage())));
        }
        Collection<TableIdentity> read = job.details().tables().values();
        Optional<Lsn> here = state.processed()
                .filter(lsn -> !source.hasNoneOf(read, job.details().position()));
        Optional<Duration> lag = here.flatMap(source::lagAfter);
        List<String> problems = new ArrayList<>();
        job.failure()
                .or(
                        () -> here.filter(lsn -> job.hasDetails()
                                        && source.lacks(job.details().position()))
                                .map(
                                        lsn ->
                                                "The source does not have its last commit, so it was restored. Load the job's tables again."))
                .or(() -> here.filter(lsn -> read.stream().anyMatch(table -> source.lacksChangesAfter(lsn, table)))
                        .map(lsn ->
                                "The source no longer has all changes after " + lsn + ". Load the job's tables again."))
                .ifPresent(problems::add);
        if (state.stage() == ControlState.Stage.ERROR) {
            problems.add("SSIS has recorded an error in its state. The next run does the range again.");
        }
        request.maxJobLag()
                .flatMap(most -> lag.filter(it -> it.compareTo(most) > 0)
                        .map(it -> "It is " + it.toSeconds() + " s behind, and --max-job-lag is " + most.toSeconds()
                                + "."))
                .ifPresent(problems::add);
        return new JobReport(
                job.name(),
                state.stage().name(),
                state.processed(),
                Optional.ofNullable(state.updated()).map(time -> time.toInstant(ZoneOffset.UTC)),
                lag,
                tables,
                problems);
    }
}
