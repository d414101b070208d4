package io.typedcdc.spring;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Replica;
import io.typedcdc.TableColumn;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Gives one sync's replicas what its properties say of them. A name that matches nothing is refused, as it could leave a column unmasked. */
final class ReplicaSettings implements UnaryOperator<Replica<?, ?>> {
    private final String prefix;
    private final TypedCdcProperties.Sync sync;
    private final Set<String> unused;

    ReplicaSettings(String name, TypedCdcProperties.Sync sync) {
        this.prefix = "typed-cdc.syncs." + name + ".";
        this.sync = sync;
        this.unused = new TreeSet<>(sync.replicas().keySet());
    }

    @Override
    public Replica<?, ?> apply(Replica<?, ?> given) {
        String name = given.table().name();
        Replica<?, ?> replica = sync.metadataColumns() ? given.metadataColumns() : given;
        TypedCdcProperties.Mode mode = sync.mode();
        for (Map.Entry<String, TypedCdcProperties.Table> entry : sync.replicas().entrySet()) {
            String key = entry.getKey();
            if (key.equalsIgnoreCase(name) || key.equalsIgnoreCase(given.table().schema() + "." + name)) {
                unused.remove(key);
                mode = Objects.requireNonNullElse(entry.getValue().mode(), mode);
                replica = with(replica, prefix + "replicas." + key, entry.getValue());
            }
        }
        return switch (mode) {
            case MIRROR -> replica;
            case SOFT_DELETE -> replica.softDelete();
            case KEEP_HISTORY -> replica.keepHistory();
            case CHANGE_LOG -> replica.changeLog();
        };
    }

    void requireAllUsed() {
        if (!unused.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    prefix + "replicas names " + unused
                            + ", which the sync does not replicate. Give a source table's name, in brackets if it has signs: replicas[dbo.Order Lines].");
        }
    }

    private <E> Replica<E, ?> with(Replica<E, ?> given, String key, TypedCdcProperties.Table settings) {
        Replica<E, ?> replica = settings.into() == null ? given : given.into(settings.into());
        for (String column : settings.leaveOut()) {
            replica = replica.leaveOut(column(replica, key + ".leave-out", column));
        }
        for (String column : settings.hash()) {
            if (sync.hashSecret() == null) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT, key + ".hash needs a secret. Set " + prefix + "hash-secret.");
            }
            replica = replica.hash(
                    column(replica, key + ".hash", column),
                    sync.hashSecret().value().getBytes(StandardCharsets.UTF_8));
        }
        return replica;
    }

    private static <E> TableColumn<E, ?> column(Replica<E, ?> replica, String key, String name) {
        List<TableColumn<E, ?>> columns = replica.table().columns();
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new CdcException(
                        Code.INVALID_ARGUMENT,
                        key + " names " + name + ", which is none of the entity's columns " + columns + "."));
    }
}
