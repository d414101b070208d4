package io.typedcdc.internal.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.model.WrapperSpec;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The definition of one wrapper: a table-valued function that maps a time window to LSNs and reads its changes. */
public final class WrapperFunction {
    /** Only wrappers that find their bounds in log order name it. Installing replaces the others. */
    static final String COMMIT_TIMES = "cdc.lsn_time_mapping";

    private static final int DIGEST_BYTES = 8;
    private static final String MIN_LSN_OF = "sys.fn_cdc_get_min_lsn(";

    private static final String RETURNS = "RETURNS @changes TABLE (";

    private enum Form {
        ALL,
        NET,
        SIMPLE
    }

    /** A column of the result, with the expression that fills it. */
    private record Output(String name, String type, String expression) {
        Output(String name, String type) {
            this(name, type, Sql.identifier(name));
        }
    }

    private final TableSpec spec;
    private final Form form;
    private final TableName name;
    private final List<ColumnSpec> flagged;

    private WrapperFunction(TableSpec spec, Form form, TableName name) {
        this.spec = spec;
        this.form = form;
        this.name = name;
        this.flagged = spec.columns().stream()
                .filter(column -> column.updateFlag() && form != Form.SIMPLE)
                .toList();
    }

    public static List<WrapperFunction> of(TableSpec spec) {
        WrapperSpec wrappers = spec.wrappers();
        if (wrappers.equals(WrapperSpec.NONE)) {
            return List.of();
        }
        List<WrapperFunction> functions = new ArrayList<>();
        functions.add(new WrapperFunction(spec, Form.ALL, wrappers.allChanges()));
        if (wrappers.netChanges() != null) {
            functions.add(new WrapperFunction(spec, Form.NET, wrappers.netChanges()));
        }
        if (wrappers.simple() != null) {
            functions.add(new WrapperFunction(spec, Form.SIMPLE, wrappers.simple()));
        }
        return functions;
    }

    public TableName name() {
        return name;
    }

    /** Whether an installed definition is this one, reading that instance of the entity's family. */
    public boolean isCurrent(String installed, String instance) {
        String suffix =
                InstanceFamily.suffix(InstanceFamily.version(spec.capture().instance(), instance));
        return installed.contains(definition().versionMark().replace(InstanceFamily.SUFFIX, suffix));
    }

    /** Whether an installed definition reads that capture instance. */
    public static boolean reads(String installed, String instance) {
        String text = installed.toLowerCase(Locale.ROOT);
        return mentions(instance).stream().anyMatch(mention -> text.contains(mention.toLowerCase(Locale.ROOT)));
    }

    /** The ways in which a module's text names an instance's query functions or its change table. */
    static List<String> mentions(String instance) {
        String all = "fn_cdc_get_all_changes_" + instance;
        String net = "fn_cdc_get_net_changes_" + instance;
        String table = instance + "_CT";
        return List.of(
                Sql.identifier(all), Sql.identifier(net), Sql.identifier(table), all + "(", net + "(", "cdc." + table);
    }

    /** The type with which an installed definition returns a column. */
    public static Optional<SqlType> returnedType(String installed, String column) {
        Matcher output = Pattern.compile(Pattern.quote(Sql.identifier(column)) + " (\\w+(?:\\([\\w,]+\\))?) NULL")
                .matcher(installed);
        try {
            return output.find() ? Optional.of(SqlType.parse(output.group(1))) : Optional.empty();
        } catch (IllegalArgumentException e) {
            // Somebody else's function, with an alias type.
            return Optional.empty();
        }
    }

    /** In the definition of every wrapper of this entity. A digest, because the server may ignore case in a name. */
    String ownerMark() {
        return "typed-cdc owner " + digest(spec.entity());
    }

    /** The definition's lines after {@code CREATE} or {@code ALTER}, and the mark that only this text has. */
    record Definition(List<String> lines, String versionMark) {}

    Definition definition() {
        List<Output> outputs = outputs();
        List<String> lines = header(outputs);
        int markAt = lines.size();
        bounds(lines);
        int boundsEnd = lines.size();
        emptyWindow(lines);
        query(lines, outputs);
        lines.add("END");
        String versionMark = ownerMark() + " version " + digest(String.join("\n", lines)) + InstanceFamily.SUFFIX + ".";
        // Left out of the mark, so that the first release's wrappers, which lack this, do not count as stale.
        lines.addAll(boundsEnd, boundsInLogOrder());
        lines.add(markAt, "    -- " + versionMark);
        lines.add(markAt, "    -- Generated from " + ScriptText.display(spec.entity()) + ". Do not edit.");
        if (RealTypes.areNeeded(spec)) {
            // The mark stands for what the entity says, so it is the same whichever types the table has.
            int before = lines.indexOf(RETURNS) + (form == Form.ALL ? 2 : 0);
            lines.subList(before + 1, before + 1 + spec.columns().size()).clear();
            lines.set(before, lines.get(before) + RealTypes.COLUMNS);
        }
        return new Definition(lines, versionMark);
    }

    private List<Output> outputs() {
        List<Output> outputs = new ArrayList<>();
        if (form == Form.ALL) {
            outputs.add(new Output("__CDC_STARTLSN", "binary(10)", "[__$start_lsn]"));
            outputs.add(new Output("__CDC_SEQVAL", "binary(10)", "[__$seqval]"));
        }
        for (ColumnSpec column : spec.columns()) {
            outputs.add(new Output(column.name(), column.type().stored().toString()));
        }
        String operation = "CASE [__$operation] WHEN 1 THEN 'D' WHEN 2 THEN 'I' ";
        if (form == Form.SIMPLE) {
            outputs.add(new Output("CDC_OPERATION", "varchar(1)", operation + "WHEN 4 THEN 'U' END"));
            if (spec.wrappers().simpleWithLsnAndMask()) {
                outputs.add(new Output("__$start_lsn", "binary(10)"));
                outputs.add(new Output("__$update_mask", "varbinary(128)"));
            }
        } else {
            outputs.add(new Output(
                    "__CDC_OPERATION",
                    "varchar(2)",
                    operation + "WHEN 3 THEN 'UO' WHEN 4 THEN 'UN' WHEN 5 THEN 'M' END"));
        }
        for (int i = 0; i < flagged.size(); i++) {
            outputs.add(new Output(
                    flagged.get(i).name() + "_uflag",
                    "bit",
                    "CASE WHEN [__$operation] = 4 AND [__$update_mask] IS NOT NULL THEN sys.fn_cdc_is_bit_set(@ordinal"
                            + (i + 1) + ", [__$update_mask]) END"));
        }
        return outputs;
    }

    private List<String> header(List<Output> outputs) {
        List<String> lines = new ArrayList<>();
        lines.add("FUNCTION " + name.quoted() + " (");
        lines.add("    @start_time datetime = NULL,");
        if (form == Form.SIMPLE) {
            lines.add("    @end_time datetime = NULL)");
        } else {
            lines.add("    @end_time datetime = NULL,");
            lines.add("    @row_filter_option nvarchar(30) = N'all')");
        }
        lines.add(RETURNS);
        for (int i = 0; i < outputs.size(); i++) {
            Output output = outputs.get(i);
            lines.add("    " + Sql.identifier(output.name()) + " " + output.type() + " NULL"
                    + (i < outputs.size() - 1 ? "," : ")"));
        }
        lines.add("AS");
        lines.add("BEGIN");
        return lines;
    }

    private void bounds(List<String> lines) {
        boolean closed = spec.wrappers().closedHighEndPoint();
        String atOrBefore = closed ? "N'largest less than or equal'" : "N'largest less than'";
        lines.add("    DECLARE @min_lsn binary(10), @max_lsn binary(10), @from_lsn binary(10), @to_lsn binary(10);");
        lines.add("    DECLARE @min_time datetime, @max_time datetime, @rows int;");
        lines.add("    SET @min_lsn = " + MIN_LSN_OF + instance() + ");");
        lines.add("    SET @max_lsn = sys.fn_cdc_get_max_lsn();");
        lines.add("    SET @min_time = sys.fn_cdc_map_lsn_to_time(@min_lsn);");
        lines.add("    SET @max_time = sys.fn_cdc_map_lsn_to_time(@max_lsn);");
        lines.add("");
        lines.add("    -- The window is " + (closed ? "(start, end]" : "[start, end)")
                + ". A bound out of range stays NULL, so that the query raises error 313.");
        lines.add("    IF @start_time IS NULL" + (closed ? "" : " OR @start_time = @min_time"));
        lines.add("        SET @from_lsn = @min_lsn;");
        lines.add("    ELSE IF @start_time <= @max_time AND (@min_time IS NULL OR @start_time >= @min_time)");
        lines.add("    BEGIN");
        lines.add("        SET @from_lsn = sys.fn_cdc_map_time_to_lsn(" + atOrBefore + ", @start_time);");
        lines.add("        IF @from_lsn IS NOT NULL");
        lines.add("            SET @from_lsn = sys.fn_cdc_increment_lsn(@from_lsn);");
        lines.add("    END;");
        lines.add("    IF @end_time IS NULL");
        lines.add("        SET @to_lsn = @max_lsn;");
        lines.add("    ELSE IF @end_time <= @max_time");
        lines.add("        SET @to_lsn = sys.fn_cdc_map_time_to_lsn(" + atOrBefore + ", @end_time);");
    }

    /**
     * The server maps a time to the entry that is nearest in time. A later commit can change which that is, and the next window
     * would then begin after commits that the last one did not have.
     */
    private List<String> boundsInLogOrder() {
        List<String> lines = new ArrayList<>();
        lines.add("");
        lines.add(
                "    -- Times can go back in the log, as when summer time ends. A bound lies before the first entry past it.");
        lines.add("    DECLARE @past binary(10);");
        lines.add("    IF HAS_PERMS_BY_NAME(N'" + COMMIT_TIMES + "', N'OBJECT', N'SELECT') = 1");
        lines.add("    BEGIN");
        lines.add("        IF @start_time IS NOT NULL AND @from_lsn > @min_lsn");
        findInLogOrder(lines, "@start_time", "@from_lsn", "sys.fn_cdc_increment_lsn(start_lsn)");
        lines.add("        IF @end_time IS NOT NULL AND @to_lsn IS NOT NULL");
        findInLogOrder(lines, "@end_time", "@to_lsn", "start_lsn");
        lines.add("    END;");
        return lines;
    }

    /**
     * The search in log order begins two hours before the time, which keeps it short. A clock that goes back further has changed its zone,
     * and a search by time finds what that leaves earlier in the log. It sorts by an expression, or the server might scan in log order.
     */
    private void findInLogOrder(List<String> lines, String time, String bound, String value) {
        String first = "            SET @past = (SELECT TOP (1) start_lsn FROM " + COMMIT_TIMES
                + " WHERE start_lsn >= @past AND tran_end_time %s " + time + " ORDER BY start_lsn);";
        lines.add("        BEGIN");
        lines.add("            SET @past = COALESCE(sys.fn_cdc_map_time_to_lsn(N'largest less than', DATEADD(hour, -2, "
                + time + ")), 0x00000000000000000000);");
        lines.add(first.formatted(">="));
        lines.add("            SET @past = COALESCE((SELECT TOP (1) start_lsn FROM " + COMMIT_TIMES
                + " WHERE tran_end_time BETWEEN " + time + " AND DATEADD(hour, 26, " + time
                + ") AND start_lsn < @past ORDER BY sys.fn_cdc_increment_lsn(start_lsn)), @past);");
        if (spec.wrappers().closedHighEndPoint()) {
            lines.add(first.formatted("<>"));
        }
        lines.add("            SET @past = COALESCE(@past, sys.fn_cdc_increment_lsn(@max_lsn));");
        lines.add("            SET " + bound + " = (SELECT TOP (1) " + value + " FROM " + COMMIT_TIMES
                + " WHERE start_lsn < @past ORDER BY start_lsn DESC);");
        lines.add("        END;");
    }

    private void emptyWindow(List<String> lines) {
        lines.add("");
        lines.add("    -- An empty window is not an error.");
        lines.add("    IF @to_lsn IS NOT NULL AND @from_lsn >= @min_lsn");
        lines.add("        AND @from_lsn = sys.fn_cdc_increment_lsn(@to_lsn)");
        lines.add("        RETURN;");
        if (!spec.wrappers().closedHighEndPoint()) {
            lines.add("    IF @from_lsn = @min_lsn AND @end_time = @min_time");
            lines.add("        RETURN;");
        }
        lines.add("");
    }

    private void query(List<String> lines, List<Output> outputs) {
        // Ordinals are looked up on each call: they belong to the capture instance, not to the entity.
        for (int i = 0; i < flagged.size(); i++) {
            lines.add("    DECLARE @ordinal" + (i + 1) + " int = sys.fn_cdc_get_column_ordinal(" + instance() + ", "
                    + ScriptText.value(flagged.get(i).name()) + ");");
        }
        lines.add("    INSERT INTO @changes");
        lines.add("    SELECT");
        for (int i = 0; i < outputs.size(); i++) {
            lines.add("        " + outputs.get(i).expression() + (i < outputs.size() - 1 ? "," : ""));
        }
        if (form == Form.ALL) {
            lines.add("    FROM " + source());
            lines.add("    ORDER BY [__$start_lsn], [__$seqval], [__$operation];");
        } else {
            lines.add("    FROM " + source() + ";");
        }
        lines.add("");
        lines.add("    -- Cleanup may have removed rows during the read. Asking again then raises error 313.");
        lines.add("    IF " + MIN_LSN_OF + instance() + ") > @from_lsn");
        lines.add("        SELECT @rows = COUNT(*) FROM " + source() + ";");
        lines.add("    RETURN;");
    }

    private String source() {
        String function = (form == Form.ALL ? "fn_cdc_get_all_changes_" : "fn_cdc_get_net_changes_")
                + spec.capture().instance()
                + InstanceFamily.SUFFIX;
        String option = "@row_filter_option";
        if (form == Form.SIMPLE) {
            option = spec.wrappers().simpleWithLsnAndMask() ? "N'all with mask'" : "N'all'";
        }
        return "cdc." + Sql.identifier(function) + "(@from_lsn, @to_lsn, " + option + ")";
    }

    private String instance() {
        return ScriptText.value(spec.capture().instance() + InstanceFamily.SUFFIX);
    }

    private static String digest(String text) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
            return HexFormat.of().formatHex(hash, 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
