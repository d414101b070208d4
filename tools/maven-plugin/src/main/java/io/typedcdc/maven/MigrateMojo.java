package io.typedcdc.maven;

import io.typedcdc.tools.Migrate;
import io.typedcdc.tools.Migration;
import io.typedcdc.tools.Snapshots;
import io.typedcdc.tools.TablePatterns;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Shows the scripts that settle the drift, runs them once you agree, and renews the schema snapshot. */
@Mojo(name = "migrate", threadSafe = true)
public final class MigrateMojo extends DatabaseMojo {
    /** Scripts that the goal migration wrote here are run without asking. */
    @Parameter(property = "typedcdc.migration", defaultValue = "${project.basedir}/" + Migration.DEFAULT_FOLDER)
    File migration = new File("");

    /** The file to renew. */
    @Parameter(property = "typedcdc.snapshot", defaultValue = "${project.basedir}/" + Snapshots.DEFAULT_FILE)
    File snapshot = new File("");

    /** As for the goal snapshot. */
    @Parameter(property = "typedcdc.tables")
    List<String> tables = new ArrayList<>();

    /** As for the goal retire, if an earlier migration's old capture instance is in the way. */
    @Parameter(property = "typedcdc.consumers")
    List<String> consumers = new ArrayList<>();

    /** Leaves the wrappers on the old capture instances until the next run. */
    @Parameter(property = "typedcdc.keepWrappers")
    boolean keepWrappers;

    /** Does not ask. */
    @Parameter(property = "typedcdc.yes")
    boolean yes;

    @Parameter(defaultValue = "${settings.interactiveMode}", readonly = true)
    boolean interactive;

    @Override
    void run() {
        new Migrate(currentEntities(), source(), target(), consumers, migration.toPath(), keepWrappers)
                .run(this::log, () -> yes || (interactive && Migrate.askTerminal()));
        log(Snapshots.renew(
                source(), List.of(classes.toPath()), new TablePatterns(tables, List.of()), snapshot.toPath()));
    }
}
