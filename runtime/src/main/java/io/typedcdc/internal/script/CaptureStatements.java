package io.typedcdc.internal.script;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The statements that enable capture. None of them drops or changes a capture instance that exists. */
public final class CaptureStatements {
    public static final String SIZE_LIMIT =
            "SELECT CAST(value_in_use AS int) FROM sys.configurations WHERE name = N'max text repl size (B)'";
    public static final String SIZE_REMEDY = "Run: EXEC sys.sp_configure 'max text repl size', -1; RECONFIGURE;"
            + " Or leave large columns out with @CdcCapture(columns = ...), or accept the limit with @CdcCapture(acceptSizeLimit = true).";
    public static final String HALF_ENABLED =
            " was only half enabled: its table is not tracked, so nothing is captured.";

    private CaptureStatements() {}

    static void enableDatabase(Batch batch) {
        batch.comment("Enabling a database needs sysadmin, or db_owner on Azure SQL Database.")
                .line("IF OBJECT_ID(N'cdc.change_tables') IS NULL")
                .line("    EXEC sys.sp_cdc_enable_db;");
    }

    static void enableTable(Batch batch, TableSpec spec) {
        CaptureSpec capture = spec.capture();
        batch.comment("Capture " + spec.table() + " as " + capture.instance() + ".");
        InstanceFamily.declare(batch, spec);
        batch.refuseIf("@table IS NULL", "Table " + spec.table() + " does not exist. Create it first.");

        if (!capture.acceptSizeLimit()) {
            refuseSizeLimit(batch, spec);
        }
        batch.callWithLockTimeout(
                "NOT " + instanceExists(capture, ""), "sys.sp_cdc_enable_table", arguments(batch, spec));

        String subject = "Capture instance " + capture.instance();
        String remedy = " Give " + spec.entity() + " another with @CdcCapture(instance = ...).";
        // The procedure reports a failure without ending the batch.
        batch.refuseIf("NOT " + instanceExists(capture, ""), subject + " could not be created.");
        batch.refuseIf(
                "NOT " + instanceExists(capture, " AND source_object_id = @table"),
                subject + " belongs to a table other than " + spec.table() + "." + remedy);
        batch.refuseIf(
                "NOT EXISTS (SELECT 1 FROM sys.tables WHERE object_id = @table AND is_tracked_by_cdc = 1)",
                subject + HALF_ENABLED + " " + startAgain(spec.table(), capture.instance()));
        if (capture.netChanges()) {
            batch.refuseIf(
                    "NOT " + instanceExists(capture, " AND supports_net_changes = 1"),
                    subject + " does not support net changes." + remedy
                            + " Or do without them: @CdcCapture(netChanges = false).");
        }
        if (capture.role() != null) {
            batch.refuseIf(
                    "NOT " + instanceExists(capture, " AND role_name = " + ScriptText.value(capture.role())),
                    subject + " is not gated by role " + capture.role() + "." + remedy);
        }
        if (capture.index() != null && capture.netChanges()) {
            batch.refuseIf(
                    "NOT " + instanceExists(capture, " AND index_name = " + ScriptText.value(capture.index())),
                    subject + " does not identify rows by index " + capture.index() + "." + remedy);
        }
    }

    /** The remedy for a half-enabled instance. */
    public static String startAgain(TableName table, String instance) {
        return "Before installing again, run: EXEC sys.sp_cdc_disable_table "
                + String.join(", ", naming(table, instance, Sql::literal)) + ";";
    }

    static List<String> naming(TableName table, String instance, UnaryOperator<String> text) {
        return List.of(
                "@source_schema = " + text.apply(table.schema()),
                "@source_name = " + text.apply(table.name()),
                "@capture_instance = " + text.apply(instance));
    }

    /** The limit applies already to a column that another instance captures. */
    private static void refuseSizeLimit(Batch batch, TableSpec spec) {
        CaptureSpec capture = spec.capture();
        String listed = capture.columns().isEmpty()
                ? ""
                : capture.columns().stream().map(ScriptText::value).collect(joining(", ", " AND s.name IN (", ")"));
        batch.comment("Capturing a large column limits what the application can write to it.")
                .line("DECLARE @large nvarchar(max), @column int = 0, @limit int;")
                .line("WHILE @column IS NOT NULL AND NOT " + instanceExists(capture, ""))
                .line("BEGIN")
                .line("    SET @column = (SELECT MIN(s.column_id) FROM sys.columns s")
                .line("        WHERE s.object_id = @table AND s.column_id > @column AND s.is_computed = 0" + listed)
                .line("        AND (s.max_length = -1 OR TYPE_NAME(s.system_type_id) IN (N'text', N'ntext', N'image'))")
                .line(
                        "        AND NOT EXISTS (SELECT 1 FROM cdc.change_tables t JOIN cdc.captured_columns c ON c.object_id = t.object_id")
                .line("            WHERE t.source_object_id = @table AND c.column_id = s.column_id));")
                .line("    IF @column IS NOT NULL")
                .line("        SET @large = COALESCE(@large + N' or ', N'') + COL_NAME(@table, @column);")
                .line("END;")
                .line("IF @large IS NOT NULL")
                .line("    SET @limit = (" + SIZE_LIMIT + ");")
                .refuseIf(
                        "@limit BETWEEN 0 AND 2147483646",
                        "Capture instance " + capture.instance()
                                + " was not created, as writing more than max text repl size to ",
                        "LEFT(@large, 1000)",
                        " of " + spec.table() + " would then fail with error 7139. " + SIZE_REMEDY);
    }

    private static List<String> arguments(Batch batch, TableSpec spec) {
        CaptureSpec capture = spec.capture();
        List<String> arguments = new ArrayList<>(naming(spec.table(), capture.instance(), batch::argument));
        arguments.add("@role_name = " + (capture.role() == null ? "NULL" : batch.argument(capture.role())));
        arguments.add("@supports_net_changes = " + (capture.netChanges() ? 1 : 0));
        if (capture.index() != null) {
            arguments.add("@index_name = " + batch.argument(capture.index()));
        }
        if (!capture.columns().isEmpty()) {
            arguments.add("@captured_column_list = " + batch.argument(columnList(capture)));
        }
        if (capture.filegroup() != null) {
            arguments.add("@filegroup_name = " + batch.argument(capture.filegroup()));
        }
        if (!capture.allowPartitionSwitch()) {
            arguments.add("@allow_partition_switch = 0");
        }
        return arguments;
    }

    static String columnList(CaptureSpec capture) {
        return capture.columns().stream().map(Sql::identifier).collect(joining(", "));
    }

    private static String instanceExists(CaptureSpec capture, String furtherCondition) {
        return "EXISTS (SELECT 1 FROM cdc.change_tables WHERE capture_instance = "
                + ScriptText.value(capture.instance()) + " + @suffix" + furtherCondition + ")";
    }
}
