package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.RowShape;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.CatalogDialect;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.TryAgain;
import io.typedcdc.internal.model.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the replicas' tables, and later tells with one query whether that description still holds. */
final class TableWatch {
    private final Target target;
    private final Dialect dialect;
    private final TableName checkpoints;
    private final Map<TableName, CatalogDialect.Stamp> stamps = new HashMap<>();
    private final Set<TableName> replicas = new LinkedHashSet<>();
    private final Set<TableName> workTables = new LinkedHashSet<>();

    /** Whether the last commit that wrote a replica was refused because of a changed definition. It outlives this object. */
    private final AtomicBoolean refused;

    TableWatch(Target target, AtomicBoolean refused) {
        this.target = target;
        this.dialect = target.dialect();
        this.checkpoints = new TableName(target.defaultSchema(), CheckpointRow.TABLE);
        this.refused = refused;
    }

    /** The stamps are taken first, so that no change can fall between the two unseen. That needs the tables' real names. */
    Map<TableName, CatalogTable> describe(List<RowShape<?, ?>> shapes) {
        if (!dialect.stampsDefinitions()) {
            stamps.clear();
            return target.describeAll(shapes);
        }
        stamp(shapes.stream()
                .map(shape -> shape.targetName(target.defaultSchema()))
                .flatMap(name -> dialect.isSqlServer()
                        ? Stream.of(name)
                        : Stream.of(name.schema(), name.schema().toLowerCase(Locale.ROOT))
                                .flatMap(schema -> Stream.of(
                                                name.name(), name.name().toLowerCase(Locale.ROOT))
                                        .map(table -> new TableName(schema, table)))));
        Map<TableName, CatalogTable> existing = target.describeAll(shapes);
        if (existing.values().stream().map(CatalogTable::name).allMatch(stamps::containsKey)) {
            return existing;
        }
        stamp(existing.values().stream().map(CatalogTable::name));
        return target.describeAll(shapes);
    }

    /** Takes the tables once they all exist. */
    void watch(List<TableName> tables) {
        replicas.addAll(tables);
        List<TableName> unstamped = Stream.concat(Stream.of(checkpoints), tables.stream())
                .filter(table -> !stamps.containsKey(table))
                .toList();
        if (!unstamped.isEmpty()) {
            dialect.assignObjectIds(target.db(), unstamped);
            stamps.putAll(dialect.stamps(target.db(), unstamped));
        }
    }

    void watchWorkTable(TableName table) {
        workTables.add(table);
    }

    private void stamp(Stream<TableName> tables) {
        stamps.clear();
        stamps.putAll(dialect.stamps(
                target.db(),
                Stream.concat(Stream.of(checkpoints), tables).distinct().toList()));
    }

    Identity.Table identify(TableName table, String content) {
        return new Identity.Table(table, content, objectId(stamps, table), objectId(stamps, checkpoints));
    }

    private static long objectId(Map<TableName, CatalogDialect.Stamp> stamps, TableName table) {
        CatalogDialect.Stamp stamp = stamps.get(table);
        return stamp == null ? 0 : stamp.objectId();
    }

    /** Whether a replica's table is known to have changed, or a work table to have gone. */
    boolean seesChange() {
        List<TableName> needed = dialect.stampsDefinitions() ? List.copyOf(workTables) : List.of();
        Map<TableName, CatalogDialect.Stamp> now = dialect.stamps(
                target.db(), Stream.concat(replicas.stream(), needed.stream()).toList());
        return differ(replicas, now) || !now.keySet().containsAll(needed);
    }

    /** Any thread may ask it, on a connection of its own. */
    boolean haveChanged(Target on, List<TableName> tables) {
        return differ(tables, dialect.stamps(on.db(), tables));
    }

    private boolean differ(Collection<TableName> tables, Map<TableName, CatalogDialect.Stamp> now) {
        return tables.stream().anyMatch(table -> !Objects.equals(stamps.get(table), now.get(table)));
    }

    /**
     * Refuses to commit rows that went to another table than was described. The try after that lets a changed definition pass: it
     * has only just been described, so the change is likely its own, as when a trigger adds a partition.
     */
    void requireUnchanged(List<TableName> written) {
        if (written.isEmpty()) {
            return;
        }
        Map<TableName, CatalogDialect.Stamp> now = dialect.stamps(target.db(), written);
        if (written.stream().anyMatch(table -> objectId(stamps, table) != objectId(now, table))) {
            throw changed(null);
        }
        if (!refused.getAndSet(false) && differ(written, now)) {
            refused.set(true);
            throw changed(null);
        }
    }

    static TryAgain changed(@Nullable CdcException cause) {
        return new TryAgain(
                Code.TARGET_UNSUITABLE,
                "A replica's table was altered, dropped, renamed or replaced while the sync was at work. Run again.",
                cause);
    }
}
