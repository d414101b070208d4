package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.StagedChanges;
import io.typedcdc.StagingTables;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.RawChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a table's net changes into insert, update and delete tables. The netting is done in the target, not in memory. */
public final class Staging {

    private final Target target;
    private final TargetTable inserts;
    private final TargetTable updates;
    private final TableLayout deletes;
    private final WorkTable work;

    private final boolean filters;

    /** Creates the tables that are missing. The names are those for inserts, updates and deletes. */
    public Staging(
            Target target,
            List<TableName> names,
            String job,
            ReplicaSpec<?, ?> replica,
            List<CatalogColumn> sourceColumns) {
        this.target = target;
        this.filters = replica.filter() != null;
        Dialect dialect = target.dialect();
        Map<String, String> renames = new HashMap<>(replica.renames());
        for (ColumnSpec column : EntityMapping.of(replica.written()).spec().columns()) {
            String name = Naming.inTarget(replica.naming(), column.name());
            renames.putIfAbsent(column.name(), dialect.isSystemColumn(name) ? name + "_" : dialect.shortened(name, ""));
        }
        this.inserts = open(names.get(0), replica.withRenames(renames), sourceColumns);
        this.updates = open(names.get(1), replica.withRenames(renames), sourceColumns);
        List<CatalogColumn> key = inserts.layout().keyColumns();
        CatalogTable deleted = target.ensureTable(names.get(2), key, key);
        this.deletes = new TableLayout(
                deleted.name(),
                key.stream().map(column -> keyColumnOf(deleted, column)).toList(),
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

    /** Refuses what has no meaning for net changes. */
    public static void requireSuitable(ReplicaSpec<?, ?> replica, @Nullable StagingTables given) {
        replica.requireMirror("Staging");
        if (replica.scope().isPresent()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Staging replaces all rows of its tables, so they cannot be shared by scope(). Give each job tables of its own.");
        }
        if (given != null && replica.table() != null) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Both Replica.into and StagingTables name the staging tables. Leave one out.");
        }
    }

    /** Only the work table is searched by the key, so a staging table needs no index. */
    private TargetTable open(TableName name, ReplicaSpec<?, ?> replica, List<CatalogColumn> sourceColumns) {
        RowShape<?, ?> shape = new RowShape<>(replica.into(name.schema(), name.name()), sourceColumns);
        Map<TableName, CatalogTable> existing = new HashMap<>(target.describeAll(List.of(shape)));
        existing.replaceAll((asked, table) ->
                table.withOnlyKey(shape.in(target.dialect(), Optional.of(table)).keyColumns().stream()
                        .flatMap(column -> table.column(column.name()).stream())
                        .map(CatalogColumn::name)
                        .toList()));
        return TargetTable.open(target, shape, existing, true);
    }

    /** The database would round a key to fit, and so name another row. */
    private CatalogColumn keyColumnOf(CatalogTable deleted, CatalogColumn wanted) {
        return deleted.column(wanted.name())
                .filter(found -> TypeCoverage.stores(found, wanted))
                .orElseThrow(() -> new CdcException(
                        Code.TARGET_UNSUITABLE,
                        deleted.name() + " cannot take the keys of deleted rows. Give it a column " + wanted.name()
                                + " of the type that it has in " + inserts.name() + "."));
    }

    /** The user's tables, as the target spells them. */
    public static List<TableName> existing(Target target, StagingTables given) {
        List<TableName> names = Stream.of(given.inserts(), given.updates(), given.deletes())
                .map(name -> new TableName(given.schema(), name))
                .map(name -> target.dialect()
                        .describe(target.db(), name)
                        .orElseThrow(
                                () -> new CdcException(
                                        Code.NOT_INSTALLED,
                                        "The target has no table " + name
                                                + " that this login may see. Correct the name, grant access to it, or leave StagingTables out to have tables created."))
                        .name())
                .toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The staging tables " + names + " would overwrite each other. Name three different ones.");
        }
        return names;
    }

    /** The tables that it would fill, as the target spells those that exist. */
    public static List<TableName> tables(Target target, String schema, String job, ReplicaSpec<?, ?> replica) {
        List<TableName> names = names(target.dialect(), schema, job, replica);
        Map<TableName, CatalogTable> existing = target.dialect().describeAll(target.db(), names);
        return names.stream()
                .map(name -> existing.containsKey(name) ? existing.get(name).name() : name)
                .toList();
    }

    private static List<TableName> names(Dialect dialect, String schema, String job, ReplicaSpec<?, ?> replica) {
        CdcTable<?, ?> source = replica.source();
        String prefix = requireNonNullElse(
                replica.table(),
                job + "_"
                        + (source.schema().equalsIgnoreCase("dbo")
                                ? ""
                                : Naming.inTarget(replica.naming(), source.schema()) + "_")
                        + Naming.inTarget(replica.naming(), source.name()));
        return Stream.of("_inserts", "_updates", "_deletes")
                .map(suffix ->
                        new TableName(requireNonNullElse(replica.schema(), schema), dialect.shortened(prefix, suffix)))
                .toList();
    }

    /** A row that the filter left out before the change is new to the job. */
    public Edit editFor(RawChange<?, ?> change) {
        Edit edit = filters ? Edit.withOldRow(change) : Edit.of(change);
        try {
            return edit.beforeIsWhole() && inserts.shape().row(requireNonNull(edit.before())) == null
                    ? new Edit(null, edit.after(), edit.position())
                    : edit;
        } catch (RuntimeException e) {
            // Nobody can correct an old row, so one that the filter fails on counts as one that the job may have.
            return edit;
        }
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
