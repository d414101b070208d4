package io.typedcdc.spring;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSyncGroup;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The data sources that the properties describe. None is a bean: a second DataSource would switch off the one that Boot configures. */
final class Sources implements AutoCloseable {
    private final TypedCdcProperties properties;
    private final Supplier<@Nullable DataSource> bean;

    /** Made when it is needed, so that an application with no list needs no HikariCP. */
    private @Nullable SourcePools pools;

    Sources(TypedCdcProperties properties, Supplier<@Nullable DataSource> bean) {
        this.properties = properties;
        this.bean = bean;
    }

    /** For a sync with no list. It keeps the connection of a plain data source, so it needs no pool. */
    DataSource single() {
        TypedCdcProperties.Source source = properties.source();
        return inDatabase(Objects.requireNonNullElseGet(bean.get(), () -> plain(source)), source.database());
    }

    /** @param key the properties' prefix for it */
    DataSource listed(String key, TypedCdcProperties.Source source) {
        if (source.url() == null && source.database() == null) {
            throw new CdcException(Code.INVALID_ARGUMENT, key + " names no database. Set its url or its database.");
        }
        DataSource server =
                source.url() == null && source.username() == null && source.password() == null ? bean.get() : null;
        if (server == null) {
            TypedCdcProperties.Source common = properties.source();
            TypedCdcProperties.Source login = new TypedCdcProperties.Source(
                    source.url() != null ? source.url() : common.url(),
                    source.username() != null ? source.username() : common.username(),
                    source.password() != null ? source.password() : common.password(),
                    null);
            pools = pools == null ? new SourcePools(properties.atOnce()) : pools;
            server = pools.of(login, () -> plain(login));
        }
        return inDatabase(server, source.database());
    }

    private static DataSource inDatabase(DataSource server, @Nullable String database) {
        return database == null ? server : CdcSyncGroup.database(server, database);
    }

    private static DataSource plain(TypedCdcProperties.Source source) {
        if (source.url() == null) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The syncs have no source. Set typed-cdc.source.url, or define a DataSource bean named cdcSource.");
        }
        return new UrlDataSource(source.url(), source.username(), source.password());
    }

    @Override
    public void close() {
        Optional.ofNullable(pools).ifPresent(SourcePools::close);
    }
}
