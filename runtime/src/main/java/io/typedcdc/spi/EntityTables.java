package io.typedcdc.spi;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcTable;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import java.util.ArrayList;
import java.util.List;

/** What the testkit needs of an entity's table, since it may not be a module that can see internals. */
public final class EntityTables {
    private EntityTables() {}

    /**
     * Returns the T-SQL that creates the table with its declared types and its key, and its schema if that is missing.
     */
    public static String createScript(CdcTable<?, ?> table) {
        TableSpec spec = EntityMapping.of(table).spec();
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < spec.columns().size(); i++) {
            ColumnSpec column = spec.columns().get(i);
            boolean notNull = column.required() || spec.key().contains(i);
            parts.add(Sql.identifier(column.name()) + " " + column.type() + (notNull ? " NOT NULL" : " NULL"));
        }
        if (!spec.key().isEmpty() && !spec.keyAssumed()) {
            String index = spec.capture().index();
            parts.add(spec.key().stream()
                    .map(i -> Sql.identifier(spec.columns().get(i).name()))
                    .collect(joining(
                            ", ",
                            index == null ? "PRIMARY KEY (" : "CONSTRAINT " + Sql.identifier(index) + " UNIQUE (",
                            ")")));
        }
        return Sql.createSchemaIfMissing(spec.table().schema()) + "\nCREATE TABLE "
                + spec.table().quoted() + " (" + String.join(", ", parts) + ");";
    }
}
