package io.typedcdc.tools;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.InstanceSchema;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.script.InstanceFamily;
import io.typedcdc.internal.source.TableList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import javax.sql.DataSource;

/** Writes entities for existing tables. */
public final class Scaffold {
    /**
     * What to write. Without instances and tables, every capture instance gets an entity.
     *
     * @param withTypes false if a schema snapshot is to supply the SQL types
     * @param overwrite whether files that exist may be replaced
     */
    public record Request(
            String javaPackage,
            Path sourceRoot,
            List<String> instances,
            TablePatterns tables,
            boolean withTypes,
            boolean overwrite) {}

    private Scaffold() {}

    /** Returns what was done, for the user. */
    public static List<String> run(DataSource source, Request request) {
        if (!SourceVersion.isName(request.javaPackage())) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "'" + request.javaPackage() + "' is not a Java package. Write one such as com.example.cdc.");
        }
        List<TableName> named;
        SourceSchema schema;
        try (Db db = Db.open(source, "source")) {
            List<TableList.Table> listed = TableList.tables(db);
            named = request.tables().among(db, listed);
            schema = SchemaReader.captured(db, Snapshots.withCaptured(named, listed));
        }
        Path folder = request.sourceRoot().resolve(request.javaPackage().replace('.', '/'));
        // Only @NullMarked makes @Nullable necessary, and only these files show that the build has JSpecify.
        boolean withNullable = Stream.of(
                        folder.resolve("package-info.java"),
                        request.sourceRoot().resolve("module-info.java"))
                .anyMatch(Scaffold::usesJSpecify);
        JavaNames names = JavaNames.ofTypes();
        Map<Path, String> files = new LinkedHashMap<>();
        Set<String> secrets = new LinkedHashSet<>();
        for (EntitySource entity : choose(schema, request.instances(), named)) {
            String name = names.take(entity.table().name().name());
            entity.secrets()
                    .forEach(column -> secrets.add(
                            entity.table().name() + "." + column + " looks like a secret. " + Secrets.IN_JAVA));
            files.put(
                    folder.resolve(name + ".java"),
                    entity.write(request.javaPackage(), name, request.withTypes(), withNullable));
        }
        files.keySet().stream()
                .filter(file -> Files.exists(file) && !request.overwrite())
                .findFirst()
                .ifPresent(file -> {
                    throw new CdcException(
                            Code.INVALID_ARGUMENT,
                            file + " exists, so nothing was written. Name only the new tables, or ask to overwrite.");
                });
        files.forEach(TextFiles::write);
        return Stream.concat(files.keySet().stream().map(file -> "Wrote " + file), secrets.stream())
                .toList();
    }

    private static boolean usesJSpecify(Path file) {
        return Files.isRegularFile(file) && SourceLines.code(file).contains("org.jspecify");
    }

    private static List<EntitySource> choose(SourceSchema schema, List<String> instances, List<TableName> tables) {
        List<EntitySource> chosen = new ArrayList<>();
        for (String name : instances) {
            InstanceSchema instance = schema.instance(name)
                    .filter(it -> it.table() != null)
                    .orElseThrow(() -> new CdcException(
                            Code.NOT_INSTALLED,
                            "The source has no capture instance " + name
                                    + " that this login may see. `typed-cdc status` lists them."));
            chosen.add(of(schema, schema.table(requireNonNull(instance.table())).orElseThrow(), instance));
        }
        List<CatalogTable> whole = instances.isEmpty() && tables.isEmpty()
                ? schema.tables().values().stream()
                        .sorted(Comparator.comparing(table -> table.name().quoted()))
                        .toList()
                : tables.stream().flatMap(name -> schema.table(name).stream()).toList();
        Set<String> taken = TableDescription.instanceNames(schema);
        for (CatalogTable table : whole) {
            if (schema.instancesOf(table).isEmpty()) {
                chosen.add(new EntitySource(
                        schema, table, TableDescription.of(schema, table).takeInstanceName(taken), null));
            }
            schema.instancesOf(table).forEach(instance -> chosen.add(of(schema, table, instance)));
        }
        if (chosen.isEmpty()) {
            throw new CdcException(
                    Code.NOT_INSTALLED,
                    "The source has no capture instance that this login may see. Check the database in the URL, or name tables, as in --table 'dbo.*' (-Dtypedcdc.tables in Maven).");
        }
        return chosen.stream().distinct().toList();
    }

    /** A family of instances is known by its newest. */
    private static EntitySource of(SourceSchema schema, CatalogTable table, InstanceSchema instance) {
        String family = new TableDescription(schema, table, instance).family();
        return new EntitySource(
                schema,
                table,
                family,
                schema.instancesOf(table).stream()
                        .max(Comparator.comparingInt(it -> InstanceFamily.version(family, it.name())))
                        .orElseThrow());
    }
}
