package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.InstanceSchema;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.source.CaptureInstance;
import io.typedcdc.internal.source.TableList;
import io.typedcdc.processor.drift.EntitiesFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/**
 * Tables that are named by pattern, for the commands that otherwise take entities. Each becomes an entity without a class or
 * wrappers, which maps the columns that are captured and asks for those that have been added since.
 *
 * @param leftOut patterns of the columns that must not reach the target
 * @param withColumns patterns of columns that are wanted although they are masked, or their capture instance was made without them
 */
public record TableSelection(
        TablePatterns tables, List<String> leftOut, List<String> withColumns, boolean acceptSizeLimit) {
    /**
     * What the selection comes to at present.
     *
     * @param notes the columns that are passed over for good, and why
     * @param lacks the columns that are wanted and not captured, and what to do
     * @param provisional whether a table is to get other columns once it has been read further
     * @param refused the tables that have no entity, and why
     */
    record Selected(
            SourceSchema schema,
            List<TableSpec> specs,
            List<String> notes,
            List<String> lacks,
            boolean provisional,
            Map<TableName, CdcException> refused) {}

    /**
     * Tells {@code notes} of each column that the entities do not map.
     *
     * @param target if its syncs stay with a table's older capture instance, so does the entity
     */
    public Entities load(DataSource source, Optional<? extends DataSource> target, Consumer<String> notes) {
        try (Db db = Db.open(source, "source")) {
            List<TableList.Table> listed = TableList.tables(db);
            List<Replicated> readers =
                    target.map(it -> Replicated.allIn(it, listed)).orElse(List.of());
            Selected selected = select(db, listed, Replicated.NOTHING, readers, List.of(), "NAME");
            selected.refused().values().stream().findFirst().ifPresent(refusal -> {
                throw refusal;
            });
            selected.notes().forEach(notes);
            selected.lacks().forEach(notes);
            return new Entities(selected.specs().stream()
                    .map(spec -> new EntitiesFile.Entry(spec, List.of()))
                    .toList());
        }
    }

    /**
     * Looks at the source as it is now.
     *
     * @param known what {@code sync} has done so far
     * @param readers the syncs that are to keep their columns
     */
    Selected select(
            Db db,
            List<TableList.Table> listed,
            Replicated known,
            List<Replicated> readers,
            Collection<CaptureInstance> instances,
            String sync) {
        List<TableName> names = tables.among(db, listed, known.current());
        SourceSchema schema = SchemaReader.captured(db, names);
        Columns columns = new Columns(
                ColumnPatterns.of("--leave-out", leftOut),
                ColumnPatterns.of("--with-column", withColumns),
                acceptSizeLimit,
                sync);
        columns.leftOut.requireAllIn(schema.tables().values());
        columns.asked.requireAllIn(schema.tables().values());
        tables.idleExclusions(listed).map(TablePatterns::idle).forEach(columns.notes::add);
        Set<String> taken = TableDescription.instanceNames(schema);

        List<TableSpec> specs = new ArrayList<>();
        Map<TableName, CdcException> refused = new LinkedHashMap<>();
        boolean provisional = false;
        for (CatalogTable table : schema.tables().values()) {
            TableDescription newest = TableDescription.of(schema, table)
                    .keeping(column -> !columns.leftOut.match(table.name(), column.name())
                            && readers.stream().anyMatch(it -> it.reads(table.name(), column.id())));
            TableDescription read = columns.keyOf(newest).isEmpty()
                    ? newest.withoutKeyAt(known.position(table.name()), instances)
                    : newest;
            if (!Objects.equals(read.instance(), newest.instance())) {
                provisional = true;
                columns.lacks.add(
                        table.name() + " has no key, so it gets any new columns only once the sync has read up to"
                                + " its new capture instance. With --once, run again.");
            }
            try {
                specs.add(specOf(read, columns.toCapture(newest), columns, taken));
            } catch (CdcException e) {
                refused.put(table.name(), e);
            }
        }
        return new Selected(schema, specs, columns.notes, columns.lacks, provisional, refused);
    }

    boolean asksFor(TableName table, String column) {
        return ColumnPatterns.of("--with-column", withColumns).match(table, column);
    }

    private TableSpec specOf(TableDescription read, List<String> toCapture, Columns columns, Set<String> taken) {
        CatalogTable table = read.table();
        List<String> key =
                columns.keyOf(read).map(CatalogTable.UniqueKey::columns).orElse(List.of());
        columns.leftOut.requireNoneIn(table.name(), key);
        List<CatalogColumn> mapped = table.columns().stream()
                .filter(column -> toCapture.contains(column.name()) && columns.isUsable(read, column))
                .toList();
        if (mapped.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "No column of " + table.name() + " can be replicated. Leave the table out with --exclude.");
        }
        boolean isNew = read.instance() == null;
        return read.spec(
                mapped,
                key,
                new CaptureSpec(
                        isNew ? read.takeInstanceName(taken) : read.family(),
                        null,
                        // The default of the server and of entities, which may come to read the same instance.
                        isNew && !key.isEmpty(),
                        // The instance then remembers the key, whatever indexes come later.
                        columns.keyOf(read)
                                .filter(index -> isNew && !index.primary())
                                .map(CatalogTable.UniqueKey::name)
                                .orElse(null),
                        toCapture,
                        null,
                        true,
                        acceptSizeLimit));
    }

    /** Decides on each column, and keeps the reasons. */
    private static final class Columns {
        private final ColumnPatterns leftOut;
        private final ColumnPatterns asked;
        private final boolean acceptSizeLimit;
        private final String sync;
        private final List<String> notes = new ArrayList<>();
        private final List<String> lacks = new ArrayList<>();

        Columns(ColumnPatterns leftOut, ColumnPatterns asked, boolean acceptSizeLimit, String sync) {
            this.acceptSizeLimit = acceptSizeLimit;
            this.leftOut = leftOut;
            this.asked = asked;
            this.sync = sync;
        }

        /** A login that may install sees through masks, and would copy what they hide. */
        boolean isUsable(TableDescription table, CatalogColumn column) {
            return table.hasValues(column) && table.obstacle(column).isEmpty() && !staysMasked(table, column);
        }

        private boolean staysMasked(TableDescription table, CatalogColumn column) {
            return column.masked() && !asked.match(table.table().name(), column.name());
        }

        Optional<CatalogTable.UniqueKey> keyOf(TableDescription table) {
            return table.key(column -> isUsable(table, column), table::isInstancesKey);
        }

        /** What is captured stays so, since others may read it. */
        List<String> toCapture(TableDescription described) {
            TableName table = described.table().name();
            InstanceSchema instance = described.instance();
            described
                    .table()
                    .unreadable()
                    .forEach((column, type) -> note(table, column, "its type " + type + " is not supported"));
            List<String> names = new ArrayList<>();
            for (CatalogColumn column : described.table().columns()) {
                String name = column.name();
                String option = "--with-column " + Hints.quoted(NamePattern.naming(table.schema(), table.name(), name));
                Optional<String> obstacle = described
                        .obstacle(column)
                        .or(() -> Optional.of("it is masked. To copy its real values, add " + option)
                                .filter(it -> staysMasked(described, column)));
                obstacle.ifPresent(why -> note(table, name, why));
                if (instance != null && instance.captures(column)) {
                    names.add(name);
                } else if (obstacle.isEmpty() && !leftOut.match(table, name)) {
                    if (instance == null) {
                        names.add(name);
                    } else if (asked.match(table, name)
                            || instance.column(name).isPresent()
                            || Successor.wasAdded(name, instance)) {
                        names.add(name);
                        lacks.add("Column " + table + "." + name + " is not captured yet, and so not replicated."
                                + " Name it in --leave-out, or " + migrate(described)
                                + (asked.match(table, name) ? " " + option : ""));
                    } else {
                        note(
                                table,
                                name,
                                instance.name() + " does not capture it. To add it, " + migrate(described) + " "
                                        + option);
                    }
                }
            }
            return names;
        }

        private void note(TableName table, String column, String why) {
            if (!leftOut.match(table, column)) {
                notes.add("Column " + table + "." + column + " is not replicated: " + why
                        + (why.contains(" --") ? "" : "."));
            }
        }

        /** With the options without which it would capture what is left out, or refuse what is accepted. */
        private String migrate(TableDescription described) {
            TableName table = described.table().name();
            String uncaptured = described.table().columns().stream()
                    .filter(column -> leftOut.match(table, column.name()) && !described.hasValues(column))
                    .map(column -> " --leave-out "
                            + Hints.quoted(NamePattern.naming(table.schema(), table.name(), column.name())))
                    .collect(Collectors.joining());
            InstanceSchema newest =
                    TableDescription.of(described.schema(), described.table()).instance();
            String inTheWay = newest == null || newest.equals(described.instance())
                    ? ""
                    : "drop " + newest.name() + " with sys.sp_cdc_disable_table once nobody reads it, and ";
            return inTheWay + "run: typed-cdc migrate --table "
                    + Hints.quoted(NamePattern.naming(table.schema(), table.name()))
                    + uncaptured + (acceptSizeLimit ? " --accept-size-limit" : "")
                    + (described.schema().instancesOf(described.table()).size() > 1
                            ? " --consumer " + Hints.quoted(sync)
                            : "");
        }
    }
}
