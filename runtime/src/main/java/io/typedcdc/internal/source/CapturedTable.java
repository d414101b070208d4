package io.typedcdc.internal.source;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.DriftFinding;
import io.typedcdc.Lsn;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.drift.Comparison;
import io.typedcdc.internal.drift.InstanceSchema;
import io.typedcdc.internal.drift.SchemaReader;
import io.typedcdc.internal.drift.SourceSchema;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A source table with its capture instances, of which at least one has every mapped column. A table has two while it
 * rolls over: from the newer one's floor on, every change is in both.
 */
public final class CapturedTable<E, K> {
    private static final String INSTANCES = "SELECT " + CaptureInstance.COLUMNS
            + " FROM cdc.change_tables t ORDER BY t.create_date DESC, t.object_id DESC;";

    private final SourceTable<E, K> source;
    private final List<DriftFinding> drift;
    private final List<CaptureInstance> instances = new ArrayList<>();
    private final List<Capture> newestFirst = new ArrayList<>();
    private final TableIdentity identity;
    private final List<CaptureInstance> ofDatabase;

    private CapturedTable(CdcTable<E, K> table, List<CaptureInstance> all, SourceSchema schema) {
        TableSpec spec = EntityMapping.of(table).spec();
        this.ofDatabase = all;
        this.drift = Comparison.of(spec, schema);
        this.source = SourceTable.of(schema, table, drift);
        List<InstanceSchema> own = schema.instancesOf(source.catalog());
        for (CaptureInstance instance : all) {
            for (InstanceSchema described : own) {
                if (described.objectId() == instance.objectId()) {
                    add(instance, described);
                }
            }
        }
        if (newestFirst.stream().noneMatch(Capture::isComplete)) {
            throw noAccess(spec, null);
        }
        this.identity = new TableIdentity(
                source.catalog().name(),
                instances.get(0).tableId(),
                instances.stream().map(CaptureInstance::identity).collect(toSet()),
                ScanOrder.of(source).map(ScanOrder::identity).orElse(""),
                source.columns().stream().collect(toMap(CatalogColumn::id, CatalogColumn::type, (one, same) -> one)));
    }

    public static <E, K> CapturedTable<E, K> describe(Db db, CdcTable<E, K> table) {
        TableSpec spec = EntityMapping.of(table).spec();
        return new CapturedTable<>(table, instances(db, spec), SchemaReader.captured(db, List.of(spec.table())));
    }

    /** Takes the same few round trips for any number of tables. */
    public static Map<CdcTable<?, ?>, CapturedTable<?, ?>> describeAll(Db db, List<? extends CdcTable<?, ?>> tables) {
        Map<CdcTable<?, ?>, CapturedTable<?, ?>> described = new LinkedHashMap<>();
        List<TableSpec> specs =
                tables.stream().map(table -> EntityMapping.of(table).spec()).toList();
        if (!specs.isEmpty()) {
            List<CaptureInstance> all = instances(db, specs.get(0));
            SourceSchema schema = SchemaReader.captured(
                    db, specs.stream().map(TableSpec::table).toList());
            tables.forEach(table -> described.computeIfAbsent(table, it -> new CapturedTable<>(it, all, schema)));
        }
        return described;
    }

    /** Read before the schema, so that the schema is no older than their DDL counts. */
    private static List<CaptureInstance> instances(Db db, TableSpec first) {
        try {
            return db.list("list the capture instances", INSTANCES, CaptureInstance::read);
        } catch (DatabaseException e) {
            if (e.code() == Code.NOT_INSTALLED) {
                // CDC is off, which the comparison reports.
                return List.of();
            }
            throw e.code() == Code.ACCESS_DENIED ? noAccess(first, e) : e;
        }
    }

    private void add(CaptureInstance instance, InstanceSchema described) {
        instances.add(instance);
        if (described.hasCommandId() && !Lsn.ZERO.equals(instance.floor())) {
            newestFirst.add(new Capture(
                    instance,
                    source.columns().stream().mapToInt(described::ordinalOf).toArray(),
                    described.columns().size()));
        }
    }

    /** The differences that do not keep its changes from being read. */
    public List<DriftFinding> drift() {
        return drift;
    }

    static CdcException notInstalled(TableSpec spec, @Nullable Throwable cause) {
        return new CdcException(
                Code.NOT_INSTALLED,
                "The source has no capture instance " + spec.capture().instance() + " for " + spec.table() + ". "
                        + Comparison.INSTALL,
                cause);
    }

    static CdcException noAccess(TableSpec spec, @Nullable Throwable cause) {
        String role = spec.capture().role();
        return new CdcException(
                Code.ACCESS_DENIED,
                "This login may not read the changes of " + spec.table() + ". Run: GRANT SELECT ON "
                        + spec.table().quoted()
                        + " TO <user>; GRANT SELECT ON SCHEMA::cdc TO <user>; "
                        + (role == null
                                ? "and add the user to the gating role, if there is one."
                                : "ALTER ROLE " + Sql.identifier(role) + " ADD MEMBER <user>;"),
                cause);
    }

    public SourceTable<E, K> source() {
        return source;
    }

    public TableIdentity identity() {
        return identity;
    }

    public TableSpec spec() {
        return source.spec();
    }

    /** The readable instances, newest first, with their floors as they were when the table was last described or polled. */
    public List<Capture> captures() {
        return newestFirst;
    }

    /** All of the table's instances, readable or not. */
    List<CaptureInstance> instances() {
        return instances;
    }

    /** Takes over the floors of the table's instances. False if more than those has changed. */
    boolean takeFloors(List<CaptureInstance> latest) {
        if (latest.size() != instances.size()
                || !latest.stream().allMatch(it -> instances.stream().anyMatch(it::isDescribedBy))) {
            return false;
        }
        for (CaptureInstance instance : latest) {
            instances.replaceAll(known -> instance.isDescribedBy(known) ? instance : known);
            newestFirst.stream()
                    .filter(capture -> instance.isDescribedBy(capture.instance()))
                    .forEach(capture -> capture.update(instance));
        }
        return true;
    }

    /** Whether one of these {@linkplain CaptureInstance#identity() instances} captures another table. */
    boolean isAnyOfAnotherTable(Set<String> identities) {
        return ofDatabase.stream()
                .anyMatch(it -> it.tableId() != identity.objectId() && identities.contains(it.identity()));
    }

    /** The newest instance that has every mapped column and every change from {@code from} on. */
    public Optional<Capture> completeFrom(Lsn from) {
        return newestFirst.stream()
                .filter(capture -> capture.isComplete() && capture.instance().covers(from))
                .findFirst();
    }

    /**
     * The instance to read {@code from} in. Before the instance with a new column began, that is one without the column;
     * the column's values then come from the table itself, by the key.
     */
    public Optional<Capture> captureFor(Lsn from) {
        return completeFrom(from)
                .or(() -> newestFirst.stream()
                        .filter(capture -> capture.instance().covers(from)
                                && !spec().key().isEmpty()
                                && spec().key().stream().allMatch(capture::has))
                        .findFirst());
    }

    /** Where a better instance than {@code current} begins, so that reading must go on there and leave this one free to drop. */
    Optional<Lsn> handoverAfter(Capture current, Lsn from) {
        return newestFirst.stream()
                .map(capture -> capture.instance().floor())
                .filter(floor -> floor != null
                        && floor.isAfter(from)
                        && !captureFor(floor).equals(Optional.of(current)))
                .min(Comparator.naturalOrder());
    }

    /** The oldest LSN for which an instance has every mapped column; empty until capture has reached one. */
    public Optional<Lsn> floor() {
        return newestFirst.stream()
                .filter(Capture::isComplete)
                .map(capture -> capture.instance().floor())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }
}
