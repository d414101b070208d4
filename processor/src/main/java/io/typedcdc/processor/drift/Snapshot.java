package io.typedcdc.processor.drift;

import io.typedcdc.CdcException;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.Comparison;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The schema snapshot that a compilation was given, if any, and the entities that it applies to. */
public final class Snapshot {
    public static final String FILE_OPTION = "typedcdc.snapshot";
    public static final String EXCLUDE_OPTION = "typedcdc.exclude";

    private final @Nullable String file;
    private final List<String> excluded;
    private @Nullable SourceSchema schema;
    private @Nullable String fault;

    public Snapshot(Map<String, String> options) {
        this.file = options.containsKey(FILE_OPTION) ? Objects.toString(options.get(FILE_OPTION), "") : null;
        this.excluded = Arrays.stream(
                        Objects.toString(options.get(EXCLUDE_OPTION), "").split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        if (file != null) {
            try {
                this.schema = SnapshotFile.read(Path.of(file).toAbsolutePath());
            } catch (CdcException e) {
                this.fault = e.getMessage();
            } catch (InvalidPathException e) {
                this.fault = "-A" + FILE_OPTION + " is not a path: " + e.getMessage() + ".";
            }
        }
    }

    /** Why the file that was named cannot be used. */
    public Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    /** False for an entity that describes a table of another database, as the target of a mapped replica does. */
    public boolean isOfSource(String entity) {
        return excluded.stream().noneMatch(name -> entity.equals(name) || entity.startsWith(name + "."));
    }

    /** Whether the entity will be compared with a snapshot, or the build will fail for want of one. */
    public boolean checks(String entity) {
        return file != null && isOfSource(entity);
    }

    public Optional<CatalogTable> table(String entity, TableName name) {
        return Optional.ofNullable(schema).filter(it -> checks(entity)).flatMap(it -> it.table(name));
    }

    public List<DriftFinding> compare(TableSpec spec) {
        return schema == null || !checks(spec.entity()) ? List.of() : Comparison.of(spec, schema);
    }

    /** The finding as the compiler prints it. */
    public static String message(DriftFinding finding) {
        String entity = finding.entity().substring(finding.entity().lastIndexOf('.') + 1);
        String heading = finding.kind() + " " + entity
                + finding.member().map(name -> "." + name).orElse("") + ": ";
        if (finding.kind() == Kind.TABLE_MISSING) {
            return heading + "The schema snapshot has no table " + finding.table()
                    + ". Correct the name, or add the table with " + SnapshotFile.REFRESH
                    + ". If it is not in the source database, name the entity in -A" + EXCLUDE_OPTION + ".";
        }
        return heading + finding.message() + " If the database has changed since the snapshot, write that again."
                + (finding.kind() == Kind.COLUMN_DROPPED
                        ? " For a new column, run `typed-cdc migrate` or `mvn typed-cdc:migrate`."
                        : "");
    }
}
