package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.source.TableList;
import io.typedcdc.processor.drift.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Writes the schema snapshot, and has the compiler read a changed one. */
public final class Snapshots {
    public static final String DEFAULT_FILE = "typed-cdc-schema.json";

    private Snapshots() {}

    /**
     * Describes every captured table, the tables of the entities that have been compiled, and those that are named. If that is
     * too large for the compiler, it leaves out the captured tables that are neither. If there are none of these, it describes all tables.
     *
     * @return what was done, for the user
     */
    public static String write(DataSource source, List<Path> classes, TablePatterns tables, Path file) {
        List<TableName> needed = new ArrayList<>();
        classes.forEach(place -> Entities.find(place).orElse(List.of()).forEach(spec -> needed.add(spec.table())));
        try (Db db = Db.open(source, "source")) {
            List<TableList.Table> listed = TableList.tables(db);
            needed.addAll(tables.among(db, listed));
            List<TableName> wanted = withCaptured(needed, listed);
            // Before anything is compiled or captured, any table may be an entity's.
            SourceSchema schema = SchemaReader.captured(
                    db,
                    wanted.isEmpty()
                            ? listed.stream().map(TableList.Table::name).toList()
                            : wanted);
            if (!needed.isEmpty() && SnapshotFile.isTooLarge(SnapshotFile.write(schema))) {
                return write(SchemaReader.captured(db, needed), file)
                        + " Other captured tables were left out, to stay within " + SnapshotFile.LIMIT_MB + " MB.";
            }
            return write(schema, file)
                    + (needed.isEmpty() && schema.tables().size() < listed.size()
                            ? " They are the captured ones. If an entity that is not compiled yet has another table,"
                                    + " name that with --table (-Dtypedcdc.tables in Maven)."
                            : "");
        }
    }

    static List<TableName> withCaptured(List<TableName> named, List<TableList.Table> listed) {
        return Stream.concat(
                        named.stream(),
                        listed.stream().filter(TableList.Table::captured).map(TableList.Table::name))
                .toList();
    }

    /** As {@link #write}, for a project that has a snapshot. One that does without is given none. */
    public static String renew(DataSource source, List<Path> classes, TablePatterns tables, Path file) {
        return Files.exists(file)
                ? write(source, classes, tables, file)
                : "There is no snapshot " + file + " to renew.";
    }

    private static String write(SourceSchema schema, Path file) {
        if (schema.tables().isEmpty()) {
            throw new CdcException(
                    Code.NOT_INSTALLED,
                    "The source has no captured table and no entity's table that this login may see, so " + file
                            + " was not written. Check the database in the URL, or name the tables.");
        }
        String text = SnapshotFile.write(schema);
        if (SnapshotFile.isTooLarge(text)) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    file + " was not written, as it would be larger than the limit of " + SnapshotFile.LIMIT_MB
                            + " MB. Name the tables that the entities need, or split the entities into modules with a snapshot each.");
        }
        TextFiles.write(file, text);
        return "Wrote " + Set.copyOf(schema.tables().values()).size() + " table(s) to " + file + ".";
    }

    /**
     * Deletes the entities' class files if the snapshot is newer than they are. Maven's compiler plugin does not know
     * that the snapshot is an input, but it does recompile when a class file is missing.
     */
    public static void invalidate(Path file, Path classes) {
        try {
            for (TableSpec spec :
                    Files.exists(file) ? Entities.find(classes).orElse(List.of()) : List.<TableSpec>of()) {
                // The longest name that has a file is that of the outermost type.
                for (String name = spec.entity();
                        !name.isEmpty();
                        name = name.substring(0, Math.max(0, name.lastIndexOf('.')))) {
                    Path compiled = classes.resolve(name.replace('.', '/') + ".class");
                    if (Files.exists(compiled)
                            && Files.getLastModifiedTime(compiled).compareTo(Files.getLastModifiedTime(file)) <= 0) {
                        Files.delete(compiled);
                    }
                }
            }
        } catch (IOException e) {
            throw Failures.ofFile("update", classes, e);
        }
    }
}
