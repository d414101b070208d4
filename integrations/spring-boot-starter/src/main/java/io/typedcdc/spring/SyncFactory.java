package io.typedcdc.spring;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSetup;
import io.typedcdc.CdcSync;
import io.typedcdc.CdcSyncGroup;
import io.typedcdc.CdcTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the syncs that the beans and the properties describe. */
record SyncFactory(
        TypedCdcProperties properties,
        List<CdcSyncDefinition> definitions,
        List<CdcSourcesDefinition> lists,
        List<CdcHandler<?, ?>> handlers,
        Finisher finisher,
        Sources sources,
        CdcSyncGroup group,
        Supplier<DataSource> target) {
    private static final Logger LOG = LoggerFactory.getLogger(SyncFactory.class);

    /** The last step, at which metrics join in. */
    @FunctionalInterface
    interface Finisher {
        CdcSync build(CdcSync.Builder builder);
    }

    List<CdcSync> build() {
        Set<String> names = new TreeSet<>();
        definitions.forEach(definition -> names.add(definition.name()));
        lists.forEach(list -> names.add(list.name()));
        handlers.forEach(handler -> names.add(handler.sync()));
        for (String configured : properties.syncs().keySet()) {
            if (!names.contains(configured)) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "typed-cdc.syncs." + configured
                                + " matches no CdcSyncDefinition or CdcHandler bean. The syncs are " + names + ".");
            }
        }
        return names.stream().flatMap(this::syncsOf).toList();
    }

    private Stream<CdcSync> syncsOf(String name) {
        List<CdcSourcesDefinition> own =
                lists.stream().filter(list -> list.name().equals(name)).toList();
        String key = "typed-cdc.syncs." + name + ".sources";
        Map<String, DataSource> listed = new TreeMap<>();
        BiConsumer<String, DataSource> add = (source, dataSource) -> {
            if (listed.put(source, dataSource) != null) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        "Sync " + name + " has two sources called " + source + ". Remove one from " + key
                                + " or from its CdcSourcesDefinition.");
            }
        };
        own.forEach(list -> list.sources().forEach(add));
        settingsOf(name)
                .ifPresent(settings -> settings.sources()
                        .forEach((source, its) -> add.accept(source, sources.listed(key + "." + source, its))));
        if (listed.isEmpty() && own.isEmpty()) {
            return Stream.of(build(name, CdcSync.builder(name), sources.single(), builder -> {}));
        }
        if (listed.isEmpty()) {
            // An application may begin with no tenant.
            LOG.warn("Sync {} has no sources. List them under {}, or in its CdcSourcesDefinition", name, key);
        }
        return listed.entrySet().stream()
                .map(source -> build(
                        name,
                        CdcSync.builder(name + "/" + source.getKey()).group(group),
                        source.getValue(),
                        builder -> own.forEach(list -> list.configuration().accept(source.getKey(), builder))));
    }

    private CdcSync build(String name, CdcSync.Builder builder, DataSource source, Consumer<CdcSync.Builder> more) {
        builder.source(source);
        if (settingsOf(name).map(TypedCdcProperties.Sync::target).orElse(true)) {
            builder.target(target.get());
        }
        settingsOf(name).ifPresent(settings -> settings.applyTo(builder));
        handlers.stream()
                .filter(handler -> handler.sync().equals(name))
                .forEach(handler -> subscribe(builder, handler));
        definitions.stream()
                .filter(definition -> definition.name().equals(name))
                .forEach(definition -> definition.configuration().accept(builder));
        more.accept(builder);
        Optional<ReplicaSettings> replicas = settingsOf(name).map(it -> new ReplicaSettings(name, it));
        replicas.ifPresent(builder::eachReplica);
        CdcSync sync = finisher.build(builder);
        replicas.ifPresent(ReplicaSettings::requireAllUsed);
        if (properties.install()) {
            try {
                CdcSetup.install(source, sync.tables().toArray(new CdcTable<?, ?>[0]));
            } catch (CdcException e) {
                if (sync.name().equals(name)) {
                    throw e;
                }
                // One source of a list stops no other.
                LOG.error("Could not install CDC for sync {}: {}", sync.name(), e.getMessage());
            }
        }
        return sync;
    }

    private Optional<TypedCdcProperties.Sync> settingsOf(String name) {
        return Optional.ofNullable(properties.syncs().get(name));
    }

    private static <E, K> void subscribe(CdcSync.Builder builder, CdcHandler<E, K> handler) {
        builder.forEachChange(handler.table(), handler::handle);
    }

    /** Closes the syncs of the lists all at once, and then their pools. */
    void close() {
        try (sources) {
            group.close();
        }
    }
}
