package io.typedcdc.maven;

import io.typedcdc.tools.Snapshots;
import io.typedcdc.tools.TablePatterns;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes the schema snapshot that the compiler checks entities against. */
@Mojo(name = "snapshot", threadSafe = true)
public final class SnapshotMojo extends DatabaseMojo {
    /** The file, to be committed. */
    @Parameter(property = "typedcdc.snapshot", defaultValue = "${project.basedir}/" + Snapshots.DEFAULT_FILE)
    File snapshot = new File("");

    /** Tables to add to the captured tables and the entities' own, by name or by a pattern such as {@code Sales.*}. */
    @Parameter(property = "typedcdc.tables")
    List<String> tables = new ArrayList<>();

    /** Tables to take out of those that {@code tables} matches. */
    @Parameter(property = "typedcdc.excludes")
    List<String> excludes = new ArrayList<>();

    @Override
    void run() {
        log(Snapshots.write(
                source(), List.of(classes.toPath()), new TablePatterns(tables, excludes), snapshot.toPath()));
    }
}
