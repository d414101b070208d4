package io.typedcdc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcNaming;
import io.typedcdc.CdcTable;
import io.typedcdc.Replica;
import io.typedcdc.TableColumn;
import io.typedcdc.internal.apply.Mask;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.model.Naming;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.spi.Codec;
import io.typedcdc.spi.MappedColumn;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the replicas of a command-line sync keep, and where.
 *
 * @param modes by table pattern; the last that matches counts
 * @param into target names by table pattern, in which {@code *} stands for the source's schema or table
 * @param leftOut column patterns, as are {@code hashed}
 */
public record ReplicaOptions(
        Mode mode,
        Map<String, Mode> modes,
        Map<String, String> into,
        CdcNaming naming,
        boolean metadataColumns,
        boolean truncateTimes,
        List<String> leftOut,
        List<String> hashed,
        @Nullable String secret) {
    public static final String SECRET_VARIABLE = "TYPEDCDC_HASH_SECRET";

    /** Named as in the starter's properties. */
    public enum Mode {
        MIRROR(ReplicaSpec.Mode.MIRROR),
        SOFT_DELETE(ReplicaSpec.Mode.SOFT_DELETE),
        KEEP_HISTORY(ReplicaSpec.Mode.HISTORY),
        CHANGE_LOG(ReplicaSpec.Mode.CHANGE_LOG);

        private final ReplicaSpec.Mode inLibrary;

        Mode(ReplicaSpec.Mode inLibrary) {
            this.inLibrary = inLibrary;
        }

        static Mode of(ReplicaSpec.Mode mode) {
            return Arrays.stream(values())
                    .filter(it -> it.inLibrary == mode)
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** Refuses a pattern that matches nothing. */
    void requireAllIn(Collection<CatalogTable> tables) {
        ColumnPatterns.of("--leave-out", leftOut).requireAllIn(tables);
        ColumnPatterns.of("--hash", hashed).requireAllIn(tables);
        Map.of("--table-mode", modes.keySet(), "--into", into.keySet()).forEach((option, patterns) -> {
            for (String text : patterns) {
                if (tables.stream().map(CatalogTable::name).noneMatch(NamePattern.ofTables(text)::matches)) {
                    throw new CdcException(
                            Code.INVALID_ARGUMENT, option + " '" + text + "' matches none of the selected tables.");
                }
            }
        });
    }

    Mode modeOf(TableName table) {
        return last(modes, table).orElse(mode);
    }

    boolean hides(TableName table, String column) {
        return ColumnPatterns.of("--leave-out", leftOut).match(table, column)
                || ColumnPatterns.of("--hash", hashed).match(table, column);
    }

    /**
     * The table's replica, as a sync's builder takes it.
     *
     * @param unread columns that the entity lacks, and that the sync is to remember as left out
     */
    <E, K> Replica<E, K> replicaOf(CdcTable<E, K> table, List<CatalogColumn> unread) {
        ReplicaSpec<E, K> spec = specOf(table);
        Replica<E, K> plain = Replica.of(table);
        Replica<E, K> replica =
                switch (spec.mode()) {
                    case MIRROR -> plain;
                    case SOFT_DELETE -> plain.softDelete();
                    case HISTORY -> plain.keepHistory();
                    case CHANGE_LOG -> plain.changeLog();
                };
        if (spec.table() != null) {
            replica = spec.schema() == null ? replica.into(spec.table()) : replica.into(spec.schema(), spec.table());
        }
        for (TableColumn<E, ?> column : table.columns()) {
            if (spec.leftOut().contains(column.name())) {
                replica = replica.leaveOut(column);
            } else if (spec.masks().containsKey(column.name())) {
                replica = replica.hash(column, secretBytes());
            }
        }
        for (CatalogColumn column : unread) {
            replica = replica.leaveOut(
                    new MappedColumn<>(-1, column.name(), column.type().toString(), column.name(), Codec.STORED));
        }
        replica = spec.naming() == null ? replica : replica.targetNaming(spec.naming());
        replica = metadataColumns ? replica.metadataColumns() : replica;
        return truncateTimes ? replica.truncateTimes() : replica;
    }

    /** The same, as the checks of a target take it. */
    <E, K> ReplicaSpec<E, K> specOf(CdcTable<E, K> table) {
        TableName name = new TableName(table.schema(), table.name());
        ReplicaSpec<E, K> spec = ReplicaSpec.of(table)
                .withMode(modeOf(name).inLibrary)
                .withDefaults(naming == CdcNaming.AS_IS ? null : naming, truncateTimes);
        return hiding(named(metadataColumns ? spec.withMetadata() : spec, name), name);
    }

    private <E, K> ReplicaSpec<E, K> named(ReplicaSpec<E, K> spec, TableName source) {
        return last(into, source)
                .map(text -> NamePattern.split(text, 2, "schema.table"))
                .map(parts -> spec.into(
                        parts.size() == 1 ? null : filled(parts.get(0), source.schema()),
                        filled(parts.get(parts.size() - 1), source.name())))
                .orElse(spec);
    }

    private String filled(NamePattern.Part part, String sourceName) {
        return part.wild() ? part.text().replace("*", Naming.inTarget(naming, sourceName)) : part.text();
    }

    private <E, K> ReplicaSpec<E, K> hiding(ReplicaSpec<E, K> given, TableName name) {
        ColumnPatterns leave = ColumnPatterns.of("--leave-out", leftOut);
        ColumnPatterns hash = ColumnPatterns.of("--hash", hashed);
        List<String> key =
                given.source().keyColumns().stream().map(TableColumn::name).toList();
        leave.requireNoneIn(name, key);
        hash.requireNoneIn(name, key);
        ReplicaSpec<E, K> spec = given;
        for (TableColumn<E, ?> column : given.source().columns()) {
            if (leave.match(name, column.name())) {
                spec = spec.leavingOut(column.name());
            } else if (hash.match(name, column.name())) {
                spec = spec.withMask(column.name(), Mask.keyedHash(secretBytes()));
            }
        }
        return spec;
    }

    private byte[] secretBytes() {
        if (secret == null || secret.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "--hash needs a secret. Set " + SECRET_VARIABLE
                            + " to at least 16 random characters, and keep it.");
        }
        return secret.getBytes(UTF_8);
    }

    private static <T> Optional<T> last(Map<String, T> byPattern, TableName table) {
        return byPattern.entrySet().stream()
                .filter(entry -> NamePattern.ofTables(entry.getKey()).matches(table))
                .map(Map.Entry::getValue)
                .reduce((earlier, later) -> later);
    }

    @Override
    public String toString() {
        return "options of replicas";
    }
}
