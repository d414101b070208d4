package io.typedcdc.internal.value;

import io.typedcdc.BeforeImage;
import io.typedcdc.CdcTable;
import io.typedcdc.Change;
import io.typedcdc.SqlVariant;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.model.EntityMapping;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change's values by column name, and its JSON. Old and new values both go through the entity, so equal ones compare equal. */
public final class ChangeValues {
    private ChangeValues() {}

    public static <E, K> Map<String, @Nullable Object> ofNewRow(Change<E, K> change) {
        CdcTable<E, K> table = change.origin().table();
        Optional<E> row = change.newRow();
        return row.isEmpty()
                ? Map.of()
                : named(table, table.columns(), EntityMapping.of(table).fromEntity(row.get()));
    }

    public static <E, K> Map<String, @Nullable Object> ofKey(Change<E, K> change) {
        CdcTable<E, K> table = change.origin().table();
        return named(table, table.keyColumns(), EntityMapping.of(table).fromKey(change.key()));
    }

    public static <E, K> Map<String, @Nullable Object> ofOldRow(Change<E, K> change) {
        BeforeImage<E> before = change instanceof Change.Update<E, K> update
                ? update.before()
                : change instanceof Change.Delete<E, K> delete ? delete.before() : null;
        CdcTable<E, K> table = change.origin().table();
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (TableColumn<E, ?> column : table.columns()) {
            if (before != null && before.has(column)) {
                values.put(column.name(), oldValue(EntityMapping.of(table), before, column));
            }
        }
        return Collections.unmodifiableMap(values);
    }

    private static <E, T> @Nullable Object oldValue(
            EntityMapping<E, ?> mapping, BeforeImage<E> before, TableColumn<E, T> column) {
        return mapping.fromMember(column, before.get(column));
    }

    private static <E> Map<String, @Nullable Object> named(
            CdcTable<E, ?> table, List<TableColumn<E, ?>> columns, @Nullable Object[] row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        columns.forEach(
                column -> values.put(column.name(), row[EntityMapping.of(table).indexOf(column)]));
        return Collections.unmodifiableMap(values);
    }

    public static String json(Change<?, ?> change) {
        Change.Operation operation = change.operation();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("schema", change.origin().table().schema());
        fields.put("table", change.origin().table().name());
        fields.put("operation", operation.name().toLowerCase(Locale.ROOT));
        fields.put("position", change.position());
        fields.put("commitTime", change.commitTime());
        fields.put("reprocessing", change.reprocessing());
        fields.put("key", change.keyValues());
        fields.put(
                "before",
                operation == Change.Operation.UPDATE || operation == Change.Operation.DELETE
                        ? change.oldValues()
                        : null);
        fields.put("after", operation == Change.Operation.DELETE ? null : change.newValues());
        StringBuilder json = new StringBuilder();
        append(json, fields);
        return json.toString();
    }

    private static void append(StringBuilder json, @Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            String separator = "";
            json.append('{');
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                append(json.append(separator), field.getKey());
                append(json.append(':'), field.getValue());
                separator = ",";
            }
            json.append('}');
        } else if (value instanceof SqlVariant variant) {
            append(json, variant.value());
        } else if (value == null) {
            json.append("null");
        } else if (value instanceof Boolean || value instanceof Number) {
            json.append(ValueText.format(value));
        } else {
            quote(
                    json,
                    value instanceof byte[] bytes
                            ? Base64.getEncoder().encodeToString(bytes)
                            : ValueText.format(value));
        }
    }

    /** SQL Server stores half a surrogate pair, which UTF-8 can carry only as an escape. */
    private static void quote(StringBuilder json, String text) {
        json.append('"');
        text.codePoints().forEach(point -> {
            if (point == '"' || point == '\\') {
                json.append('\\').append((char) point);
            } else if (point < ' ' || Character.getType(point) == Character.SURROGATE) {
                json.append("\\u").append(HexFormat.of().toHexDigits((char) point));
            } else {
                json.appendCodePoint(point);
            }
        });
        json.append('"');
    }
}
