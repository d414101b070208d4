package io.typedcdc.processor.drift;

import static io.typedcdc.processor.drift.JsonWriter.object;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.model.WrapperSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a module's entities declare. The compiler writes it even when drift fails the build, so the tools can generate
 * the migration without any class files.
 */
public final class EntitiesFile {
    /** Below the compiler's output folder, or in a jar. */
    public static final String FOLDER = "META-INF/typed-cdc/entities";

    private static final int VERSION = 1;

    /** An entity, and those of its columns whose types the schema snapshot gave. */
    public record Entry(TableSpec spec, List<String> typedBySnapshot) {
        /** The entity as it will be compiled once the snapshot describes this schema. */
        public TableSpec typedBy(SourceSchema schema) {
            List<ColumnSpec> columns = spec.columns().stream()
                    .map(column -> schema.table(spec.table())
                            .flatMap(table -> table.column(column.name()))
                            .map(CatalogColumn::type)
                            .filter(type -> typedBySnapshot.contains(column.name())
                                    && (type.family() == column.type().family() || column.allows(type)))
                            .map(type -> new ColumnSpec(
                                    column.name(), column.member(), type, column.updateFlag(), column.required()))
                            .orElse(column))
                    .toList();
            return new TableSpec(
                    spec.entity(),
                    spec.table(),
                    spec.capture(),
                    spec.wrappers(),
                    columns,
                    spec.key(),
                    spec.keyAssumed());
        }
    }

    private EntitiesFile() {}

    public static String write(List<Entry> entries) {
        return JsonWriter.write(object(
                "formatVersion",
                VERSION,
                "entities",
                entries.stream().map(EntitiesFile::write).toList()));
    }

    private static Map<String, Object> write(Entry entry) {
        TableSpec spec = entry.spec();
        CaptureSpec capture = spec.capture();
        WrapperSpec wrappers = spec.wrappers();
        return object(
                "entity",
                spec.entity(),
                "table",
                write(spec.table()),
                "capture",
                object(
                        "instance",
                        capture.instance(),
                        "role",
                        capture.role(),
                        "netChanges",
                        capture.netChanges(),
                        "index",
                        capture.index(),
                        "columns",
                        capture.columns(),
                        "filegroup",
                        capture.filegroup(),
                        "allowPartitionSwitch",
                        capture.allowPartitionSwitch(),
                        "acceptSizeLimit",
                        capture.acceptSizeLimit() ? true : null),
                "wrappers",
                object(
                        "allChanges", write(wrappers.allChanges()),
                        "netChanges", write(wrappers.netChanges()),
                        "closedHighEndPoint", wrappers.closedHighEndPoint(),
                        "simple", write(wrappers.simple()),
                        "simpleWithLsnAndMask", wrappers.simpleWithLsnAndMask()),
                "columns",
                spec.columns().stream()
                        .map(column -> object(
                                "name",
                                column.name(),
                                "member",
                                column.member(),
                                "type",
                                column.type().toString(),
                                "updateFlag",
                                column.updateFlag(),
                                "required",
                                column.required(),
                                "alternatives",
                                column.alternatives().isEmpty() ? null : column.alternativesText()))
                        .toList(),
                "key",
                spec.key().stream().map(i -> spec.columns().get(i).name()).toList(),
                "assumeUniqueKey",
                spec.keyAssumed() ? true : null,
                "typedBySnapshot",
                entry.typedBySnapshot().isEmpty() ? null : entry.typedBySnapshot());
    }

    private static @Nullable Map<String, Object> write(@Nullable TableName name) {
        return name == null ? null : object("schema", name.schema(), "name", name.name());
    }

    public static List<Entry> read(Path file) {
        return Json.read(
                file,
                VERSION,
                "list of entities",
                "Compile them again.",
                root -> root.objects(
                        "entities",
                        json -> new Entry(
                                spec(json), json.has("typedBySnapshot") ? json.texts("typedBySnapshot") : List.of())));
    }

    private static TableSpec spec(Json json) {
        List<ColumnSpec> columns = json.objects(
                "columns",
                column -> new ColumnSpec(
                        column.text("name"),
                        column.text("member"),
                        column.type("type"),
                        column.bool("updateFlag"),
                        column.bool("required"),
                        ColumnSpec.parseAlternatives(column.has("alternatives") ? column.text("alternatives") : "")));
        List<String> names = columns.stream().map(ColumnSpec::name).toList();
        return new TableSpec(
                json.text("entity"),
                json.object("table", EntitiesFile::name),
                json.object(
                        "capture",
                        capture -> new CaptureSpec(
                                capture.text("instance"),
                                capture.textOrNull("role"),
                                capture.bool("netChanges"),
                                capture.textOrNull("index"),
                                capture.texts("columns"),
                                capture.textOrNull("filegroup"),
                                capture.bool("allowPartitionSwitch"),
                                capture.flag("acceptSizeLimit"))),
                json.object(
                        "wrappers",
                        wrappers -> new WrapperSpec(
                                wrappers.object("allChanges", EntitiesFile::name),
                                wrappers.has("netChanges") ? wrappers.object("netChanges", EntitiesFile::name) : null,
                                wrappers.bool("closedHighEndPoint"),
                                wrappers.has("simple") ? wrappers.object("simple", EntitiesFile::name) : null,
                                wrappers.bool("simpleWithLsnAndMask"))),
                columns,
                json.texts("key").stream().map(names::indexOf).toList(),
                json.flag("assumeUniqueKey"));
    }

    private static TableName name(Json json) {
        return new TableName(json.text("schema"), json.text("name"));
    }
}
