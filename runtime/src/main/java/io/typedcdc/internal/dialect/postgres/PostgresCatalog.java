package io.typedcdc.internal.dialect.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.ColumnTraits;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads tables' definitions from PostgreSQL's own catalog. Any number of tables takes two round trips. */
final class PostgresCatalog {
    private static final int SECOND_DIGITS = 6;
    private static final int UNLIMITED_DIGITS = 1000;

    /** What the modifier of a text or numeric type is greater than its size by. */
    private static final int HEADER = 4;

    /** For each name, the table that has it exactly or else in another case, and all tables below that one. */
    private static final String FIND = """
            WITH RECURSIVE tree (n, id, top) AS (
                (SELECT DISTINCT ON (w.n) w.n, c.oid, true
                 FROM unnest(CAST(? AS text[]), CAST(? AS text[])) WITH ORDINALITY AS w (schema, name, n)
                 JOIN pg_class c ON lower(c.relname COLLATE "default") = lower(w.name)
                 JOIN pg_namespace s ON s.oid = c.relnamespace AND lower(s.nspname COLLATE "default") = lower(w.schema)
                 WHERE c.relkind IN ('r', 'p')
                   AND (pg_has_role(c.relowner, 'USAGE') OR has_table_privilege(c.oid, 'DELETE')
                        OR has_any_column_privilege(c.oid, 'SELECT, INSERT, UPDATE, REFERENCES'))
                 ORDER BY w.n, s.nspname = w.schema AND c.relname = w.name DESC, c.oid)
                UNION ALL
                SELECT t.n, i.inhrelid, false FROM tree t JOIN pg_inherits i ON i.inhparent = t.id)
            SELECT n, id FROM tree ORDER BY n, top DESC
            """;

    /** The first list has the tables, and the second also those below them. */
    private static final String DESCRIBE = """
            SELECT c.oid, s.nspname, c.relname, c.relkind = 'p',
                   EXISTS (SELECT FROM pg_trigger g WHERE g.tgrelid = c.oid AND NOT g.tgisinternal AND g.tgenabled <> 'D'
                           AND g.tgtype & 28 <> 0),
                   ARRAY(SELECT CAST(a.attname AS text) FROM pg_depend d
                         JOIN pg_attribute a ON a.attrelid = d.objid AND a.attnum = d.objsubid
                         WHERE c.relkind = 'p' AND d.classid = c.tableoid AND d.objid = c.oid AND d.deptype = 'i'),
                   (SELECT min(CAST(r.rulename AS text)) FROM pg_rewrite r
                     WHERE r.ev_class = c.oid AND r.is_instead AND r.ev_enabled IN ('O', 'A'))
              FROM pg_class c JOIN pg_namespace s ON s.oid = c.relnamespace WHERE c.oid IN (%2$s);

            WITH RECURSIVE chain (declared, type, modifier, required) AS (
                SELECT DISTINCT atttypid, atttypid, -1, false FROM pg_attribute WHERE attrelid IN (%1$s)
                UNION ALL
                SELECT c.declared, t.typbasetype, GREATEST(c.modifier, t.typtypmod), c.required OR t.typnotnull
                FROM chain c JOIN pg_type t ON t.oid = c.type AND t.typtype = 'd'),
            base AS MATERIALIZED (
                SELECT c.*, CASE WHEN t.typtype = 'e' THEN 'enum' WHEN t.typtype = 'b' THEN t.typname ELSE '' END AS name,
                       format('%%s.%%I', CAST(t.typnamespace AS regnamespace), t.typname) AS qualified,
                       pg_type_is_visible(t.oid) AS visible,
                       ARRAY(SELECT CAST(enumlabel AS text) FROM pg_enum WHERE enumtypid = t.oid) AS labels
                FROM chain c JOIN pg_type t ON t.oid = c.type AND t.typtype <> 'd')
            SELECT a.attrelid, a.attname, b.name, GREATEST(a.atttypmod, b.modifier), a.attnotnull OR b.required,
                   a.attidentity = 'a', a.attgenerated <> '', format_type(a.atttypid, a.atttypmod), b.type <> b.declared,
                   b.qualified, b.visible, b.labels, k.collname
            FROM pg_attribute a JOIN base b ON b.declared = a.atttypid
            LEFT JOIN pg_collation k ON k.oid = a.attcollation AND NOT k.collisdeterministic
            WHERE a.attrelid IN (%1$s) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum;

            SELECT i.indrelid, c.relname,
                   ARRAY(SELECT CAST(a.attname AS text) FROM unnest(i.indkey[:i.indnkeyatts - 1]) WITH ORDINALITY AS k (id, n)
                         JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.id ORDER BY k.n),
                   ARRAY(SELECT CAST(a.attname AS text) FROM pg_depend d
                         JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = d.refobjsubid
                         WHERE i.indexprs IS NOT NULL AND d.classid = c.tableoid AND d.objid = c.oid ORDER BY a.attnum),
                   i.indisunique OR i.indisexclusion, i.indpred IS NOT NULL OR NOT i.indisvalid, i.indisprimary,
                   i.indexprs IS NOT NULL OR i.indisexclusion OR EXISTS (
                       SELECT FROM pg_collation k WHERE k.oid = ANY (i.indcollation) AND NOT k.collisdeterministic AND k.oid NOT IN (
                           SELECT attcollation FROM pg_attribute WHERE attrelid = i.indrelid AND attnum = ANY (i.indkey))),
                   CAST(to_jsonb(i) ->> 'indnullsnotdistinct' AS boolean), c.relispartition
            FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid WHERE i.indrelid IN (%2$s) ORDER BY c.oid;

            SELECT conrelid, nspname, conname, condeferred FROM pg_constraint k JOIN pg_namespace s ON s.oid = connamespace
            WHERE conrelid IN (%2$s) AND condeferrable ORDER BY k.oid;

            SELECT k.conname, k.confdeltype NOT IN ('a', 'r'),
                   c.oid, cs.nspname, c.relname,
                   ARRAY(SELECT CAST(attname AS text) FROM unnest(k.conkey) WITH ORDINALITY AS u (id, n)
                         JOIN pg_attribute ON attrelid = c.oid AND attnum = u.id ORDER BY u.n),
                   p.oid, ps.nspname, p.relname,
                   ARRAY(SELECT CAST(attname AS text) FROM unnest(k.confkey) WITH ORDINALITY AS u (id, n)
                         JOIN pg_attribute ON attrelid = p.oid AND attnum = u.id ORDER BY u.n),
                p.relispartition OR CAST(current_setting('server_version_num') AS int) < 150000
            FROM pg_constraint k
            JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace cs ON cs.oid = c.relnamespace
            JOIN pg_class p ON p.oid = k.confrelid JOIN pg_namespace ps ON ps.oid = p.relnamespace
            WHERE k.contype = 'f' AND (c.oid IN (%2$s) OR p.oid IN (%2$s))
              AND (k.conparentid = 0 OR c.relispartition AND c.oid IN (%1$s) OR p.relispartition AND p.oid IN (%1$s))
            ORDER BY k.oid
            """;

    /** What has been found out about a table, and about its partitions or those that inherit from it. */
    private static final class Draft {
        private final long id;
        private TableName name = new TableName("", "");
        private boolean spread;
        private boolean inherited;
        private boolean hasTriggers;
        private final List<CatalogColumn> columns = new ArrayList<>();
        private final Map<String, String> unreadable = new LinkedHashMap<>();
        private final Map<Object, CatalogTable.UniqueKey> uniqueKeys = new LinkedHashMap<>();
        private final Set<CatalogTable.ForeignKey> foreignKeys = new LinkedHashSet<>();
        private final Set<CatalogTable.Deferrable> deferrable = new LinkedHashSet<>();
        private final Set<String> partitionedBy = new HashSet<>();
        private final Set<List<String>> indexes = new LinkedHashSet<>();

        Draft(long id) {
            this.id = id;
        }
    }

    private final Map<Long, Draft> tables = new HashMap<>();

    /** For each table, those of {@link #tables} that have its rows. */
    private final Map<Long, Set<Draft>> owners = new HashMap<>();

    private PostgresCatalog() {}

    /** Those of the tables that exist and on which the user has some right, by the names as they were given. */
    static Map<TableName, CatalogTable> describe(Db db, List<TableName> names) {
        return names.isEmpty() ? Map.of() : new PostgresCatalog().read(db, names);
    }

    private Map<TableName, CatalogTable> read(Db db, List<TableName> names) {
        String what = "describe " + TableName.several(names);
        Map<TableName, Draft> found = new HashMap<>();
        db.list(
                what,
                FIND,
                row -> {
                    long id = row.getLong(2);
                    Draft table = found.computeIfAbsent(
                            names.get(row.getInt(1) - 1), name -> tables.computeIfAbsent(id, Draft::new));
                    table.spread |= id != table.id;
                    return owners.computeIfAbsent(id, it -> new LinkedHashSet<>())
                            .add(table);
                },
                names.stream().map(TableName::schema).toArray(String[]::new),
                names.stream().map(TableName::name).toArray(String[]::new));
        if (!found.isEmpty()) {
            try (Results results = db.query(what, DESCRIBE.formatted(list(tables.keySet()), list(owners.keySet())))) {
                results.eachRow(this::heading);
                results.eachRow(this::column);
                results.eachRow(this::index);
                results.eachRow(this::deferrable);
                results.eachRow(this::foreignKey);
            }
        }
        Map<TableName, CatalogTable> described = new HashMap<>();
        // One that was dropped between the two round trips has no name.
        found.values().removeIf(table -> table.name.name().isEmpty());
        found.forEach((name, table) -> described.put(
                name,
                new CatalogTable(
                        table.name,
                        table.columns,
                        table.unreadable,
                        List.copyOf(table.uniqueKeys.values()),
                        List.copyOf(table.foreignKeys),
                        table.hasTriggers,
                        List.copyOf(table.deferrable),
                        table.partitionedBy,
                        List.copyOf(table.indexes))));
        return described;
    }

    private boolean heading(ResultSet row) throws SQLException {
        long id = row.getLong(1);
        for (Draft table : ownersOf(id)) {
            if (table.id == id) {
                table.name = new TableName(row.getString(2), row.getString(3));
                table.inherited = table.spread && !row.getBoolean(4);
                table.spread |= row.getBoolean(4);
                // Rules may lead rows to the tables that inherit.
                if (!table.inherited && row.getString(7) != null) {
                    throw new CdcException(
                            Code.TARGET_UNSUITABLE,
                            "Rule " + row.getString(7) + " of " + table.name
                                    + " acts instead of a write, so rows would be lost."
                                    + " Drop or disable the rule, or name another table with Replica.into.");
                }
            }
            table.hasTriggers |= row.getBoolean(5);
            table.partitionedBy.addAll(texts(row, 6));
        }
        return true;
    }

    private boolean column(ResultSet row) throws SQLException {
        Draft table = requireNonNull(tables.get(row.getLong(1)));
        String name = row.getString(2);
        String typeName = row.getString(3);
        ColumnTraits.Form form =
                switch (typeName) {
                    case "enum" -> ColumnTraits.Form.ENUM;
                    case "json" -> ColumnTraits.Form.JSON;
                    case "jsonb" -> ColumnTraits.Form.JSONB;
                    case "xml" -> ColumnTraits.Form.XML;
                    case "citext" -> row.getBoolean(11) ? ColumnTraits.Form.CITEXT : ColumnTraits.Form.HIDDEN_CITEXT;
                    default -> ColumnTraits.Form.PLAIN;
                };
        boolean plain = form == ColumnTraits.Form.PLAIN;
        SqlType type = typeOf(plain ? typeName : "text", row.getInt(4));
        if (type == null) {
            table.unreadable.put(name, row.getString(8));
            return true;
        }
        // A serial column, or an identity BY DEFAULT, is written and updated like any other.
        CatalogColumn.Origin origin = row.getBoolean(6)
                ? CatalogColumn.Origin.IDENTITY
                : row.getBoolean(7) ? CatalogColumn.Origin.COMPUTED : CatalogColumn.Origin.WRITTEN;
        ColumnTraits traits = new ColumnTraits(
                form,
                plain ? "" : row.getString(10),
                Set.copyOf(texts(row, 12)),
                row.getBoolean(9) ? row.getString(8) : null,
                row.getString(13));
        return table.columns.add(new CatalogColumn(name, 0, type, !row.getBoolean(5), origin, null, false, traits));
    }

    /** The SQL Server type that holds the same values. A work table's name covers it, so it must stay as it is. */
    private static @Nullable SqlType typeOf(String name, int modifier) {
        int size = modifier < 0 ? SqlType.MAX : modifier - HEADER;
        int digits = modifier < 0 ? SECOND_DIGITS : modifier;
        return switch (name) {
            case "bool" -> new SqlType(SqlType.Kind.BIT, 0, 0);
            case "int2" -> new SqlType(SqlType.Kind.SMALLINT, 0, 0);
            case "int4" -> new SqlType(SqlType.Kind.INT, 0, 0);
            case "int8" -> new SqlType(SqlType.Kind.BIGINT, 0, 0);
            // The precision is in the upper half, and the scale, which may be negative, in the lowest eleven bits.
            case "numeric" ->
                modifier < 0
                        ? new SqlType(SqlType.Kind.DECIMAL, UNLIMITED_DIGITS, UNLIMITED_DIGITS / 2)
                        : new SqlType(SqlType.Kind.DECIMAL, size >> 16, (size << 21) >> 21);
            case "float4" -> new SqlType(SqlType.Kind.REAL, 0, 0);
            case "float8" -> new SqlType(SqlType.Kind.FLOAT, 0, 0);
            case "bpchar" -> new SqlType(modifier < 0 ? SqlType.Kind.NVARCHAR : SqlType.Kind.NCHAR, size, 0);
            case "varchar", "text" -> new SqlType(SqlType.Kind.NVARCHAR, size, 0);
            case "bytea" -> new SqlType(SqlType.Kind.VARBINARY, SqlType.MAX, 0);
            case "uuid" -> new SqlType(SqlType.Kind.UNIQUEIDENTIFIER, 0, 0);
            case "date" -> new SqlType(SqlType.Kind.DATE, 0, 0);
            case "time" -> new SqlType(SqlType.Kind.TIME, 0, digits);
            case "timestamp" -> new SqlType(SqlType.Kind.DATETIME2, 0, digits);
            case "timestamptz" -> new SqlType(SqlType.Kind.DATETIMEOFFSET, 0, digits);
            default -> null;
        };
    }

    private boolean index(ResultSet row) throws SQLException {
        long id = row.getLong(1);
        List<String> columns = Stream.concat(texts(row, 3).stream(), texts(row, 4).stream())
                .distinct()
                .toList();
        boolean partial = row.getBoolean(6);
        boolean loose = row.getBoolean(8);
        for (Draft table : ownersOf(id)) {
            if (table.spread && !partial && !loose) {
                table.indexes.add(columns);
            }
            boolean own = table.id == id;
            // A partition's part of its parent's index says nothing new, and neither does the same index on each
            // partition.
            if (row.getBoolean(5) && (own || !row.getBoolean(10))) {
                table.uniqueKeys.putIfAbsent(
                        own ? row.getString(2) : List.of(columns, loose),
                        new CatalogTable.UniqueKey(
                                row.getString(2),
                                columns,
                                partial || loose || !own || table.inherited,
                                own && row.getBoolean(7),
                                Set.of(),
                                null,
                                loose,
                                row.getBoolean(9)));
            }
        }
        return true;
    }

    private boolean deferrable(ResultSet row) throws SQLException {
        for (Draft table : ownersOf(row.getLong(1))) {
            table.deferrable.add(new CatalogTable.Deferrable(row.getString(2), row.getString(3), row.getBoolean(4)));
        }
        return true;
    }

    private boolean foreignKey(ResultSet row) throws SQLException {
        CatalogTable.ForeignKey key = new CatalogTable.ForeignKey(
                row.getString(1),
                end(row, 3),
                texts(row, 6),
                end(row, 7),
                texts(row, 10),
                row.getBoolean(2),
                row.getBoolean(2) && row.getBoolean(11));
        ownersOf(row.getLong(3)).forEach(table -> table.foreignKeys.add(key));
        ownersOf(row.getLong(7)).forEach(table -> table.foreignKeys.add(key));
        return true;
    }

    /** A foreign key from or to a partition counts as one of the table that was asked for. */
    private TableName end(ResultSet row, int column) throws SQLException {
        long id = row.getLong(column);
        return tables.containsKey(id) || !owners.containsKey(id)
                ? new TableName(row.getString(column + 1), row.getString(column + 2))
                : ownersOf(id).iterator().next().name;
    }

    private Set<Draft> ownersOf(long id) {
        return owners.getOrDefault(id, Set.of());
    }

    private static List<String> texts(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    private static String list(Set<Long> ids) {
        return ids.stream().map(id -> "'" + id + "'").collect(joining(", "));
    }
}
