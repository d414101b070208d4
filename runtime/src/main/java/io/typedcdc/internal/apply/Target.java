package io.typedcdc.internal.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.jdbc.Server;
import io.typedcdc.internal.model.TableName;
import java.sql.Connection;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A target database. What describes its tables may keep this, since it has a connection only while one is in use. */
public final class Target {
    /** PostgreSQL's driver ends a transaction of its own after some 250 statements. */
    private static final int STATEMENTS_AT_ONCE = 200;

    private final Dialect dialect;
    private final String defaultSchema;
    private @Nullable Db db;
    private @Nullable Runnable beforeNextUse;
    private @Nullable Set<TableName> ownTables;

    /** Numbers a transaction's savepoints, so that a rollback to one that was never set cannot reach an earlier one. */
    private int savepoints;

    /** For as long as the connection is open. */
    public Target(Db db) {
        this(db, Dialect.of(db).defaultSchema(db));
    }

    public Target(Db db, String defaultSchema) {
        this(Dialect.of(db), defaultSchema);
        this.db = db;
    }

    private Target(Dialect dialect, String defaultSchema) {
        this.dialect = dialect;
        this.defaultSchema = defaultSchema;
    }

    /** One that has a connection only within {@link #using}. */
    public static Target unconnected(Dialect dialect, String defaultSchema) {
        return new Target(dialect, defaultSchema);
    }

    public <T> T using(Db connection, Supplier<T> work) {
        db = connection;
        ownTables = null;
        savepoints = 0;
        try {
            return work.get();
        } finally {
            db = null;
            beforeNextUse = null;
        }
    }

    /** Every statement gets its connection from {@link #db()}, so none can come before this action. */
    public void beforeNextUse(Runnable action) {
        beforeNextUse = action;
    }

    public Db db() {
        Runnable action = beforeNextUse;
        if (action != null) {
            beforeNextUse = null;
            action.run();
        }
        return requireNonNull(db, "the target has no connection now");
    }

    public Dialect dialect() {
        return dialect;
    }

    public String defaultSchema() {
        return defaultSchema;
    }

    /** The tables of these replicas that exist, by {@link RowShape#targetName}. */
    public Map<TableName, CatalogTable> describeAll(List<RowShape<?, ?>> shapes) {
        return dialect.describeAll(
                db(),
                shapes.stream().map(shape -> shape.targetName(defaultSchema)).toList());
    }

    /** Whether the user can see one of typed-cdc's own tables. One look serves until a table is created. */
    public boolean hasOwnTable(TableName name) {
        Set<TableName> known = ownTables == null ? dialect.ownTables(db()) : ownTables;
        ownTables = known;
        return known.contains(name);
    }

    /** Tries to create many tables in few round trips. {@link #ensureTable} finds out what has kept one from being created. */
    public void tryToCreate(Map<TableName, String> definitions) {
        if (definitions.isEmpty()) {
            return;
        }
        ownTables = null;
        try {
            definitions.keySet().stream()
                    .map(TableName::schema)
                    .distinct()
                    .forEach(schema -> dialect.createSchemaIfMissing(db(), schema));
            Pipeline pipeline = pipeline("create tables");
            long statements = 0;
            for (String definition : definitions.values()) {
                pipeline.add(definition);
                statements += 1 + definition.chars().filter(it -> it == ';').count();
                if (statements >= STATEMENTS_AT_ONCE) {
                    pipeline.send();
                    statements = 0;
                }
            }
            pipeline.send();
        } catch (DatabaseException e) {
            if (e.isTransient()) {
                throw e;
            }
        }
    }

    /** Describes a table, after running {@code create} if it is missing. */
    CatalogTable ensureTable(TableName name, Runnable create) {
        return dialect.describe(db(), name).orElseGet(() -> {
            create(name, create);
            return dialect.describe(db(), name).orElseThrow();
        });
    }

    /** Runs the statements that create a table which was missing. Another process may be doing the same. */
    public void create(TableName name, Runnable statements) {
        ownTables = null;
        try {
            dialect.createSchemaIfMissing(db(), name.schema());
            statements.run();
        } catch (DatabaseException e) {
            if (e.isTransient()) {
                throw e;
            }
            if (dialect.describe(db(), name).isEmpty()) {
                throw notCreated(name, e);
            }
        }
    }

    private CdcException notCreated(TableName name, DatabaseException failure) {
        if (failure.code() == Code.ACCESS_DENIED) {
            return new CdcException(
                    Code.ACCESS_DENIED,
                    failure.getMessage() + " Let the target's user create tables in schema " + name.schema() + ": "
                            + dialect.grantCreate(name.schema(), user()),
                    failure);
        }
        // Catalogs hide a table from a user who has no right on it.
        return failure.means(Server.Meaning.NAME_TAKEN)
                ? new CdcException(
                        Code.ACCESS_DENIED,
                        name + " exists, but is no table that the target's user may see. If it is a table, run: "
                                + grantWrite(name),
                        failure)
                : failure;
    }

    /** The statement that gives the connection's user what a replica needs. */
    String grantWrite(TableName table) {
        return "GRANT SELECT, INSERT, UPDATE, DELETE ON " + dialect.quote(table) + " TO " + user() + ";";
    }

    private String user() {
        return dialect.quotedUser(db());
    }

    public CatalogTable ensureTable(TableName name, List<CatalogColumn> columns, List<CatalogColumn> key) {
        return ensureTable(name, () -> db().execute("create " + name, dialect.createTable(name, columns, key)));
    }

    /** Those of the tables that have rows. */
    public Set<TableName> withRows(List<TableName> tables) {
        Set<TableName> found = new HashSet<>();
        for (int first = 0; first < tables.size(); first += STATEMENTS_AT_ONCE) {
            found.addAll(db().list(
                            "look into " + TableName.several(tables),
                            IntStream.range(first, Math.min(tables.size(), first + STATEMENTS_AT_ONCE))
                                    .mapToObj(i -> "SELECT " + (i + 1) + " WHERE EXISTS (SELECT 1 FROM "
                                            + dialect.quote(tables.get(i)) + ")")
                                    .collect(joining(" UNION ALL ")),
                            row -> tables.get(row.getInt(1) - 1)));
        }
        return found;
    }

    boolean anyRow(String what, String fromAndWhere) {
        return !db().list(what, "SELECT 1 WHERE EXISTS (SELECT 1 FROM " + fromAndWhere + ")", row -> true)
                .isEmpty();
    }

    /** Runs a statement that moves rows between tables, and returns how many it changed. */
    int write(TableName table, String sql) {
        try {
            return db().update("write to " + table, sql);
        } catch (DatabaseException e) {
            throw e.redacted("write to " + table);
        }
    }

    void write(TableName table, Clause statement) {
        Pipeline pipeline = pipeline("write to " + table);
        pipeline.add(statement.sql(), statement.parameters());
        try {
            pipeline.send();
        } catch (DatabaseException e) {
            throw e.redacted("write to " + table);
        }
    }

    /**
     * Does {@code work}, or undoes it and returns why it failed.
     *
     * @throws DatabaseException if the failure is transient, or took the whole transaction with it
     */
    Optional<DatabaseException> attempt(Runnable work) {
        List<DatabaseException> refusals = new ArrayList<>();
        try {
            return unlessRefused(() -> {
                try {
                    work.run();
                    return Optional.empty();
                } catch (DatabaseException e) {
                    if (e.isTransient() || !dialect.isInTransaction(db())) {
                        throw e;
                    }
                    refusals.add(e);
                    return Optional.of(e);
                }
            });
        } catch (DatabaseException e) {
            // The rest of a batch can begin a new transaction, which lacks the savepoint.
            throw e.isTransient() || refusals.isEmpty() ? e : refusals.get(0);
        }
    }

    /** As {@link #attempt(Runnable)}, for work whose failures may quote rows of {@code table}. */
    Optional<DatabaseException> attempt(TableName table, Runnable work) {
        return attempt(() -> {
            try {
                work.run();
            } catch (DatabaseException e) {
                throw e.redacted("write to " + table);
            }
        });
    }

    Pipeline pipeline(String what) {
        return new Pipeline(db(), what, dialect.mostParameters(), dialect.takesScripts());
    }

    /** As {@link #attempt(Runnable)}, with the savepoint in the same round trip. For a transaction that has written already. */
    Optional<DatabaseException> attemptTogether(String what, Consumer<Pipeline> statements) {
        Pipeline pipeline = pipeline(what);
        Dialect.SavepointSql savepoint = dialect.savepoint("typed_cdc_" + ++savepoints);
        try {
            pipeline.add(savepoint.set());
            statements.accept(pipeline);
            savepoint.release().ifPresent(pipeline::add);
            pipeline.send();
            return Optional.empty();
        } catch (DatabaseException e) {
            DatabaseException failure = e.redacted(what);
            if (e.isTransient() || !dialect.isInTransaction(db())) {
                throw failure;
            }
            try {
                db().execute("roll back to a savepoint", savepoint.rollBack());
            } catch (DatabaseException lost) {
                throw lost.isTransient() ? lost : failure;
            }
            return Optional.of(failure);
        }
    }

    /** Attempts statements that return a count of rows, and tells whether they succeeded in changing any. */
    boolean changes(IntSupplier statements) {
        int[] count = {0};
        return attempt(() -> count[0] = statements.getAsInt()).isEmpty() && count[0] > 0;
    }

    /** Does {@code work}, and undoes it if it returns an objection. */
    <T> Optional<T> unlessRefused(Supplier<Optional<T>> work) {
        Connection connection = db().connection();
        Savepoint savepoint = db().call("set a savepoint", connection::setSavepoint);
        Optional<T> objection = work.get();
        if (objection.isPresent()) {
            db().run("roll back to a savepoint", () -> connection.rollback(savepoint));
        }
        db().run("release a savepoint", () -> dialect.release(connection, savepoint));
        return objection;
    }

    /** Rolls the whole transaction back. The caller must go on to throw, or what it writes next would commit alone. */
    void abandonWork() {
        db().run("roll back", db().connection()::rollback);
    }

    /** Reads the first rows of a table, called {@code t}, that qualify. */
    List<@Nullable Object[]> read(
            TableName table, List<CatalogColumn> columns, String condition, Db.Binder parameters, int limit) {
        Dialect.Selection selection = dialect.select(columns);
        String sql = "SELECT " + selection.sql() + " FROM " + dialect.quote(table) + " t WHERE " + condition;
        try (Results results = db().stream("read " + table, sql, statement -> {
            statement.setMaxRows(limit);
            parameters.bind(statement);
        })) {
            return results.list(selection.reader());
        }
    }
}
