package io.typedcdc.mysql;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.dialect.CatalogDialect;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells a table from one that has taken its name. InnoDB's own numbers change with an ALTER and need the PROCESS right, so each table
 * gets a number in its comment, which follows a rename.
 */
final class TableMarks {
    /** The number, and when it was given. */
    private static final Pattern MARK = Pattern.compile("\\[typed-cdc (\\d{1,18}) (\\d{1,18})]");

    private static final int TRIES = 3;
    private static final int TABLES_AT_ONCE = 1000;

    /** The time of creation moves with most changes, but only by whole seconds. */
    private static final String DEFINITIONS = """
            SELECT table_name, UNIX_TIMESTAMP(create_time), table_comment, UNIX_TIMESTAMP()
            FROM information_schema.tables WHERE table_schema = ? AND table_name IN (%s)
            UNION ALL SELECT table_name, CRC32(CONCAT_WS(' ', column_name, column_type, is_nullable, collation_name, extra)), NULL, 0
            FROM information_schema.columns WHERE table_schema = ? AND table_name IN (%s)
            UNION ALL SELECT table_name, CRC32(CONCAT_WS(' ', constraint_name, column_name, referenced_table_name)), NULL, 0
            FROM information_schema.key_column_usage WHERE table_schema = ? AND table_name IN (%s)
            UNION ALL SELECT event_object_table, CRC32(trigger_name), NULL, 0
            FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table IN (%s)
            """;

    private record Found(String comment, long created, long now) {}

    private final MySqlDialect dialect;
    private final Db db;
    private final Map<TableName, Found> found = new HashMap<>();
    private final Map<TableName, Long> definitions = new HashMap<>();

    TableMarks(MySqlDialect dialect, Db db) {
        this.dialect = dialect;
        this.db = db;
    }

    Map<TableName, CatalogDialect.Stamp> stamps(List<TableName> tables) {
        read(tables);
        Map<TableName, CatalogDialect.Stamp> stamps = new HashMap<>();
        found.forEach((table, its) -> {
            Matcher mark = MARK.matcher(its.comment());
            if (mark.find()) {
                stamps.put(
                        table,
                        new CatalogDialect.Stamp(
                                Long.parseLong(mark.group(1)), String.valueOf(definitions.get(table))));
            }
        });
        return stamps;
    }

    void assign(List<TableName> tables) {
        List<TableName> left = tables;
        // Marking a table moves its time of creation, perhaps past the time in its mark.
        for (int i = 0; i < TRIES && !left.isEmpty(); i++) {
            read(left);
            left = found.keySet().stream().filter(this::needsMark).toList();
            left.forEach(this::mark);
        }
    }

    private void read(List<TableName> tables) {
        found.clear();
        for (int first = 0; first < tables.size(); first += TABLES_AT_ONCE) {
            MySqlCatalog.eachRow(
                    db,
                    DEFINITIONS,
                    tables.subList(first, Math.min(tables.size(), first + TABLES_AT_ONCE)),
                    (table, row) -> {
                        definitions.merge(table, row.getLong(2), Long::sum);
                        if (row.getString(3) != null) {
                            found.put(table, new Found(row.getString(3), row.getLong(2), row.getLong(4)));
                        }
                    });
        }
    }

    /** CREATE TABLE LIKE copies the comment. So an empty table that is younger than its mark counts as another, and is loaded. */
    private boolean needsMark(TableName table) {
        Found its = requireNonNull(found.get(table));
        Matcher mark = MARK.matcher(its.comment());
        return !mark.find()
                || (its.created() > Long.parseLong(mark.group(2))
                        && db.list(
                                        "look into " + table,
                                        "SELECT 1 FROM " + dialect.quote(table) + " LIMIT 1",
                                        row -> true)
                                .isEmpty());
    }

    private void mark(TableName table) {
        Found its = requireNonNull(found.get(table));
        String comment = MARK.matcher(its.comment()).replaceAll("").strip() + " [typed-cdc "
                + ThreadLocalRandom.current().nextLong(1, 1L << 50) + " " + Math.max(its.now(), its.created()) + "]";
        try {
            // In this mode a backslash escapes, and a column may have a zero date as its default.
            Session.of(db).with(Session.MODE, "STRICT_ALL_TABLES", () -> {
                db.execute(
                        "mark " + table,
                        "ALTER TABLE " + dialect.quote(table) + " COMMENT = " + MySqlDialect.string(comment.strip()));
                return 0;
            });
        } catch (DatabaseException e) {
            throw e.code() != Code.ACCESS_DENIED
                    ? e
                    : new CdcException(
                            e.code(),
                            e.getMessage() + " Run: GRANT ALTER ON " + dialect.quote(table) + " TO "
                                    + dialect.quotedUser(db) + ";",
                            e);
        }
    }
}
