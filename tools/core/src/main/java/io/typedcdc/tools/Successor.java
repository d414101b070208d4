package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.DriftFinding;
import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.InstanceSchema;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.InstanceFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides whether a table needs a new capture instance, and with which arguments. */
final class Successor {
    private static final int LONGEST_NAME = 100;
    private static final Pattern TOKEN = Pattern.compile(
            "/\\*.*?\\*/|\\[(?:[^]]|]])*+]|\"(?:[^\"]|\"\")*+\"|'[^']*+'|[\\w@#$]+|\\S",
            Pattern.UNICODE_CHARACTER_CLASS);

    private Successor() {}

    /** Whether a new capture instance is the remedy. */
    static boolean settles(DriftFinding finding) {
        return isUncaptured(finding)
                || Set.of(
                                Kind.NET_CHANGES_MISSING,
                                Kind.NET_KEY_DIFFERS,
                                Kind.ROLE_DIFFERS,
                                Kind.PARTITION_SWITCH_DIFFERS,
                                Kind.INSTANCE_OUTDATED)
                        .contains(finding.kind());
    }

    static boolean isUncaptured(DriftFinding finding) {
        return finding.kind() == Kind.COLUMN_NOT_CAPTURED || finding.kind() == Kind.COLUMN_READDED;
    }

    /** @param specs entities that share one instance */
    static Optional<CaptureSpec> of(List<TableSpec> specs, SourceSchema schema, List<DriftFinding> findings) {
        TableSpec first = specs.get(0);
        return schema.current(first).flatMap(old -> {
            CatalogTable table = schema.table(first.table()).orElseThrow();
            List<String> columns = table.columns().stream()
                    .map(CatalogColumn::name)
                    .filter(name -> old.key().contains(name) || specs.stream().anyMatch(spec -> wants(spec, name, old)))
                    .toList();
            boolean needed = findings.stream()
                    .filter(Successor::settles)
                    .anyMatch(finding -> finding.member().isPresent()
                            || finding.column().map(columns::contains).orElse(true));
            return needed ? Optional.of(arguments(specs, schema, table, old, columns)) : Optional.empty();
        });
    }

    /** A column that the old instance lacks although no DDL added it was left out on purpose, and stays out unless it is mapped. */
    private static boolean wants(TableSpec spec, String column, InstanceSchema old) {
        if (!spec.capture().columns().isEmpty()) {
            return spec.capture().covers(column);
        }
        return spec.columns().stream().anyMatch(mapped -> mapped.name().equalsIgnoreCase(column))
                || old.column(column).isPresent()
                || wasAdded(column, old);
    }

    static boolean wasAdded(String column, InstanceSchema old) {
        return old.history().stream()
                .flatMap(ddl -> addedBy(ddl.command()).stream())
                .anyMatch(column::equalsIgnoreCase);
    }

    /** The names straight after ADD, or after a comma outside parentheses. A constraint's column is neither. */
    private static List<String> addedBy(String ddl) {
        List<String> names = new ArrayList<>();
        boolean adding = false;
        boolean isFirst = false;
        int depth = 0;
        for (Matcher tokens = TOKEN.matcher(ddl); tokens.find(); ) {
            String token = tokens.group();
            if (token.startsWith("/*")) {
                continue;
            }
            if (isFirst) {
                String end = token.substring(token.length() - 1);
                boolean quoted = token.length() > 1 && "]\"".contains(end);
                names.add(quoted ? token.substring(1, token.length() - 1).replace(end + end, end) : token);
            }
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            boolean isAdd = token.equalsIgnoreCase("ADD");
            adding |= isAdd;
            isFirst = isAdd || (adding && depth == 0 && token.equals(","));
        }
        return names;
    }

    /** What the entities do not say stays as it was, the gating role above all. */
    private static CaptureSpec arguments(
            List<TableSpec> specs, SourceSchema schema, CatalogTable table, InstanceSchema old, List<String> columns) {
        CaptureSpec wanted = specs.get(0).capture();
        String name = InstanceFamily.successor(wanted.instance(), old.name());
        // Another table, such as Orders_v2, may have an instance of that name.
        while (schema.instance(name).isPresent()) {
            name = InstanceFamily.successor(wanted.instance(), name);
        }
        if (name.length() > LONGEST_NAME) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The next capture instance would be " + name + ", and SQL Server allows 100 characters. Give "
                            + specs.get(0).entity()
                            + " a shorter name with @CdcCapture(instance = ...), and install that.");
        }
        InstanceSchema.Options kept = old.options();
        Optional<CatalogTable.UniqueKey> key = specs.stream()
                .filter(spec -> spec.capture().netChanges())
                .findFirst()
                .flatMap(spec -> table.uniqueKeyOn(table.keyOf(spec)))
                .or(() -> table.uniqueKeyOn(old.key()));
        return new CaptureSpec(
                name,
                wanted.role() == null ? kept.role() : wanted.role(),
                kept.netChanges()
                        || specs.stream().anyMatch(spec -> spec.capture().netChanges()),
                // A primary key's name is often generated, and differs between databases.
                wanted.index() == null
                        ? key.filter(index -> !index.primary())
                                .map(old::indexName)
                                .orElse(null)
                        : wanted.index(),
                columns,
                wanted.filegroup() == null ? kept.filegroup() : wanted.filegroup(),
                wanted.allowPartitionSwitch() && kept.partitionSwitch(),
                wanted.acceptSizeLimit());
    }
}
