package io.typedcdc;

import static io.typedcdc.internal.Arguments.allRequired;
import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * The result of a {@link DriftCheck}. Only the library constructs it.
 *
 * @param findings what differs. The list is empty if the databases match the entities and are fit to run them
 * @param notes information for people, such as how long the server keeps changes and what the login may not check.
 *     Notes never fail a check
 */
public record DriftReport(List<DriftFinding> findings, List<String> notes) {
    /** Only the library calls this, since a later version may add components. */
    public DriftReport {
        findings = allRequired(findings, "findings");
        notes = allRequired(notes, "notes");
    }

    /** Creates a report without notes. It is for the library only. */
    public DriftReport(List<DriftFinding> findings) {
        this(findings, List.of());
    }

    /** Returns whether any finding means that data would be wrong or lost, or that a sync would fail. */
    public boolean isBreaking() {
        return findings.stream().anyMatch(DriftFinding::isBreaking);
    }

    /** Returns one line that counts the breaking findings and the others. */
    public String summary() {
        long breaking = findings.stream().filter(DriftFinding::isBreaking).count();
        return findings.isEmpty()
                ? "No schema drift."
                : "Schema drift: " + breaking + " breaking, " + (findings.size() - breaking) + " not breaking.";
    }

    /** Returns every finding with its remedy, then the notes and the summary, for people. */
    @Override
    public String toString() {
        return findings.stream().map(finding -> finding + "\n\n").collect(joining())
                + notes.stream().map(note -> "NOTE " + note + "\n").collect(joining())
                + summary();
    }
}
