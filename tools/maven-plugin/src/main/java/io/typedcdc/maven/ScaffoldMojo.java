package io.typedcdc.maven;

import io.typedcdc.tools.Scaffold;
import io.typedcdc.tools.TablePatterns;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes entities for existing tables: by default one for every capture instance. */
@Mojo(name = "scaffold", threadSafe = true)
public final class ScaffoldMojo extends DatabaseMojo {
    /** The entities' Java package. */
    @Parameter(property = "typedcdc.package", required = true)
    String javaPackage = "";

    /** The source root. */
    @Parameter(property = "typedcdc.sources", defaultValue = "${project.build.sourceDirectory}")
    File sources = new File("");

    /** Capture instances. */
    @Parameter(property = "typedcdc.instances")
    List<String> instances = new ArrayList<>();

    /** Tables, captured or not, by name or by a pattern such as {@code Sales.*}. */
    @Parameter(property = "typedcdc.tables")
    List<String> tables = new ArrayList<>();

    /** Tables to take out of those that {@code tables} matches. */
    @Parameter(property = "typedcdc.excludes")
    List<String> excludes = new ArrayList<>();

    /** Leaves the SQL types to the schema snapshot. */
    @Parameter(property = "typedcdc.omitTypes")
    boolean omitTypes;

    /** Replaces files that exist. */
    @Parameter(property = "typedcdc.overwrite")
    boolean overwrite;

    @Override
    void run() {
        Scaffold.run(
                        source(),
                        new Scaffold.Request(
                                javaPackage,
                                sources.toPath(),
                                instances,
                                new TablePatterns(tables, excludes),
                                !omitTypes,
                                overwrite))
                .forEach(this::log);
    }
}
