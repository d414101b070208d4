package io.typedcdc.maven;

import io.typedcdc.tools.Migration;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes the scripts that settle the drift. It changes no database, and works after a compilation that drift failed. */
@Mojo(name = "migration", threadSafe = true)
public final class MigrationMojo extends DatabaseMojo {
    /** The folder for the scripts. */
    @Parameter(property = "typedcdc.migration", defaultValue = "${project.basedir}/" + Migration.DEFAULT_FOLDER)
    File migration = new File("");

    /** The readers that must be past an old capture instance before it is dropped. */
    @Parameter(property = "typedcdc.consumers")
    List<String> consumers = new ArrayList<>();

    @Override
    void run() {
        log(Migration.plan(currentEntities(), source(), target(), consumers).writeTo(migration.toPath()));
    }
}
