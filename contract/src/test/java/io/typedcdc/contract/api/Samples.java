package io.typedcdc.contract.api;

import io.typedcdc.CdcControl;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcSyncGroup;
import io.typedcdc.Change;
import io.typedcdc.ChangeReader;
import io.typedcdc.CheckpointStorage;
import io.typedcdc.Lsn;
import io.typedcdc.RejectedChanges;
import io.typedcdc.Replica;
import io.typedcdc.StartPoint;
import io.typedcdc.testkit.EmbeddedSqlServer;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** A valid value of any type that the API takes or has methods on. */
final class Samples {
    private static final Map<Class<?>, Object> PLAIN = Map.of(
            int.class,
            1,
            long.class,
            1L,
            boolean.class,
            false,
            Object.class,
            1L,
            String.class,
            "int",
            byte[].class,
            new byte[10],
            List.class,
            List.of(),
            Optional.class,
            Optional.empty());

    private final List<Object> made;

    Samples(EmbeddedSqlServer server) {
        server.createTables(GadgetCdc.TABLE);
        server.execute("INSERT INTO api_gadgets VALUES (1, 1, 'a'); UPDATE api_gadgets SET size = 2");
        ChangeReader<Gadget, GadgetCdc.Key> reader = GadgetCdc.reader(server.dataSource());
        Change.Update<?, ?> update;
        try (Stream<Change<Gadget, GadgetCdc.Key>> changes = reader.allChanges(reader.availableRange())) {
            update = (Change.Update<?, ?>) changes.toList().get(1);
        }
        DataSource database = untouchable(DataSource.class);
        CdcSync.Builder builder =
                CdcSync.builder("sample").source(database).target(database).replicate(GadgetCdc.TABLE);
        made = List.of(
                server,
                GadgetCdc.TABLE,
                GadgetCdc.Columns.SIZE,
                GadgetCdc.reader(database),
                GadgetCdc.applier(),
                update,
                update.before(),
                update.changed(),
                builder,
                builder.build(),
                Replica.of(GadgetCdc.TABLE),
                CdcControl.of("sample", database, database, GadgetCdc.TABLE),
                StartPoint.now(),
                CdcSyncGroup.of(2),
                CheckpointStorage.inMemory(),
                RejectedChanges.of(database, "sample"),
                Map.of(),
                Lsn.parse("0x01"),
                Duration.ofSeconds(1),
                new Throwable(),
                OptionalLong.empty(),
                Instant.EPOCH,
                new UUID(0, 1),
                ZoneOffset.UTC,
                LocalDateTime.of(2025, 1, 1, 0, 0));
    }

    /** Whether the library implements the interface, rather than its users. */
    boolean hasImplementationOf(Class<?> type) {
        return made.stream().anyMatch(type::isInstance);
    }

    Object of(Class<?> type) {
        if (PLAIN.containsKey(type)) {
            return PLAIN.get(type);
        }
        return made.stream().filter(type::isInstance).findFirst().orElseGet(() -> make(type));
    }

    private Object make(Class<?> type) {
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), 1);
            Array.set(array, 0, of(type.getComponentType()));
            return array;
        }
        if (type.isEnum()) {
            return type.getEnumConstants()[0];
        }
        if (type.isInterface()) {
            return untouchable(type);
        }
        if (!type.isRecord()) {
            throw new AssertionError("Add a sample of " + type);
        }
        Class<?>[] parts = Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        try {
            Constructor<?> canonical = type.getConstructor(parts);
            return canonical.newInstance(Arrays.stream(parts).map(this::of).toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** So that a method which starts its work before it has checked every argument fails the test. */
    private static <T> T untouchable(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                Samples.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
                    throw new AssertionError(method.getName() + " was called on a " + type.getSimpleName());
                }));
    }
}
