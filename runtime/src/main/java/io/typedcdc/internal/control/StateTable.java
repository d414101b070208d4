package io.typedcdc.internal.control;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.sink.JobDetails;
import io.typedcdc.internal.sink.JobRow;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One job's row in an SSIS state table. */
public final class StateTable {
    private static final Logger LOG = LoggerFactory.getLogger(StateTable.class);
    private static final String DEFAULT_NAME = "cdc_states";
    private static final SqlType TEXT = SqlType.parse("nvarchar(256)");
    private static final List<CatalogColumn> COLUMNS =
            List.of(CatalogColumn.plain("name", TEXT, false), CatalogColumn.plain("state", TEXT, false));

    private final Target target;
    private final String job;
    private final TableName name;
    private final String table;
    private final String nameColumn;
    private final String stateColumn;
    private final JobRow jobRow;

    private StateTable(Target target, CatalogTable found, String job) {
        this.target = target;
        this.job = job;
        this.name = found.name();
        this.table = target.dialect().quote(name);
        this.nameColumn = column(found, "name");
        this.stateColumn = column(found, "state");
        this.jobRow = new JobRow(target, name, job);
    }

    /** Creates the table if it is missing. */
    static StateTable open(Target target, @Nullable TableName wanted, String job) {
        return find(target, wanted, job)
                .orElseGet(() -> new StateTable(
                        target, target.ensureTable(nameOf(target, wanted), COLUMNS, COLUMNS.subList(0, 1)), job));
    }

    /** @param wanted null for {@code cdc_states} in the default schema */
    static Optional<StateTable> find(Target target, @Nullable TableName wanted, String job) {
        Optional<StateTable> found = describe(target, nameOf(target, wanted), job);
        List<String> path = wanted != null
                ? List.of()
                : target.dialect().searchPath(target.db()).schemas();
        // Creating a schema can put it at the front of the search path, and the job would seem never to have run.
        if (path.size() > 1 && found.flatMap(StateTable::read).isEmpty()) {
            for (String schema : path.subList(1, path.size())) {
                if (describe(target, new TableName(schema, DEFAULT_NAME), job)
                        .flatMap(StateTable::read)
                        .isPresent()) {
                    throw new CdcException(
                            Code.TARGET_UNSUITABLE,
                            "Schema " + schema + " has the state of a job " + job
                                    + ", but the search path now begins with " + path.get(0) + ". Say which "
                                    + DEFAULT_NAME + " is this job's with inTable(schema, table).");
                }
            }
        }
        return found;
    }

    /** The tables that may hold states: those called {@code cdc_states}, and any that a job's details name. */
    static Set<TableName> namesIn(Target target) {
        Set<TableName> names = new TreeSet<>(
                Comparator.comparing(TableName::quoted, target.dialect().nameOrder()));
        schemasWith(target, DEFAULT_NAME).forEach(schema -> names.add(new TableName(schema, DEFAULT_NAME)));
        for (String schema : schemasWith(target, JobRow.TABLE)) {
            names.addAll(new JobRow(target, new TableName(schema, DEFAULT_NAME), "").stateTables());
        }
        return names;
    }

    private static Set<String> schemasWith(Target target, String table) {
        Set<String> schemas = new HashSet<>(Set.of(target.defaultSchema()));
        if (target.dialect().hasSchemas()) {
            schemas.addAll(target.dialect().schemasWith(target.db(), table));
        }
        return schemas;
    }

    /** Those that have begun; none if there is no such table, or it is of another kind. */
    static Stream<StoredJob> jobsIn(Target target, TableName name) {
        return target.dialect().describe(target.db(), name).stream()
                .filter(found ->
                        COLUMNS.stream().allMatch(it -> found.column(it.name()).isPresent()))
                .flatMap(found -> new StateTable(target, found, "")
                        .begun().stream().map(job -> new StateTable(target, found, job).stored()));
    }

    private List<String> begun() {
        return target.db()
                .list(
                        "read " + name,
                        "SELECT " + nameColumn + " FROM " + table + " WHERE " + stateColumn + " <> '' AND "
                                + stateColumn + " NOT LIKE 'INITIAL%' ORDER BY 1",
                        row -> row.getString(1));
    }

    private static Optional<StateTable> describe(Target target, TableName name, String job) {
        return target.dialect().describe(target.db(), name).map(found -> new StateTable(target, found, job));
    }

    private static TableName nameOf(Target target, @Nullable TableName wanted) {
        return wanted != null ? wanted : new TableName(target.defaultSchema(), DEFAULT_NAME);
    }

    Target target() {
        return target;
    }

    TableName name() {
        return name;
    }

    StoredJob stored() {
        return stored(read());
    }

    StoredJob stored(Optional<String> read) {
        String state = read.orElse("");
        return new StoredJob(job, name, state, jobRow.details(), jobRow.failureIn(state));
    }

    /** As {@link #replace(Optional, String)}, in one transaction with the details if the user may write those. */
    void replace(Optional<String> read, JobDetails next) {
        try {
            jobRow.createTableIfMissing();
            target.db().inTransaction(() -> {
                replace(read, next.state());
                jobRow.write(next);
                return true;
            });
        } catch (CdcException e) {
            if (e.code() != Code.ACCESS_DENIED) {
                throw e;
            }
            replace(read, next.state());
            LOG.warn(
                    "Job {} keeps only its state, so it may miss a restore, a replaced table or a converted column. {}",
                    job,
                    e.getMessage());
        }
    }

    /** Keeps the cause for the status command, if it can. */
    void recordFailure(CdcException failure) {
        try {
            read().ifPresent(state -> {
                jobRow.createTableIfMissing();
                jobRow.writeFailure(state, String.valueOf(failure.getMessage()));
            });
        } catch (CdcException e) {
            failure.addSuppressed(e);
        }
    }

    /** Empty if the job has no row. */
    Optional<String> read() {
        return target
                .db()
                .list(
                        "read " + name,
                        "SELECT " + stateColumn + " FROM " + table + " WHERE " + nameColumn + " = ?",
                        row -> Objects.requireNonNullElse(row.getString(1), ""),
                        text(job))
                .stream()
                .findFirst();
    }

    /** Writes the state only if it is still as it was read. */
    void replace(Optional<String> read, String state) {
        int written = read.isEmpty()
                ? insert(state)
                : target.db()
                        .update(
                                "write " + name,
                                "UPDATE " + table + " SET " + stateColumn + " = ? WHERE " + nameColumn
                                        + " = ? AND COALESCE(" + stateColumn + ", '') = ?",
                                text(state),
                                text(job),
                                text(read.get()));
        // Under NOCOUNT, which a caller's connection may have on, the count is -1 or 0.
        if (written != 1 && !read().equals(Optional.of(state))) {
            throw superseded();
        }
    }

    private int insert(String state) {
        try {
            return target.db()
                    .update(
                            "write " + name,
                            "INSERT INTO " + table + " (" + stateColumn + ", " + nameColumn + ") VALUES (?, ?)",
                            text(state),
                            text(job));
        } catch (DatabaseException e) {
            throw e.isConstraintViolation() ? superseded() : e;
        }
    }

    private CdcException superseded() {
        return new CdcException(
                Code.SUPERSEDED, "Another run has changed the state of job " + job + ". Let only one run at a time.");
    }

    private Object text(String text) {
        return target.dialect().text(text);
    }

    private String column(CatalogTable found, String column) {
        return target.dialect()
                .quote(found.column(column)
                        .orElseThrow(() -> new CdcException(
                                Code.TARGET_UNSUITABLE,
                                found.name() + " is no state table: it needs the text columns name and state."))
                        .name());
    }
}
