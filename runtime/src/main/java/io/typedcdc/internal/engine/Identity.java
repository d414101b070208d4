package io.typedcdc.internal.engine;

import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.TableIdentity;
import org.jspecify.annotations.Nullable;

/**
 * What a destination is.
 *
 * @param entity the qualified name of the entity that it reads the table through; empty if that is not known
 * @param target null for handlers
 */
public record Identity(
        TableIdentity source, String entity, @Nullable Table target) {
    /**
     * A replica's table.
     *
     * @param content stands for all that decides which rows and values it has
     * @param objectId the target's number for it
     * @param checkpointId the target's number for the checkpoint table at that time
     * @param definition what the user said of it, as the sink writes that down
     */
    public record Table(TableName name, String content, long objectId, long checkpointId, String definition) {
        public Table(TableName name, String content, long objectId, long checkpointId) {
            this(name, content, objectId, checkpointId, "");
        }

        public Table definedAs(String text) {
            return new Table(name, content, objectId, checkpointId, text);
        }

        /** A dump and restore renumbers all tables, so a number says something only while the checkpoint's has stayed. */
        public boolean isAnotherThan(Table known) {
            return checkpointId == known.checkpointId && objectId != known.objectId;
        }
    }

    /** What messages and {@code CdcSync.forget} call it. */
    public String label() {
        return target == null
                ? "handlers of " + source.name() + (entity.isEmpty() ? "" : " as " + entity)
                : labelOf(target.name());
    }

    public static String labelOf(TableName replica) {
        return "replica " + replica;
    }
}
