package io.typedcdc.internal.sink;

import io.typedcdc.CdcNaming;
import io.typedcdc.CdcTable;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.apply.Mask;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.Scope;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a replica's state says of its definition, for tools that run none of the user's code. It has no function and no secret. */
public final class ReplicaDefinition {
    private final Identity.Table table;
    private final Fields fields;

    public ReplicaDefinition(Identity.Table table) {
        this.table = table;
        this.fields = Fields.parse(table.definition());
    }

    /** It leaves out what is as by default. */
    static String of(ReplicaSpec<?, ?> spec) {
        Fields fields = new Fields()
                .put("mode", spec.mode() == ReplicaSpec.Mode.MIRROR ? null : spec.mode())
                .put("naming", spec.naming())
                .put("metadata", spec.hasMetadata() ? true : null)
                .put("truncatesTimes", spec.truncatesTimes() ? true : null)
                .put("filtered", spec.filter() != null ? true : null)
                .put("mapped", spec.mapping() != null ? true : null);
        spec.source().columns().forEach(column -> fields.put("reads." + column.name(), true));
        spec.renames().forEach((column, name) -> fields.put("name." + column, name));
        spec.leftOut().forEach(column -> fields.put("leftOut." + column, true));
        spec.masks().forEach((column, mask) -> fields.put("masked." + column, mask.type() == null ? "" : mask.type()));
        spec.scope()
                .ifPresent(scope -> fields.put("scope.column", scope.name())
                        .put("scope.type", scope.type())
                        .put("scope.value", scope.value()));
        return fields.toString();
    }

    /** Empty for a whole table. */
    String scope() {
        return fields.get("scope.value", "");
    }

    public ReplicaSpec.Mode mode() {
        return ReplicaSpec.Mode.valueOf(fields.get("mode", ReplicaSpec.Mode.MIRROR.name()));
    }

    public CdcNaming naming() {
        return CdcNaming.valueOf(fields.get("naming", CdcNaming.AS_IS.name()));
    }

    /** The source's columns that are left out or masked. */
    public Set<String> hidden() {
        Set<String> columns = new HashSet<>(fields.under("leftOut.").keySet());
        columns.addAll(fields.under("masked.").keySet());
        return columns;
    }

    /** How its entity spells a column of the source; empty if it lacks that one. */
    private Optional<String> spellingOf(String column) {
        return fields.has("reads." + column)
                ? Optional.of(column)
                : fields.under("reads.").keySet().stream()
                        .filter(column::equalsIgnoreCase)
                        .findFirst();
    }

    /** As {@link #applyTo}, for all columns of the source's table. Empty unless the replica is known to have their key. */
    public <E, K> Optional<ReplicaSpec<E, K>> applyToTable(CdcTable<E, K> whole) {
        if (whole.keyColumns().isEmpty()
                || whole.keyColumns().stream()
                        .anyMatch(it -> spellingOf(it.name()).isEmpty())) {
            return Optional.empty();
        }
        ReplicaSpec<E, K> spec = applyTo(whole);
        for (TableColumn<E, ?> column : whole.columns()) {
            spec = spellingOf(column.name()).isEmpty() ? spec.leavingOut(column.name()) : spec;
        }
        return Optional.of(spec);
    }

    public boolean isFiltered() {
        return fields.has("filtered");
    }

    public boolean isMapped() {
        return fields.has("mapped");
    }

    /** The replica of an entity as it is now, without a filter or a mapping. Its masks say only what type they give. */
    public <E, K> ReplicaSpec<E, K> applyTo(CdcTable<E, K> entity) {
        ReplicaSpec<E, K> spec = ReplicaSpec.of(entity)
                .into(table.name().schema(), table.name().name())
                .withMode(mode())
                .withDefaults(
                        fields.has("naming") ? CdcNaming.valueOf(fields.get("naming")) : null,
                        fields.has("truncatesTimes"));
        Map<String, String> renames = new HashMap<>();
        for (TableColumn<E, ?> column : entity.columns()) {
            String name = column.name();
            String stored = spellingOf(name).orElse(name);
            if (fields.has("name." + stored)) {
                renames.put(name, fields.get("name." + stored));
            }
            if (fields.has("leftOut." + stored)) {
                spec = spec.leavingOut(name);
            } else if (fields.has("masked." + stored)) {
                String type = fields.get("masked." + stored);
                spec = spec.withMask(name, new Mask("", type.isEmpty() ? null : SqlType.parse(type), value -> null));
            }
        }
        if (fields.has("scope.column")) {
            SqlType type = SqlType.parse(fields.get("scope.type"));
            spec = spec.withScope(new Scope(fields.get("scope.column"), type, ValueText.parse(type.family(), scope())));
        }
        return (fields.has("metadata") ? spec.withMetadata() : spec).withRenames(Map.copyOf(renames));
    }
}
