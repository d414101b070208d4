package io.typedcdc.internal.script;

import static java.util.stream.Collectors.joining;

import io.typedcdc.Lsn;
import io.typedcdc.internal.Sql;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The batches that take a table from one capture instance to the next. Each can be run again. */
public final class RolloverScripts {
    private RolloverScripts() {}

    /** Each statement as a batch in which no script runner finds anything to expand. */
    public static List<String> inert(List<String> statements) {
        return statements.stream()
                .map(statement -> {
                    Batch batch = new Batch();
                    return batch.line(batch.inert(statement)).toString();
                })
                .toList();
    }

    /** Creates {@code next} beside the entity's present instance, and lets the same roles read it. */
    public static List<String> capture(TableSpec spec, CaptureSpec next) {
        Batch database = new Batch();
        CaptureStatements.enableDatabase(database);

        Batch batch = new Batch();
        batch.refuseIf(
                "(SELECT COUNT(*) FROM cdc.change_tables WHERE source_object_id = OBJECT_ID("
                        + ScriptText.value(spec.table().quoted()) + ")\n    AND capture_instance <> "
                        + ScriptText.value(next.instance()) + ") > 1",
                "Table " + spec.table() + " has two capture instances already. Retire the older one first.");
        CaptureStatements.enableTable(
                batch, new TableSpec(spec.entity(), spec.table(), next, spec.wrappers(), spec.columns(), spec.key()));
        Map<String, String> grants =
                new LinkedHashMap<>(GrantStatements.onInstance(spec.capture(), next.instance(), next.netChanges()));
        // An instance is hidden from whoever may not read all of its columns.
        String columns = next.columns().isEmpty() ? "" : " (" + CaptureStatements.columnList(next) + ")";
        grants.put(spec.table().quoted() + columns, GrantStatements.readerRole(spec.capture()));
        grants.forEach((object, role) -> {
            String grant = batch.inert("GRANT SELECT ON " + object + " TO " + Sql.identifier(role));
            batch.line("IF DATABASE_PRINCIPAL_ID(" + ScriptText.value(role) + ") IS NOT NULL")
                    .line("    " + grant);
        });
        return List.of(database.toString(), batch.toString());
    }

    /**
     * Drops an instance with its changes, unless a consumer or a function still needs it.
     *
     * @param passed the last commit that each consumer has passed; the batch refuses until the unknown ones are filled in
     */
    public static String retire(TableName table, String old, String next, Map<String, Optional<Lsn>> passed) {
        String kept = "Capture instance " + old + " was not dropped: ";
        Batch batch = new Batch()
                .line("DECLARE @floor binary(10) = sys.fn_cdc_get_min_lsn(" + ScriptText.value(next) + ");")
                .refuseIf(
                        "@floor IS NULL OR @floor = " + Lsn.ZERO,
                        kept + "capture has not reached its successor " + next
                                + ". Create that first, and check SQL Server Agent.")
                .refuseIf(
                        "EXISTS (SELECT 1 FROM sys.sql_modules m JOIN sys.objects o ON o.object_id = m.object_id\n"
                                + "    WHERE o.schema_id <> SCHEMA_ID(N'cdc') AND ("
                                + WrapperFunction.mentions(old).stream()
                                        .map(mention ->
                                                "CHARINDEX(" + ScriptText.value(mention) + ", m.definition) > 0")
                                        .collect(joining("\n        OR ", "\n        ", "))")),
                        kept
                                + "a wrapper or another module still reads it. Install the wrappers again, and move the others to "
                                + next + ".");
        int number = 0;
        for (Map.Entry<String, Optional<Lsn>> consumer : passed.entrySet()) {
            String variable = "@passed" + ++number;
            String name = consumer.getKey();
            batch.comment("The last commit that " + name
                            + " has passed. For a sync it is the checkpoint that typed-cdc status shows.")
                    .line("DECLARE " + variable + " binary(10) = "
                            + consumer.getValue().map(Lsn::toString).orElse("NULL") + ";")
                    .refuseIf(
                            variable + " IS NULL",
                            kept + "it is not known how far " + name
                                    + " has got. Let it begin and finish loading; in a script, fill in " + variable
                                    + ".")
                    .refuseIf(
                            "sys.fn_cdc_increment_lsn(" + variable + ") < @floor",
                            kept + name + " still needs it. Let it read past the start of " + next
                                    + ", then try again.");
        }

        String exists =
                "EXISTS (SELECT 1 FROM cdc.change_tables WHERE capture_instance = " + ScriptText.value(old) + ")";
        // The procedure reports a failure without ending the batch.
        return batch.callWithLockTimeout(
                        exists, "sys.sp_cdc_disable_table", CaptureStatements.naming(table, old, batch::argument))
                .refuseIf(exists, kept + "sys.sp_cdc_disable_table failed.")
                .toString();
    }
}
