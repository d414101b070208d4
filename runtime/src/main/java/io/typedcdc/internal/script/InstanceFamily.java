package io.typedcdc.internal.script;

import io.typedcdc.internal.model.TableSpec;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of an entity's capture instances over time: {@code X}, then {@code X_v2}, {@code X_v3} and so on. */
public final class InstanceFamily {
    /** Stands in a text for the newest instance's suffix. No SQL Server name can have this character. */
    static final String SUFFIX = "\uFFFF";

    private static final String MARK = "_v";
    private static final Pattern VERSION = Pattern.compile(MARK + "([2-9]|[1-9]\\d{1,8})\\z", Pattern.CASE_INSENSITIVE);

    private InstanceFamily() {}

    /** 1 for the entity's own name, and 0 for a name outside its family. */
    public static int version(String family, String instance) {
        if (!instance.regionMatches(true, 0, family, 0, family.length())) {
            return 0;
        }
        Matcher version = VERSION.matcher(instance.substring(family.length()));
        return version.matches() ? Integer.parseInt(version.group(1)) : instance.length() == family.length() ? 1 : 0;
    }

    /** The name without its version, if it has one. */
    public static String firstName(String instance) {
        return VERSION.matcher(instance).replaceFirst("");
    }

    public static String successor(String family, String instance) {
        return family + suffix(version(family, instance) + 1);
    }

    static String suffix(int version) {
        return version == 1 ? "" : MARK + version;
    }

    /** {@link #suffix} in T-SQL, for an expression whose value is 2 or more. */
    public static String suffixSql(String version) {
        return "N'" + MARK + "' + CAST(" + version + " AS nvarchar(10))";
    }

    /** Declares {@code @table}, and {@code @suffix} as the end of the newest instance's name. */
    static void declare(Batch batch, TableSpec spec) {
        String family = ScriptText.value(spec.capture().instance());
        batch.line("DECLARE @table int = OBJECT_ID("
                        + ScriptText.value(spec.table().quoted()) + ");")
                .comment("After a migration the instance's name ends in _v2, _v3 and so on.")
                .line("DECLARE @suffix nvarchar(12) = COALESCE((")
                .line("    SELECT " + suffixSql("MAX(i.n)"))
                .line("    FROM (SELECT capture_instance, TRY_CAST(SUBSTRING(capture_instance, LEN(" + family + ") + "
                        + (MARK.length() + 1) + ", 9) AS int) AS n")
                .line("          FROM cdc.change_tables WHERE source_object_id = @table) i")
                .line("    WHERE i.n > 1 AND i.capture_instance = " + family + " + " + suffixSql("i.n") + "), N'');");
    }

    /** An expression for these lines, with {@code @suffix} for each {@link #SUFFIX}, and with the real types. */
    static String value(List<String> lines) {
        String value = ScriptText.value(lines);
        // A concatenation is cut at 4,000 characters unless it starts with a max type.
        return (value.startsWith("N'") ? "CAST(N'' AS nvarchar(max)) + " : "")
                + value.replace(RealTypes.COLUMNS, "' + @columns + N'").replace(SUFFIX, "' + @suffix + N'");
    }
}
