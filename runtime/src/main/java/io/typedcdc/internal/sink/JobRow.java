package io.typedcdc.internal.sink;

import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A batch job's row in {@code typed_cdc_jobs}, beside its state table. A row that the user may not read counts as missing. */
public final class JobRow {
    public static final String TABLE = "typed_cdc_jobs";

    private record Texts(String details, String failure) {}

    private final Target target;
    private final TableName states;
    private final String job;
    private final TableName name;
    private final OwnTable table;

    public JobRow(Target target, TableName states, String job) {
        this.target = target;
        this.states = states;
        this.job = job;
        this.name = new TableName(states.schema(), TABLE);
        this.table = new OwnTable(
                target,
                name,
                2,
                "state_table nvarchar(128)",
                "name nvarchar(256)",
                "details nvarchar(max)",
                "failure nvarchar(max)");
    }

    /** Called outside a transaction. */
    public void createTableIfMissing() {
        table.createIfMissing(states.name());
    }

    public JobDetails details() {
        return read().map(row -> JobDetails.parse(row.details())).orElse(JobDetails.NONE);
    }

    /** Why the job failed while it had this state. */
    public Optional<String> failureIn(String state) {
        return read().map(row -> Fields.parse(row.failure()))
                .filter(failure -> state.equals(failure.get("state", "")) && failure.has("message"))
                .map(failure -> failure.get("message"));
    }

    public void write(JobDetails details) {
        write("details", details.text());
    }

    public void writeFailure(String state, String message) {
        write(
                "failure",
                new Fields().put("state", state).put("message", message).toString());
    }

    private void write(String column, String text) {
        if (table.selectFirst(1, key(), row -> true).isEmpty()) {
            table.insert(List.of(List.of(states.name(), job, "", "")));
        }
        table.update(Map.of(column, text), key());
    }

    /** Those of all jobs that have a row in this schema. */
    public List<TableName> stateTables() {
        return ifReadable(() -> table.selectFirst(1, Map.of(), row -> new TableName(name.schema(), row.getString(1))));
    }

    private Optional<Texts> read() {
        return ifReadable(() -> table.select(key(), row -> new Texts(row.getString(3), row.getString(4)))).stream()
                .findFirst();
    }

    private <T> List<T> ifReadable(Supplier<List<T>> rows) {
        try {
            return target.hasOwnTable(name) ? rows.get() : List.of();
        } catch (DatabaseException e) {
            if (e.code() != Code.ACCESS_DENIED) {
                throw e;
            }
            return List.of();
        }
    }

    private Map<String, Object> key() {
        return Map.of("state_table", states.name(), "name", job);
    }
}
