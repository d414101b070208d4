package io.typedcdc.internal.sink;

import io.typedcdc.Lsn;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.TableIdentity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a batch job knows of its source that SSIS's state has no room for.
 *
 * @param state the state that this was written with. SSIS or the first release may have written another since
 * @param position the newest commit that the state covers
 * @param tables by the entity that reads each
 */
public record JobDetails(String state, Bookmark position, Map<String, TableIdentity> tables) {
    public static final JobDetails NONE = new JobDetails("", Bookmark.NONE, Map.of());

    static JobDetails parse(String text) {
        if (text.isEmpty()) {
            return NONE;
        }
        Fields fields = Fields.parse(text);
        Map<String, TableIdentity> tables = new HashMap<>();
        for (String entity : fields.list("entity")) {
            tables.put(entity, StateFormat.sourceOf(fields.part("source." + tables.size())));
        }
        return new JobDetails(
                fields.get("state"),
                new Bookmark(Lsn.parse(fields.get("position.lsn")), fields.time("position.time")),
                tables);
    }

    String text() {
        List<String> entities = tables.keySet().stream().sorted().toList();
        Fields fields = new Fields()
                .put("state", state)
                .put("position.lsn", position.lsn())
                .put("position.time", position.time())
                .putList("entity", entities);
        tables.forEach(
                (entity, table) -> fields.putAll("source." + entities.indexOf(entity), StateFormat.fieldsOf(table)));
        return fields.toString();
    }
}
