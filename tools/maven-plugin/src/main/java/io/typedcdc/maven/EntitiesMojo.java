package io.typedcdc.maven;

import io.typedcdc.tools.Entities;
import io.typedcdc.tools.Failures;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;

/** A goal that works on the module's compiled entities. */
abstract class EntitiesMojo extends AbstractMojo {
    @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true)
    File classes = new File("");

    @Parameter(defaultValue = "${project.compileSourceRoots}", readonly = true)
    List<String> sourceRoots = new ArrayList<>();

    /** Only these entities, by simple or qualified name. */
    @Parameter(property = "typedcdc.entities")
    List<String> entities = new ArrayList<>();

    /** Skips the goal. */
    @Parameter(property = "typedcdc.skip")
    boolean skip;

    abstract void run() throws MojoFailureException;

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("Skipped.");
            return;
        }
        try {
            run();
        } catch (RuntimeException e) {
            // Without the cause, whose message Maven would append as it is.
            throw new MojoExecutionException(wording(Failures.describe(e)));
        }
    }

    /** The message for a goal that could not do its work. */
    String wording(String cause) {
        return cause;
    }

    Entities entities() {
        return Entities.load(List.of(classes.toPath()), entities);
    }

    /** For a goal that changes a database, or writes the scripts that will. */
    Entities currentEntities() {
        return entities()
                .requireCompiled(
                        List.of(classes.toPath()),
                        sourceRoots.stream().map(Path::of).toList());
    }

    void log(String text) {
        text.lines().forEach(getLog()::info);
    }
}
