package io.typedcdc.tools;

import io.typedcdc.DriftReport;
import io.typedcdc.internal.model.WrapperSpec;
import io.typedcdc.internal.source.Installation;
import java.time.Duration;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** Enables capture and creates the wrappers. */
public final class Install {
    private Install() {}

    /** Returns what was done, for the user. */
    public static String run(Entities entities, DataSource source, Duration captureWait, Progress progress) {
        int total = entities.specs().size();
        DriftReport report =
                Installation.run(source, entities.tables(), captureWait, done -> progress.report(done, total));
        return report.findings().stream().map(finding -> finding + "\n\n").collect(Collectors.joining())
                + report.notes().stream().map(note -> "NOTE " + note + "\n").collect(Collectors.joining())
                + (entities.specs().get(0).wrappers().equals(WrapperSpec.NONE)
                        ? "Installed capture for " + total + " table(s)."
                        : "Installed capture and wrappers for " + total + " entit" + (total == 1 ? "y." : "ies."));
    }
}
