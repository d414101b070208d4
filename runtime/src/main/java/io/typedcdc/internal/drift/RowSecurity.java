package io.typedcdc.internal.drift;

import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.SqlServerCatalog;
import io.typedcdc.internal.jdbc.SqlServerValues;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.GrantStatements;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds out whether row-level security hides rows from the login. A policy filters a table silently, and not its changes.
 * The catalog shows few logins a policy, and none whom it lets through. So unless it shows that there is no policy, the
 * rows are counted and compared with the number that the server has stored, which is not filtered.
 *
 * @param seesAll whether the login sees every policy
 * @param policies those that filter each table, by the table's index in the list that was read
 */
public record RowSecurity(boolean seesAll, Function<Integer, List<TableName>> policies) {
    static final String GRANT = "GRANT VIEW DEFINITION TO <user>;";

    /** Writers make the two numbers differ now and then, and a policy every time. */
    private static final int TRIES = 10;

    private static final String POLICIES = """
            SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION');
            SELECT v.n, SCHEMA_NAME(s.schema_id), s.name FROM (VALUES %s) v (n, name)
            JOIN sys.security_predicates p ON p.target_object_id = OBJECT_ID(v.name) AND p.predicate_type = 0
            JOIN sys.security_policies s ON s.object_id = p.object_id AND s.is_enabled = 1;
            """;

    /** The stored number includes uncommitted work, so the count must too. COUNT(*) would need a right on every column. */
    private static final String COUNT = """
            SELECT SUM(p.rows) FROM sys.partitions p WHERE p.object_id = OBJECT_ID(%1$s) AND p.index_id < 2;
            SELECT COUNT_BIG(CASE WHEN t.%3$s IS NULL THEN 0 ELSE 1 END) FROM %2$s t WITH (NOLOCK);
            SELECT SUM(p.rows) FROM sys.partitions p WHERE p.object_id = OBJECT_ID(%1$s) AND p.index_id < 2;
            """;

    static RowSecurity read(Db db, List<TableSpec> specs) {
        String names = IntStream.range(0, specs.size())
                .mapToObj(i -> "(" + i + ", " + Sql.literal(specs.get(i).table().quoted()) + ")")
                .collect(joining(", "));
        return read(db, names);
    }

    private static RowSecurity read(Db db, String names, Object... parameters) {
        try (Results results = db.query("look for security policies", POLICIES.formatted(names), parameters)) {
            return new RowSecurity(
                    results.single(row -> row.getInt(1) == 1),
                    SqlServerCatalog.byObject(results, row -> new TableName(row.getString(2), row.getString(3))));
        }
    }

    /** The error for a scan of the table that would miss rows, or has just missed them. */
    public static Optional<CdcException> hiddenRows(Db db, TableSpec spec) {
        // With a parameter, all tables share one plan.
        RowSecurity security =
                read(db, "(0, ?)", new SqlServerValues.Unicode(spec.table().quoted()));
        List<TableName> policies = security.policies().apply(0);
        if (policies.isEmpty() && security.seesAll()) {
            return Optional.empty();
        }
        return shortfall(db, spec)
                .map(problem -> new CdcException(
                        Code.ACCESS_DENIED,
                        problem + " Reading the table would miss the others. "
                                + (policies.isEmpty()
                                        ? "It may not see whether a security policy hides them. If there is none, run: "
                                                + GRANT + " Otherwise: "
                                        : "")
                                + remedy(spec, policies)));
    }

    static Optional<String> shortfall(Db db, TableSpec spec) {
        String table = spec.table().quoted();
        // A key column lets the server count in the narrowest index.
        int counted = spec.key().isEmpty() ? 0 : spec.key().get(0);
        String sql = COUNT.formatted(
                Sql.literal(table),
                table,
                Sql.identifier(spec.columns().get(counted).name()));
        String what = "count the rows of " + spec.table()
                + ", which a login needs to do if it lacks VIEW DEFINITION or the table has a security policy";
        for (int tries = 1; ; tries++) {
            try (Results results = db.query(what, sql)) {
                long before = results.single(row -> row.getLong(1));
                long seen = results.single(row -> row.getLong(1));
                long stored = Math.min(before, results.single(row -> row.getLong(1)));
                if (seen >= stored) {
                    return Optional.empty();
                }
                boolean beyondWriters = stored - seen > 1000 + stored / 100;
                if (tries == TRIES || beyondWriters) {
                    return Optional.of(
                            "This login sees " + seen + " of the " + stored + " rows of " + spec.table() + ".");
                }
            }
        }
    }

    static String remedy(TableSpec spec, List<TableName> policies) {
        return "Let the sync's login through the filter of "
                + (policies.isEmpty() ? "that policy" : "security policy " + policies.get(0))
                + ". Copy its function, add OR IS_MEMBER(" + Sql.literal(GrantStatements.syncRole(spec.capture()))
                + ") = 1 or OR USER_NAME() = N'<user>' to the copy's condition, and run: ALTER SECURITY POLICY "
                + (policies.isEmpty() ? "<policy>" : policies.get(0).quoted())
                + " ALTER FILTER PREDICATE <copy>(<columns>) ON " + spec.table().quoted() + ";";
    }
}
