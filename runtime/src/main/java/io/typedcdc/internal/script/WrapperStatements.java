package io.typedcdc.internal.script;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Sql;
import io.typedcdc.internal.model.TableSpec;
import java.util.List;

/** The statements that create, replace and drop an entity's wrappers, and leave anybody else's alone. */
final class WrapperStatements {
    private WrapperStatements() {}

    static void install(Batch batch, TableSpec spec) {
        List<WrapperFunction> functions = WrapperFunction.of(spec);
        batch.line("");
        refuseForeign(batch, spec, functions, "Drop it, or choose another name with @CdcWrappers.");
        refuseUncaptured(batch, spec);

        String schema = spec.wrappers().allChanges().schema();
        if (!schema.equals("dbo") && !schema.equals(spec.table().schema())) {
            // CREATE SCHEMA must be alone in its batch.
            String create = batch.argument("CREATE SCHEMA " + Sql.identifier(schema));
            batch.line("IF SCHEMA_ID(" + ScriptText.value(schema) + ") IS NULL").line("    EXEC (" + create + ");");
        }

        String upToDate = "\n        AND CHARINDEX(N'" + WrapperFunction.COMMIT_TIMES + "', definition) > 0";
        if (RealTypes.areNeeded(spec)) {
            RealTypes.declare(batch, spec);
            upToDate += "\n        AND " + RealTypes.ARE_INSTALLED;
        }
        batch.line("DECLARE @function int, @definition nvarchar(max);");
        for (WrapperFunction function : functions) {
            createOrReplace(batch, function, upToDate);
        }
    }

    static void remove(Batch batch, TableSpec spec) {
        List<WrapperFunction> functions = WrapperFunction.of(spec);
        refuseForeign(batch, spec, functions, "Nothing was removed.");
        for (WrapperFunction function : functions) {
            batch.line(batch.inert("DROP FUNCTION IF EXISTS " + function.name().quoted()));
        }
    }

    private static void refuseForeign(Batch batch, TableSpec spec, List<WrapperFunction> functions, String remedy) {
        batch.comment("A wrapper's text names its owner. Anybody else's object is left alone.");
        for (WrapperFunction function : functions) {
            String id = objectId(function);
            batch.refuseIf(
                    id + " IS NOT NULL\n    AND " + lacks(id, function.ownerMark(), ""),
                    function.name() + " exists and was not generated from " + spec.entity() + ". " + remedy);
        }
    }

    /** By column id, since an instance keeps the name of a column that was dropped and added again. */
    private static void refuseUncaptured(Batch batch, TableSpec spec) {
        String instance = spec.capture().instance();
        batch.comment("The wrappers read one instance, which must capture every mapped column.")
                .refuseIf(
                        "(SELECT COUNT(*) FROM cdc.change_tables t\n"
                                + "    JOIN cdc.captured_columns c ON c.object_id = t.object_id\n"
                                + "    JOIN sys.columns s ON s.object_id = @table AND s.column_id = c.column_id\n"
                                + "    WHERE t.capture_instance = " + ScriptText.value(instance)
                                + " + @suffix AND s.name IN ("
                                + spec.columns().stream()
                                        .map(column -> ScriptText.value(column.name()))
                                        .collect(joining(",\n        ", "\n        ", "))"))
                                + " < " + spec.columns().size(),
                        "Capture instance " + instance + ", or its newest version, lacks a column of " + spec.entity()
                                + ", so no wrapper was changed. typed-cdc check names the column and the remedy.");
    }

    private static void createOrReplace(Batch batch, WrapperFunction function, String upToDate) {
        WrapperFunction.Definition definition = function.definition();
        batch.line("")
                .line("SET @definition = " + InstanceFamily.value(definition.lines()) + ";")
                .line("SET @function = " + objectId(function) + ";");
        String drop = batch.inert("DROP FUNCTION " + function.name().quoted());
        batch.line("IF @function IS NULL")
                .line("    EXEC (N'CREATE ' + @definition);")
                .line("ELSE IF " + lacks("@function", definition.versionMark(), upToDate))
                .line("BEGIN")
                .line("    -- ALTER keeps the permissions.")
                .line("    IF EXISTS (SELECT 1 FROM sys.database_permissions WHERE class = 1 AND major_id = @function)")
                .line("        EXEC (N'ALTER ' + @definition);")
                .line("    ELSE")
                .line("    BEGIN TRY")
                .line("        BEGIN TRANSACTION;")
                .line("        " + drop)
                .line("        EXEC (N'CREATE ' + @definition);")
                .line("        COMMIT TRANSACTION;")
                .line("    END TRY")
                .line("    BEGIN CATCH")
                .line("        IF @@TRANCOUNT > 0")
                .line("            ROLLBACK TRANSACTION;")
                .line("        THROW;")
                .line("    END CATCH;")
                .line("END;");
    }

    private static String objectId(WrapperFunction function) {
        return "OBJECT_ID(" + ScriptText.value(function.name().quoted()) + ")";
    }

    // A table or an encrypted module has no definition.
    private static String lacks(String objectId, String mark, String moreConditions) {
        return "NOT EXISTS (SELECT 1 FROM sys.sql_modules WHERE object_id = " + objectId + "\n        AND CHARINDEX("
                + Sql.literal(mark).replace(InstanceFamily.SUFFIX, "' + @suffix + N'") + ", definition) > 0"
                + moreConditions + ")";
    }
}
