package io.typedcdc.internal.engine;

import io.typedcdc.internal.model.TableName;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/**
 * A wish that some destinations be loaded again. It is stored apart from the checkpoint, so it never waits for a window.
 *
 * @param subject says which destinations
 */
public record ReloadRequest(String id, String subject) {
    private static final String ALL = "all";
    private static final String SOURCE = "source ";

    /** For every destination that reads a table through this entity. */
    public static ReloadRequest forEntity(String entity, TableName source) {
        return new ReloadRequest(UUID.randomUUID().toString(), entitySubject(entity, source));
    }

    /** For every destination that reads the table, which is given as messages name it. */
    public static ReloadRequest forTable(String source) {
        return new ReloadRequest(UUID.randomUUID().toString(), SOURCE + source);
    }

    public static ReloadRequest forAll() {
        return new ReloadRequest(UUID.randomUUID().toString(), ALL);
    }

    public static ReloadRequest forReplica(TableName target) {
        return new ReloadRequest(UUID.randomUUID().toString(), replicaSubject(target));
    }

    static Set<String> subjectsOf(Identity identity) {
        String entity = entitySubject(identity.entity(), identity.source().name());
        String table = SOURCE + identity.source().name();
        return identity.target() == null
                ? Set.of(ALL, table, entity)
                : Set.of(ALL, table, entity, replicaSubject(identity.target().name()));
    }

    public boolean isFor(Identity identity) {
        return subjectsOf(identity).contains(subject);
    }

    private static String entitySubject(String entity, TableName source) {
        return "table " + source.quoted().toLowerCase(Locale.ROOT) + " as " + entity;
    }

    private static String replicaSubject(TableName target) {
        return "replica " + target.quoted();
    }
}
