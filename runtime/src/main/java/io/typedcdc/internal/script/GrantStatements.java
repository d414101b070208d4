package io.typedcdc.internal.script;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.TableSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Two roles with the least that a reader needs. Adding logins to them is left to the administrator. */
public final class GrantStatements {
    private static final List<String> METADATA_TABLES =
            List.of("change_tables", "captured_columns", "index_columns", "lsn_time_mapping", "ddl_history");

    private GrantStatements() {}

    static void grant(Batch batch, TableSpec spec) {
        CaptureSpec capture = spec.capture();
        String reader = readerRole(capture);
        String sync = syncRole(capture);

        batch.comment("Members of " + reader + " can call the wrappers.")
                .comment("The server shows changes only to those who may read the captured columns of the table.");
        createRole(batch, reader);
        String columns = capture.columns().isEmpty() ? "" : " (" + CaptureStatements.columnList(capture) + ")";
        grantSelect(batch, spec.table().quoted() + columns, reader);
        for (WrapperFunction function : WrapperFunction.of(spec)) {
            grantSelect(batch, function.name().quoted(), reader);
        }
        grantSelect(batch, WrapperFunction.COMMIT_TIMES, reader);
        if (capture.role() != null) {
            addMember(batch, capture.role(), reader);
        }

        batch.line("").comment("Members of " + sync + " can also read by LSN range and run a sync.");
        createRole(batch, sync);
        addMember(batch, reader, sync);
        for (String table : METADATA_TABLES) {
            grantSelect(batch, "cdc." + table, sync);
        }

        batch.line("")
                .comment(
                        "Each instance has its own query functions and change table. A wrapper's rights do not reach them.");
        InstanceFamily.declare(batch, spec);
        batch.line("DECLARE @grant nvarchar(max);");
        onInstance(capture, capture.instance(), capture.netChanges()).forEach((object, role) -> {
            String grant = batch.inert("GRANT SELECT ON " + object + " TO " + Sql.identifier(role));
            batch.line("IF @suffix = N'' OR OBJECT_ID(" + ScriptText.value(object) + ") IS NOT NULL " + grant);
        });
        batch.line("IF @suffix <> N''").line("BEGIN");
        onInstance(capture, capture.instance() + InstanceFamily.SUFFIX, capture.netChanges())
                .forEach((object, role) -> batch.line("    SET @grant = "
                        + InstanceFamily.value(List.of("GRANT SELECT ON " + object + " TO " + Sql.identifier(role)))
                        + "; EXEC (@grant);"));
        batch.line("END;");
    }

    /** The objects of one of the entity's instances, each with the role that needs to read it. */
    public static Map<String, String> onInstance(CaptureSpec capture, String instance, boolean netChanges) {
        Map<String, String> roles = new LinkedHashMap<>();
        roles.put("cdc." + Sql.identifier(instance + "_CT"), syncRole(capture));
        roles.put("cdc." + Sql.identifier("fn_cdc_get_all_changes_" + instance), readerRole(capture));
        if (netChanges) {
            roles.put("cdc." + Sql.identifier("fn_cdc_get_net_changes_" + instance), readerRole(capture));
        }
        return roles;
    }

    static String readerRole(CaptureSpec capture) {
        return capture.instance() + "_reader";
    }

    public static String syncRole(CaptureSpec capture) {
        return capture.instance() + "_sync";
    }

    private static void createRole(Batch batch, String role) {
        String create = batch.inert("CREATE ROLE " + Sql.identifier(role));
        batch.line("IF DATABASE_PRINCIPAL_ID(" + ScriptText.value(role) + ") IS NULL")
                .line("    " + create);
    }

    private static void addMember(Batch batch, String role, String member) {
        batch.line(batch.inert("ALTER ROLE " + Sql.identifier(role) + " ADD MEMBER " + Sql.identifier(member)));
    }

    private static void grantSelect(Batch batch, String object, String role) {
        batch.line(batch.inert("GRANT SELECT ON " + object + " TO " + Sql.identifier(role)));
    }
}
