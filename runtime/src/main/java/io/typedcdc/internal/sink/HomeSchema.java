package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.dialect.CatalogDialect;
import io.typedcdc.internal.jdbc.Db;
import java.util.Optional;
import java.util.Set;

/**
 * The schema that has a sync's checkpoint, and that stands in for {@code dbo}. It is the target's default schema when the
 * sync begins, and stays the same when a schema is created that the search path puts before it.
 *
 * @param searchPath the connection's setting, which the checkpoint records
 */
public record HomeSchema(String schema, String searchPath) {
    static final String SEARCH_PATH = "searchPath";

    public static HomeSchema of(Db db, String sync) {
        Target target = new Target(db);
        CatalogDialect.SearchPath path = target.dialect().searchPath(db);
        Set<String> candidates =
                path.schemas().size() < 2 ? Set.of() : target.dialect().schemasWith(db, CheckpointRow.TABLE);
        for (String schema : path.schemas()) {
            Optional<CheckpointRow> row = candidates.contains(schema)
                    ? CheckpointRow.find(CheckpointRow.tableIn(target, schema), sync)
                    : Optional.empty();
            if (row.isPresent()) {
                if (!isFor(row.get(), schema, path)) {
                    throw new CdcException(
                            Code.TARGET_UNSUITABLE,
                            "Schema " + schema + " has the checkpoint of a sync " + sync
                                    + ", but the search path now begins with "
                                    + target.defaultSchema() + ". If it is this sync's, put " + schema
                                    + " first, for example with currentSchema. If not, give this sync another name.");
                }
                return new HomeSchema(schema, path.setting());
            }
        }
        return new HomeSchema(target.defaultSchema(), path.setting());
    }

    /** Whether a checkpoint in one of the path's schemas was written through a connection like this one. */
    static boolean isFor(CheckpointRow row, String schema, CatalogDialect.SearchPath path) {
        return schema.equals(path.schemas().get(0))
                || Fields.parse(row.state()).get(SEARCH_PATH, "").equals(path.setting());
    }
}
