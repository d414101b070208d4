package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.StagedChanges;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Splits a table's net changes into insert, update and delete tables. The netting is done in the target, not in memory. */
public final class Staging {

    private final Target target;
    private final TargetTable inserts;
    private final TargetTable updates;
    private final TableLayout deletes;
    private final WorkTable work;

    /** Creates the tables that are missing. */
    public Staging(
            Target target, String schema, String job, ReplicaSpec<?, ?> replica, List<CatalogColumn> sourceColumns) {
        this.target = target;
        Dialect dialect = target.dialect();
        List<TableName> names = names(dialect, schema, job, replica.source());
        Map<String, String> renames = new HashMap<>();
        for (ColumnSpec column : EntityMapping.of(replica.source()).spec().columns()) {
            String name = column.name();
            renames.put(name, dialect.isSystemColumn(name) ? name + "_" : dialect.shortened(name, ""));
        }
        ReplicaSpec<?, ?> renamed = replica.withRenames(renames);
        RowShape<?, ?> shape = new RowShape<>(renamed.into(schema, names.get(0).name()), sourceColumns);
        this.inserts = TargetTable.open(target, shape, true);
        this.updates = TargetTable.open(
                target, new RowShape<>(renamed.into(schema, names.get(1).name()), sourceColumns), true);
        List<CatalogColumn> key = inserts.layout().keyColumns();
        CatalogTable deleted = target.ensureTable(names.get(2), key, key);
        this.deletes = new TableLayout(
                deleted.name(),
                key.stream()
                        .map(column -> deleted.column(column.name()).orElse(column))
                        .toList(),
                List.of(),
                List.of());
        this.work = new WorkTable(inserts, job);
        work.create();
        if (!types(inserts).equals(types(updates))) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    inserts.name() + " and " + updates.name()
                            + " differ in their column types. Make them alike, or drop them to have them created.");
        }
    }

    /** The tables that it would fill, as the target spells those that exist. */
    public static List<TableName> tables(Target target, String schema, String job, CdcTable<?, ?> source) {
        List<TableName> names = names(target.dialect(), schema, job, source);
        Map<TableName, CatalogTable> existing = target.dialect().describeAll(target.db(), names);
        return names.stream()
                .map(name -> existing.containsKey(name) ? existing.get(name).name() : name)
                .toList();
    }

    private static List<TableName> names(Dialect dialect, String schema, String job, CdcTable<?, ?> source) {
        String prefix =
                job + "_" + (source.schema().equalsIgnoreCase("dbo") ? "" : source.schema() + "_") + source.name();
        return Stream.of("_inserts", "_updates", "_deletes")
                .map(suffix -> new TableName(schema, dialect.shortened(prefix, suffix)))
                .toList();
    }

    /** Replaces the tables' rows. The caller has a transaction open. */
    public StagedChanges fill(Stream<Edit> edits, boolean reprocessing) {
        NetBuffer.netInBatches(inserts, edits, this::put);
        List<CatalogColumn> all = inserts.layout().columns();
        // A row that came and went is nothing, unless a load or an earlier run has seen it in between.
        StagedChanges staged = new StagedChanges(
                refill(inserts.layout(), all, work.is(Action.UPSERT) + " AND " + work.existed(false)),
                refill(updates.layout(), all, work.is(Action.UPSERT) + " AND " + work.existed(true)),
                refill(
                        deletes,
                        inserts.layout().keyColumns(),
                        work.is(Action.DELETE) + (reprocessing ? "" : " AND " + work.existed(true))));
        work.clear();
        return staged;
    }

    private void put(List<Write> deleted, List<Write> upserted) {
        if (inserts.layout().keyHasEqualVariants() && !deleted.isEmpty()) {
            // Of keys that the database takes for one, the first to be put says whether the row existed.
            work.put(List.of(), upserted.stream().filter(Write::existed).toList());
        }
        work.put(deleted, upserted);
    }

    private StagedChanges.Table refill(TableLayout table, List<CatalogColumn> from, String condition) {
        Dialect dialect = target.dialect();
        TableName name = table.name();
        target.write(name, "DELETE FROM " + dialect.quote(name));
        int rows = target.write(
                name,
                dialect.insertInto(table) + " SELECT " + dialect.names("w.", from) + " FROM " + work.quoted()
                        + " w WHERE " + condition);
        return new StagedChanges.Table(name.schema(), name.name(), rows);
    }

    private static List<String> types(TargetTable table) {
        return table.layout().columns().stream()
                .map(column -> column.type() + column.traits().type())
                .toList();
    }
}
