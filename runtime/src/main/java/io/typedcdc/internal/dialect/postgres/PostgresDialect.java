package io.typedcdc.internal.dialect.postgres;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.catalog.ColumnTraits;
import io.typedcdc.internal.dialect.BulkWriter;
import io.typedcdc.internal.dialect.StandardDialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

public final class PostgresDialect extends StandardDialect {
    private static final int SECOND_DIGITS = 6;
    private static final int LONGEST_NAME = 63;
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");
    private static final Pattern CASELESS_COLLATION = Pattern.compile("(?i)(?!Turkish|Azeri|SQL_.*CP1254).*_CI(_.*)?");

    private static final String GRANTEES = """
            SELECT CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(a.grantee AS regrole) AS text) END,
                   bool_or(a.privilege_type = 'UPDATE')
            FROM pg_class c, aclexplode(COALESCE(c.relacl, acldefault('r', c.relowner))) a
            WHERE c.oid = to_regclass(?) AND a.privilege_type IN ('SELECT', 'UPDATE') GROUP BY a.grantee
            """;

    /** A change to a row of the catalog gives it another xmin. A foreign key has triggers on both of its tables. */
    private static final String STAMPS = """
            SELECT w.n, c.oid, (
                WITH RECURSIVE tree (id) AS (
                    SELECT c.oid UNION ALL
                    SELECT unnest(ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = id)) FROM tree
                     WHERE c.relhassubclass)
                SELECT sum(CAST(CAST(xmin AS text) AS bigint)) + count(*) FROM (
                    SELECT unnest(xmin || CASE WHEN atttypid < 16384 THEN '{}' ELSE ARRAY(
                               SELECT xmin FROM pg_type WHERE oid = atttypid
                               UNION ALL SELECT xmin FROM pg_enum WHERE enumtypid = atttypid) END)
                      FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0
                    UNION ALL
                    SELECT unnest(ARRAY(SELECT xmin FROM pg_index WHERE indrelid = id
                               UNION ALL SELECT xmin FROM pg_trigger WHERE tgrelid = id
                               UNION ALL SELECT xmin FROM pg_constraint WHERE conrelid = id
                               UNION ALL SELECT xmin FROM pg_rewrite WHERE ev_class = id
                               UNION ALL SELECT xmin FROM pg_inherits WHERE inhrelid = id))
                      FROM (SELECT id FROM tree LIMIT (SELECT CAST(NULL AS int))) tree) AS versions (xmin))
              FROM %s
            """;

    /** The planner cannot see how many names there are, so it seeks each, and expects too little work to compile any. */
    private static final String NAMED = """
            (SELECT * FROM unnest((SELECT CAST(? AS text[])), (SELECT CAST(? AS text[]))) WITH ORDINALITY
                      LIMIT (SELECT CAST(NULL AS int))) AS w (schema, name, n),
            LATERAL (SELECT oid, relhassubclass FROM pg_class WHERE relname = CAST(w.name AS name)
                        AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = CAST(w.schema AS name)) OFFSET 0) c
            """;

    private static final String WRITABLE = """
            SELECT w.n FROM %s
             WHERE has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid, 'INSERT')
               AND has_table_privilege(c.oid, 'UPDATE') AND has_table_privilege(c.oid, 'DELETE')
               AND has_schema_privilege(w.schema, 'USAGE')
            """;

    @Override
    public String product() {
        return PostgresServer.PRODUCT;
    }

    @Override
    public String quote(String name) {
        if (!holdsName(name)) {
            throw new CdcException(
                    Code.TARGET_UNSUITABLE,
                    "PostgreSQL would cut the name " + name
                            + " to 63 bytes. Choose a shorter one with Replica.into or Replica.column.");
        }
        return super.quote(name);
    }

    @Override
    public boolean holdsName(String name) {
        return name.getBytes(StandardCharsets.UTF_8).length <= LONGEST_NAME;
    }

    @Override
    public boolean isSystemColumn(String name) {
        return SYSTEM_COLUMNS.contains(name);
    }

    @Override
    public Map<TableName, CatalogTable> describeAll(Db db, List<TableName> tables) {
        return PostgresCatalog.describe(db, tables);
    }

    /** Beside an untyped NULL a domain counts as its base type, which has no checks. */
    @Override
    protected String workColumn(CatalogColumn column) {
        String name = quote(column.name());
        return column.traits().domain() == null ? name : "COALESCE(" + name + ", NULL) AS " + name;
    }

    @Override
    public String placeholder(CatalogColumn column, @Nullable Object value) {
        return column.traits().isPlain() ? super.placeholder(column, value) : fromText(column, "?");
    }

    /** Converts an expression, which is text unless the column is plain, to the column's type. */
    static String fromText(CatalogColumn column, String value) {
        return column.traits().isPlain()
                ? value
                : "CAST(" + value + " AS " + column.traits().type() + ")";
    }

    /** Printing xml drops or rewrites its declaration, while the cast gives the text that was stored. */
    @Override
    protected String selected(CatalogColumn column) {
        return column.traits().form() == ColumnTraits.Form.XML
                ? "CAST(" + super.selected(column) + " AS text)"
                : super.selected(column);
    }

    /** With one seek, where the standard way takes two. */
    @Override
    public String joinNewest(TableLayout table, String column) {
        return " JOIN LATERAL (SELECT * FROM " + quote(table.name()) + " x WHERE " + sameKey(table, "x", "w")
                + " ORDER BY x." + column + " DESC LIMIT 1) t ON true";
    }

    @Override
    public int secondDigits() {
        return SECOND_DIGITS;
    }

    @Override
    public boolean keepsOffsets() {
        return false;
    }

    @Override
    public String timeFromText(
            CatalogTable table, String column, String type, Optional<String> nanos, Optional<String> offset) {
        String text = quote(column);
        Map<String, String> companions = new LinkedHashMap<>();
        nanos.ifPresent(name ->
                companions.put(quote(name), "100 * CAST(substring(" + text + " FROM '[.][0-9]{6}([0-9])') AS int)"));
        offset.ifPresent(name ->
                companions.put(quote(name), "extract(epoch FROM CAST(right(" + text + ", 6) AS interval)) / 60"));
        String alter = "ALTER TABLE " + quote(table.name());
        String key = nanos.flatMap(name -> addToKey(table, column, name))
                .map(it -> it + ";\n")
                .orElse("");
        return companions.keySet().stream()
                        .map(it -> " ADD " + it + " smallint NOT NULL DEFAULT 0")
                        .collect(joining(",", alter, ";\n"))
                + companions.entrySet().stream()
                        .map(it -> it.getKey() + " = COALESCE(" + it.getValue() + ", 0)")
                        .collect(joining(", ", "UPDATE " + quote(table.name()) + " SET ", ";\n"))
                + key
                + alter + " ALTER " + text + " TYPE " + type + " USING CAST(regexp_replace(" + text
                + ", '(?<=[.][0-9]{6})[0-9]', '') AS " + type + ");";
    }

    /** The key is read as it is by then, since another of its columns may have got a companion first. */
    @Override
    public Optional<String> addToKey(CatalogTable table, String column, String companion) {
        String name = quote(table.name());
        return table.uniqueKeys().stream()
                .filter(key -> key.primary() && key.columns().contains(column))
                .findFirst()
                .map(key -> "DO "
                        + literal("BEGIN EXECUTE "
                                + literal("ALTER TABLE " + name + " DROP CONSTRAINT " + quote(key.name())
                                        + ", ADD CONSTRAINT " + quote(key.name()) + " ")
                                + " || (SELECT regexp_replace(pg_get_constraintdef(oid), '[)]$', '')"
                                + " FROM pg_constraint WHERE contype = 'p' AND conrelid = CAST(" + literal(name)
                                + " AS regclass)) || " + literal(", " + quote(companion) + ")") + "; END"));
    }

    @Override
    protected String vendorTypeFor(SqlType source) {
        String digits = "(" + Math.min(source.scale(), SECOND_DIGITS) + ")";
        return switch (source.family()) {
            case BINARY -> "bytea";
            case TIME -> "time" + digits;
            case DATETIME -> "timestamp" + digits;
            case DATETIMEOFFSET -> "timestamptz" + digits;
            default -> source.size() > 0 ? "varchar(" + source.size() + ")" : "text";
        };
    }

    /** A new table is its creator's alone, where other databases have rights on its schema to go by. */
    @Override
    public void grantLike(Db db, TableName table, TableName model) {
        db.list(
                        "read the rights on " + model,
                        GRANTEES,
                        row -> "GRANT " + (row.getBoolean(2) ? "SELECT, INSERT, UPDATE, DELETE" : "SELECT") + " ON "
                                + quote(table) + " TO " + row.getString(1),
                        quote(model))
                .forEach(grant -> db.execute("share " + table, grant));
    }

    @Override
    public SearchPath searchPath(Db db) {
        return db.list(
                        "read the search path",
                        "SELECT CAST(current_schemas(false) AS text[]), replace(current_setting('search_path'), '$user', current_user)",
                        row -> new SearchPath(List.of((String[]) row.getArray(1).getArray()), row.getString(2)))
                .get(0);
    }

    @Override
    public Map<TableName, Stamp> stamps(Db db, List<TableName> tables) {
        return ofEach(db, STAMPS, tables, row -> new Stamp(row.getLong(2), String.valueOf(row.getString(3))));
    }

    @Override
    public Set<TableName> writable(Db db, List<TableLayout> tables) {
        return ofEach(db, WRITABLE, tables.stream().map(TableLayout::name).toList(), row -> true)
                .keySet();
    }

    private static <T> Map<TableName, T> ofEach(
            Db db, String query, List<TableName> tables, Results.RowReader<T> reader) {
        Map<TableName, T> found = new HashMap<>();
        db.list(
                        "check the target's tables",
                        query.formatted(NAMED),
                        row -> Map.entry(tables.get(row.getInt(1) - 1), reader.read(row)),
                        tables.stream().map(TableName::schema).toArray(String[]::new),
                        tables.stream().map(TableName::name).toArray(String[]::new))
                .forEach(entry -> found.put(entry.getKey(), entry.getValue()));
        return found;
    }

    @Override
    public String transactionId(Db db) {
        return db.list("check the transaction", "SELECT txid_current()", row -> row.getString(1))
                .get(0);
    }

    @Override
    public String grantCreate(String schema, String quotedUser) {
        return "GRANT USAGE, CREATE ON SCHEMA " + quote(schema) + " TO " + quotedUser + ";";
    }

    @Override
    public Optional<String> mergesKeys(Db db, TableName table, CatalogColumn column, CatalogColumn source) {
        ColumnTraits traits = column.traits();
        Collation theirs = source.collation();
        if (traits.form() == ColumnTraits.Form.HIDDEN_CITEXT) {
            return Optional.of("its index ignores case and its = does not, since the schema of " + traits.type()
                    + " is not on the search path. Add that schema to it");
        }
        if (traits.form() == ColumnTraits.Form.CITEXT
                && source.type().family() == SqlType.Family.TEXT
                && (theirs == null || !CASELESS_COLLATION.matcher(theirs.name()).matches())) {
            return Optional.of(
                    "citext ignores case, and the source is not known to do so in the same way. Make it text");
        }
        return Optional.ofNullable(traits.looseCollation())
                .map(collation -> "its collation " + collation + " is nondeterministic. Give it a deterministic one");
    }

    @Override
    public Optional<BulkWriter> bulkWriter(TableLayout table) {
        return PostgresServer.HAS_DRIVER ? Optional.of(new PostgresBulkWriter(this, table)) : Optional.empty();
    }

    @Override
    public Object stored(CatalogColumn column, Object value, boolean inKey) {
        if (value instanceof OffsetDateTime time) {
            require(
                    time.getOffset().equals(ZoneOffset.UTC),
                    "timestamptz would drop its offset, which truncateTimes() allows");
        }
        if (!(value instanceof String text)) {
            return value;
        }
        require(isStorable(text), "PostgreSQL text cannot hold U+0000 or half a surrogate pair");
        ColumnTraits traits = column.traits();
        switch (traits.form()) {
            case JSON, JSONB -> {
                return JsonText.stored(text, traits.form() == ColumnTraits.Form.JSONB);
            }
            // Other columns are left to the server, which knows of a label that was added a moment ago.
            case ENUM -> require(!inKey || traits.labels().contains(text), "its enum has no such label");
            case CITEXT ->
                require(
                        !inKey || text.codePoints().allMatch(PostgresDialect::foldsAlike),
                        "citext would take a letter of it for another, which the source may tell apart");
            default -> {}
        }
        return text;
    }

    /** False for the few capitals, such as the dotted I, whose small letter a caseless collation may keep apart from them. */
    private static boolean foldsAlike(int letter) {
        int small = Character.toLowerCase(letter);
        return small == letter || (Character.isBmpCodePoint(letter) && Character.toUpperCase(small) == letter);
    }

    static void require(boolean condition, String reason) {
        if (!condition) {
            throw new IllegalArgumentException(reason);
        }
    }

    static boolean isStorable(String text) {
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (unit == 0 || (Character.isSurrogate(unit) && !isInPair(text, i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isInPair(String text, int index) {
        return Character.isSupplementaryCodePoint(text.codePointAt(index))
                || Character.isSupplementaryCodePoint(text.codePointBefore(index + 1));
    }

    @Override
    public int length(String text) {
        return text.codePointCount(0, text.length());
    }

    @Override
    public Optional<String> onConflict(TableLayout table) {
        if (!table.keyEnforced()) {
            return Optional.empty();
        }
        String updates = assignments(table, "EXCLUDED");
        return Optional.of(" ON CONFLICT (" + names("", table.keyColumns()) + ") DO "
                + (updates.isEmpty() ? "NOTHING" : "UPDATE SET " + updates));
    }
}
