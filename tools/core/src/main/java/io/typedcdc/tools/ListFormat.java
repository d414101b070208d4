package io.typedcdc.tools;

import static io.typedcdc.processor.drift.JsonWriter.object;
import static java.util.stream.Collectors.joining;

import io.typedcdc.Lsn;
import io.typedcdc.RejectedChange;
import io.typedcdc.internal.source.CaptureState;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.processor.drift.JsonWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The forms of a status, and of a list of rejected changes. */
public enum ListFormat {
    TEXT,
    JSON;

    public String write(Status status) {
        return this == TEXT ? text(lines(status)) : JsonWriter.write(json(status));
    }

    /** Shows the rows, which may be personal data, only {@code withValues}. */
    public String write(List<RejectedChange> changes, boolean withValues) {
        if (this == JSON) {
            return JsonWriter.write(object(
                    "formatVersion",
                    1,
                    "rejected",
                    changes.stream().map(it -> json(it, withValues)).toList()));
        }
        List<String> lines = new ArrayList<>();
        for (RejectedChange change : changes) {
            lines.add(change + (change.settled() ? " (settled)" : change.retriable() ? "" : " (cannot be retried)"));
            if (withValues) {
                change.values().forEach((column, value) -> lines.add("  " + column + " = " + value));
            }
        }
        return text(lines.isEmpty() ? List.of("No change is set aside.") : lines);
    }

    /** Names and keys may hold line breaks, and what a terminal would take for commands. */
    private static String text(List<String> lines) {
        return lines.stream().map(line -> Hints.printable(line) + "\n").collect(joining());
    }

    private static List<String> lines(Status status) {
        List<String> lines = new ArrayList<>();
        status.capture().ifPresent(capture -> {
            Poll.Commit head = capture.poll().head();
            if (head != null) {
                lines.add("Capture is at " + head.lsn() + ", committed " + head.time() + ".");
            }
            capture.instances()
                    .forEach(it -> lines.add("  " + it.table() + ": "
                            + it.capture().name() + " " + floor(it.capture().floor())));
        });
        status.sourceProblem().ifPresent(problem -> lines.add("PROBLEM " + problem));
        status.targetProblem().ifPresent(problem -> lines.add("PROBLEM " + problem));
        for (SyncReport sync : status.syncs()) {
            lines.add("Sync " + sync.name() + " is " + words(sync.state())
                    + sync.stop()
                            .map(stop -> " since " + stop.since() + ", with " + stop.code())
                            .orElse("") + "."
                    + sync.passed().map(lsn -> " It has passed " + lsn + ".").orElse("")
                    + (sync.otherSource() ? " It reads another source." : ""));
            sync.tables()
                    .forEach(table ->
                            lines.add("  " + table.source() + " to " + table.destination() + ": " + words(table.phase())
                                    + (table.phase() == SyncReport.Phase.LOADING
                                            ? ", " + table.rowsLoaded() + " rows so far"
                                            : behind(table.lag()))
                                    + (table.rejected() > 0 ? ", " + table.rejected() + " set aside" : "")));
            sync.problems().forEach(problem -> lines.add("  PROBLEM " + problem));
        }
        for (JobReport job : status.jobs()) {
            lines.add("Job " + job.name() + " is in state " + job.stage()
                    + job.updated().map(time -> " since " + time).orElse("") + behind(job.lag()) + "."
                    + job.passed().map(lsn -> " It has passed " + lsn + ".").orElse("")
                    + (job.tables().isEmpty() ? "" : " It reads " + String.join(", ", job.tables()) + "."));
            job.problems().forEach(problem -> lines.add("  PROBLEM " + problem));
        }
        if (status.syncs().isEmpty()
                && status.jobs().isEmpty()
                && status.targetProblem().isEmpty()) {
            lines.add("No sync or batch job is known. They keep their state in the target.");
        }
        return lines;
    }

    private static String floor(@Nullable Lsn floor) {
        return floor == null
                ? "not reached by capture yet"
                : floor.equals(Lsn.ZERO) ? "not readable by this login" : "from " + floor;
    }

    private static String behind(Optional<Duration> lag) {
        return lag.map(it -> it.isZero() ? ", caught up" : ", " + it.toSeconds() + " s behind")
                .orElse("");
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static Map<String, Object> json(Status status) {
        Optional<Poll.Commit> head =
                status.capture().map(capture -> capture.poll().head());
        return object(
                "formatVersion", 1,
                "healthy", status.isHealthy(),
                "source",
                        object(
                                "lsn", string(head.map(Poll.Commit::lsn)),
                                "commitTime", string(head.map(Poll.Commit::time)),
                                "instances",
                                        status.capture().map(CaptureState::instances).orElse(List.of()).stream()
                                                .map(it -> object(
                                                        "table", it.table().toString(),
                                                        "name", it.capture().name(),
                                                        "floor",
                                                                string(Optional.ofNullable(it.capture()
                                                                        .floor()))))
                                                .toList(),
                                "problems", status.sourceProblem().stream().toList()),
                "target", object("problems", status.targetProblem().stream().toList()),
                "syncs", status.syncs().stream().map(ListFormat::json).toList(),
                "jobs", status.jobs().stream().map(ListFormat::json).toList());
    }

    private static Map<String, Object> json(SyncReport sync) {
        return object(
                "name", sync.name(),
                "state", sync.state().name(),
                "passed", string(sync.passed()),
                "otherSource", sync.otherSource(),
                "stop",
                        sync.stop()
                                .map(stop -> object(
                                        "since", stop.since().toString(),
                                        "code", stop.code(),
                                        "message", Failures.withoutSecrets(stop.message())))
                                .orElse(null),
                "tables",
                        sync.tables().stream()
                                .map(table -> object(
                                        "source", table.source(),
                                        "destination", table.destination(),
                                        "phase", table.phase().name(),
                                        "position", table.position().toString(),
                                        "rowsLoaded", table.rowsLoaded(),
                                        "lagSeconds", seconds(table.lag()),
                                        "rejected", table.rejected()))
                                .toList(),
                "problems", sync.problems());
    }

    private static Map<String, Object> json(JobReport job) {
        return object(
                "name", job.name(),
                "state", job.stage(),
                "passed", string(job.passed()),
                "updated", string(job.updated()),
                "lagSeconds", seconds(job.lag()),
                "tables", job.tables(),
                "problems", job.problems());
    }

    private static Map<String, Object> json(RejectedChange change, boolean withValues) {
        return object(
                "id", change.id(),
                "destination", change.destination(),
                "table", change.table(),
                "key", change.key(),
                "position", change.position().toString(),
                "reason", change.reason(),
                "rejectedAt", change.rejectedAt().toString(),
                "settled", change.settled(),
                "retriable", change.retriable(),
                "values", withValues ? change.values() : null);
    }

    private static @Nullable String string(Optional<?> value) {
        return value.map(String::valueOf).orElse(null);
    }

    private static @Nullable Long seconds(Optional<Duration> duration) {
        return duration.map(Duration::toSeconds).orElse(null);
    }
}
