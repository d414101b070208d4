package io.typedcdc.internal.drift;

import io.typedcdc.DriftFinding.Kind;
import io.typedcdc.DriftFinding.Severity;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.drift.Findings.Sides;
import io.typedcdc.internal.drift.Findings.Subject;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.CaptureStatements;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Compares an entity and its table with the table's capture instances. */
final class CaptureComparison {
    private final TableSpec spec;
    private final SourceSchema schema;
    private final CatalogTable table;
    private final Findings findings;

    CaptureComparison(TableSpec spec, SourceSchema schema, CatalogTable table, Findings findings) {
        this.spec = spec;
        this.schema = schema;
        this.table = table;
        this.findings = findings;
    }

    void run() {
        schema.current(spec).ifPresentOrElse(this::compare, this::absent);
    }

    private void absent() {
        String name = spec.capture().instance();
        if (!schema.cdcEnabled()) {
            findings.breaking(
                    Kind.CDC_OFF,
                    Subject.ENTITY,
                    new Sides("CDC enabled", "CDC disabled"),
                    "The source has no capture instance " + name + " for " + spec.table()
                            + ", because CDC is not enabled for the database.",
                    Comparison.INSTALL + " Enabling the database needs sysadmin.");
        } else if (schema.instance(name).isPresent()) {
            findings.breaking(
                    Kind.INSTANCE_CONFLICT,
                    Subject.ENTITY,
                    new Sides("an instance of " + spec.table(), "an instance of another table"),
                    "Capture instance " + name + " captures another table.",
                    "Give the entity an instance name of its own with @CdcCapture(instance = ...).");
        } else {
            List<String> others =
                    schema.instancesOf(table).stream().map(InstanceSchema::name).toList();
            String choice = String.join(" or ", others) + " with @CdcCapture(instance = ...).";
            findings.breaking(
                    Kind.INSTANCE_MISSING,
                    Subject.ENTITY,
                    new Sides(name, others.isEmpty() ? "none" : String.join(" and ", others)),
                    "The source has no capture instance " + name + " for " + spec.table() + ".",
                    switch (others.size()) {
                        case 0 -> Comparison.INSTALL;
                        case 1 -> Comparison.INSTALL + " Or name " + choice;
                        default -> "Both of the table's slots are taken, so name " + choice;
                    });
        }
    }

    private void compare(InstanceSchema instance) {
        Optional<InstanceSchema> complete = schema.complete(spec).stream().findFirst();
        Set<String> mapped = new HashSet<>();
        for (ColumnSpec declared : spec.columns()) {
            mapped.add(declared.name());
            table.column(declared.name()).ifPresent(column -> {
                mapped.add(column.name());
                if (complete.isEmpty()) {
                    uncaptured(Severity.BREAKING, Subject.of(declared), column, instance, migrate());
                } else if (!instance.captures(column)) {
                    elsewhere(Subject.of(declared), column, instance, complete.get());
                }
            });
        }
        for (CatalogColumn column : table.columns()) {
            if (!mapped.contains(column.name())
                    && spec.capture().covers(column.name())
                    && column.origin() != CatalogColumn.Origin.COMPUTED) {
                uncaptured(
                        Severity.WARNING,
                        new Subject(null, column.name()),
                        column,
                        instance,
                        "The entity does not map it. To leave it out for good, list the others in"
                                + " @CdcCapture(columns = ...). To capture it: " + migrate());
            }
        }
        for (InstanceSchema.Captured captured : instance.columns()) {
            String name = captured.name();
            if (table.column(name).isEmpty()
                    && table.unreadableType(name).isEmpty()
                    && CatalogTable.named(mapped, Function.identity(), name).isEmpty()) {
                findings.warning(
                        Kind.COLUMN_DROPPED,
                        new Subject(null, name),
                        new Sides("a column that " + instance.name() + " captures", "no such column"),
                        "Column " + name + " was dropped, and " + instance.name() + " records NULL for it.",
                        "The entity does not map it. It goes with the next capture instance.");
            }
        }
        netChanges(instance);
        role(instance);
        partitionSwitch(instance);
        condition(instance);
    }

    private void condition(InstanceSchema instance) {
        InstanceSchema.Condition condition = instance.condition();
        if (condition == InstanceSchema.Condition.HALF_ENABLED) {
            findings.breaking(
                    Kind.INSTANCE_HALF_ENABLED,
                    Subject.ENTITY,
                    new Sides("a tracked table", "is_tracked_by_cdc = 0"),
                    "Capture instance " + instance.name() + CaptureStatements.HALF_ENABLED,
                    CaptureStatements.startAgain(spec.table(), instance.name()));
        } else if (condition == InstanceSchema.Condition.NO_COMMAND_ID
                || condition == InstanceSchema.Condition.OLD_INDEX) {
            // A sync reads whichever instance it can.
            boolean readable = schema.complete(spec).stream().anyMatch(InstanceSchema::hasCommandId);
            findings.add(
                    readable || instance.hasCommandId() ? Severity.WARNING : Severity.BREAKING,
                    Kind.INSTANCE_OUTDATED,
                    Subject.ENTITY,
                    new Sides(
                            "an index on __$command_id", instance.hasCommandId() ? "no such index" : "no such column"),
                    "The change table of " + instance.name() + " is older than KB 3030352, "
                            + (instance.hasCommandId()
                                    ? "so the server sorts a large transaction again for each page of it."
                                    : "and lacks __$command_id, without which the order of changes is not known."),
                    migrate());
        }
    }

    /** A sync reads whichever instance has all of its columns, but the wrappers read only the entity's own. */
    private void elsewhere(Subject subject, CatalogColumn column, InstanceSchema own, InstanceSchema complete) {
        findings.breaking(
                Kind.COLUMN_CAPTURED_ELSEWHERE,
                subject,
                new Sides(column.name() + " captured by " + own.name(), "only " + complete.name() + " captures it"),
                "Column " + column.name() + " is not captured by " + own.name()
                        + ", so the entity's wrappers cannot return it.",
                migrate());
    }

    private void uncaptured(
            Severity severity, Subject subject, CatalogColumn column, InstanceSchema instance, String remedy) {
        if (instance.captures(column)) {
            return;
        }
        boolean readded = instance.column(column.name()).isPresent();
        findings.add(
                severity,
                readded ? Kind.COLUMN_READDED : Kind.COLUMN_NOT_CAPTURED,
                subject,
                new Sides(
                        column.name() + " " + column.type() + " captured",
                        instance.name()
                                + (readded ? " captures an earlier column of that name" : " does not capture it")),
                "Column " + column.name()
                        + (readded
                                ? " was dropped and added again, so CDC records NULL for it."
                                : " is not captured by " + instance.name() + "."),
                remedy);
    }

    private void netChanges(InstanceSchema instance) {
        if (!spec.capture().netChanges()) {
            return;
        }
        List<String> key = table.keyOf(spec);
        if (!instance.options().netChanges()) {
            findings.warning(
                    Kind.NET_CHANGES_MISSING,
                    Subject.ENTITY,
                    new Sides("net changes", "all changes only"),
                    "Capture instance " + instance.name() + " does not support net changes.",
                    migrate() + " Or do without them: @CdcCapture(netChanges = false).");
        } else if (table.uniqueKeyOn(key)
                .filter(index -> !instance.isKeyedBy(index))
                .isPresent()) {
            findings.breaking(
                    Kind.NET_KEY_DIFFERS,
                    Subject.of(spec.columns().get(spec.key().get(0))),
                    new Sides(key, instance.key()),
                    "Capture instance " + instance.name() + " nets changes by " + instance.key()
                            + ", so its net changes miss the delete when the entity's key " + key + " is updated.",
                    (instance.key().stream()
                                            .flatMap(name -> table.column(name).stream())
                                            .anyMatch(column -> column.origin() == CatalogColumn.Origin.COMPUTED)
                                    ? "Name"
                                    : "Put @CdcKey on those members, or name")
                            + " the key's index in @CdcCapture(index = ...). " + migrate());
        }
    }

    private void role(InstanceSchema instance) {
        String wanted = spec.capture().role();
        String actual = instance.options().role();
        if (wanted != null && !wanted.equalsIgnoreCase(actual)) {
            findings.warning(
                    Kind.ROLE_DIFFERS,
                    Subject.ENTITY,
                    new Sides(wanted, actual == null ? "no gating role" : actual),
                    "Capture instance " + instance.name() + " is not gated by role " + wanted + ".",
                    migrate());
        }
    }

    /** The server forbids a switch only for a table that is partitioned. */
    private void partitionSwitch(InstanceSchema instance) {
        if (instance.options().partitionSwitch()
                && table.uniqueKeys().stream().anyMatch(key -> key.partitionedBy() != null)) {
            boolean allowed = spec.capture().allowPartitionSwitch();
            findings.warning(
                    allowed ? Kind.PARTITION_SWITCH_ALLOWED : Kind.PARTITION_SWITCH_DIFFERS,
                    Subject.ENTITY,
                    new Sides("no partition switches", "switches allowed"),
                    "Capture instance " + instance.name() + " allows ALTER TABLE ... SWITCH on " + spec.table()
                            + ", and the server records no changes for the rows that it moves.",
                    (allowed
                                    ? "Load the table again after a switch, or forbid it with @CdcCapture(allowPartitionSwitch = false). To forbid it: "
                                    : "")
                            + migrate());
        }
    }

    private String migrate() {
        String create =
                "Create a second capture instance: `typed-cdc migration` or `mvn typed-cdc:migration` writes the scripts, and `migrate` runs them.";
        return SecondInstance.of(spec, schema)
                .map(second -> second.reasonToKeep()
                        .orElse(create + " Both of the table's slots are taken, so recycle " + second.name()
                                + " first."))
                .orElse(create);
    }
}
