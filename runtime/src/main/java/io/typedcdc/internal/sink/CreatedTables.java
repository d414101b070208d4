package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.internal.apply.RowShape;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.TargetComparison;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records which target tables a sync has created, since it alters no others. Called outside a transaction. */
final class CreatedTables {
    private static final Logger LOG = LoggerFactory.getLogger(CreatedTables.class);
    private static final String NAME = "typed_cdc_created";

    private final Target target;
    private final TableWatch watch;
    private final TableName name;

    private final OwnTable records;

    CreatedTables(Target target, TableWatch watch) {
        this.watch = watch;
        this.target = target;
        this.name = new TableName(target.defaultSchema(), NAME);

        this.records = new OwnTable(
                target,
                name,
                2,
                "table_schema nvarchar(128)",
                "table_name nvarchar(256)",
                "table_id bigint",
                "checkpoint_id bigint");
    }

    void record(List<TableName> names) {
        if (!names.isEmpty()) {
            watch.watch(names);
            List<Identity.Table> tables =
                    names.stream().map(it -> watch.identify(it, "")).toList();
            orWarn("record the tables that it created, and so will not alter them", () -> {
                records.createIfMissing(CheckpointRow.TABLE);
                records.delete(tables.stream()
                        .map(it -> List.<Object>of(it.name().schema(), it.name().name()))
                        .toList());
                records.insert(tables.stream()
                        .map(it ->
                                List.<Object>of(it.name().schema(), it.name().name(), it.objectId(), it.checkpointId()))
                        .toList());
            });
        }
    }

    /** Widens and adds the columns that the replicas need, and returns the tables that it tried. */
    List<TableName> alter(List<RowShape<?, ?>> shapes, Map<TableName, CatalogTable> existing) {
        List<TableName> tried = new ArrayList<>();
        for (RowShape<?, ?> shape : shapes) {
            CatalogTable table = existing.get(shape.targetName(target.defaultSchema()));
            List<String> statements = table == null ? List.of() : TargetComparison.alterations(target, shape, table);
            if (table != null && !statements.isEmpty() && has(table.name())) {
                tried.add(table.name());
                for (String statement : statements) {
                    LOG.info("Altering a replica's table: {}", statement);
                    // What the table then cannot take stops the sync, with its own remedy.
                    orWarn(
                            "alter " + table.name(),
                            () -> target.dialect()
                                    .piecesOf(statement)
                                    .forEach(it -> target.db().execute("alter " + table.name(), it)));
                }
            }
        }
        return tried;
    }

    /** False also for a table that somebody has put in the place of a created one. */
    private boolean has(TableName table) {
        if (!target.hasOwnTable(name)) {
            return false;
        }
        watch.watch(List.of(table));
        Identity.Table now = watch.identify(table, "");
        return records
                .select(
                        Map.of("table_schema", table.schema(), "table_name", table.name()),
                        row -> new Identity.Table(table, "", row.getLong(3), row.getLong(4)))
                .stream()
                .anyMatch(known -> !now.isAnotherThan(known));
    }

    private static void orWarn(String what, Runnable work) {
        try {
            work.run();
        } catch (CdcException e) {
            if (e.isTransient()) {
                throw e;
            }
            LOG.warn("A sync could not {}: {}", what, e.getMessage());
        }
    }
}
