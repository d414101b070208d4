package io.typedcdc.testkit.internal.catalog;

import static io.typedcdc.testkit.internal.catalog.View.row;

import io.typedcdc.testkit.internal.syntax.Name;
import io.typedcdc.testkit.internal.types.Kind;
import io.typedcdc.testkit.internal.types.SqlType;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog views in {@code sys}, each with the commonly used part of its columns. */
public final class SystemViews {
    private static final String OBJECT_COLUMNS = """
            name sysname, object_id int, schema_id int, parent_object_id int, type char(2), type_desc nvarchar(60),
            create_date datetime, modify_date datetime, is_ms_shipped bit""";

    /** What the views show that the catalog does not hold. */
    public interface Settings {
        boolean isCdcEnabled();

        boolean isTracked(int tableId);

        boolean allowsSnapshotIsolation();
    }

    private final Catalog catalog;
    private final Settings settings;

    private SystemViews(Catalog catalog, Settings settings) {
        this.catalog = catalog;
        this.settings = settings;
    }

    public static void define(Catalog catalog, Settings settings) {
        SystemViews views = new SystemViews(catalog, settings);
        views.defineDatabaseViews();
        views.defineObjectViews();
        views.defineSecurityViews();
        new TableViews(catalog).define();
    }

    private void defineDatabaseViews() {
        catalog.defineSystemView(
                "databases",
                """
                name sysname, database_id int, compatibility_level tinyint, collation_name sysname, state_desc nvarchar(60),
                is_read_only bit, snapshot_isolation_state tinyint, is_read_committed_snapshot_on bit, is_cdc_enabled bit""",
                () -> Stream.<Object[]>of(row(
                        catalog.databaseName(),
                        Catalog.DATABASE_ID,
                        160,
                        catalog.collation(),
                        "ONLINE",
                        false,
                        settings.allowsSnapshotIsolation(),
                        true,
                        settings.isCdcEnabled())));
        catalog.defineSystemView(
                "schemas",
                "name sysname, schema_id int, principal_id int",
                () -> catalog.schemas().entrySet().stream().map(schema -> row(schema.getKey(), schema.getValue(), 1)));
        catalog.defineSystemView(
                "types",
                """
                name sysname, system_type_id tinyint, user_type_id int, schema_id int, max_length smallint, precision tinyint,
                scale tinyint, collation_name sysname, is_nullable bit, is_user_defined bit, is_assembly_type bit,
                is_table_type bit""",
                () -> Stream.concat(
                        TypeCatalog.systemKinds()
                                .map(kind -> type(
                                        new Name(Catalog.SYSTEM_SCHEMA, kind.sqlName()),
                                        SqlType.of(kind),
                                        kind != Kind.TIMESTAMP)),
                        catalog.types().aliases().stream()
                                .map(alias -> type(alias.name(), alias.type(), alias.nullable()))));
    }

    private Object[] type(Name name, SqlType type, boolean nullable) {
        return row(
                name.object(),
                type.kind().systemTypeId(),
                catalog.types().userTypeId(type),
                catalog.schemaId(name),
                type.maxLength(),
                type.precision(),
                type.scale(),
                type.collationName(),
                nullable,
                !Catalog.SYSTEM_SCHEMA.equals(name.schema()),
                type.kind().isClr(),
                false);
    }

    private void defineObjectViews() {
        catalog.defineSystemView(
                "objects", OBJECT_COLUMNS, () -> catalog.entries().map(this::object));
        catalog.defineSystemView(
                "tables",
                OBJECT_COLUMNS
                        + ", is_tracked_by_cdc bit, is_memory_optimized bit, temporal_type tinyint, history_table_id int",
                () -> catalog.objects()
                        .filter(object -> object.type() == ObjectType.USER_TABLE)
                        .map(table -> object(
                                Catalog.Entry.of(table),
                                settings.isTracked(table.id()),
                                false,
                                catalog.temporalType(table.id()),
                                catalog.findTable(table.id())
                                        .flatMap(catalog::historyOf)
                                        .map(Table::id)
                                        .orElse(null))));
        catalog.defineSystemView(
                "sql_modules",
                "object_id int, definition nvarchar(max)",
                () -> functions()
                        .filter(TableFunction.Scripted.class::isInstance)
                        .map(TableFunction.Scripted.class::cast)
                        .map(function -> row(function.id(), function.source().definition())));
        catalog.defineSystemView(
                "parameters",
                """
                object_id int, name sysname, parameter_id int, system_type_id tinyint, user_type_id int, max_length smallint,
                precision tinyint, scale tinyint""",
                () -> functions()
                        .flatMap(function -> IntStream.range(
                                        0, function.parameters().size())
                                .mapToObj(i -> parameter(function, i))));
    }

    private Stream<TableFunction> functions() {
        return catalog.objects().filter(TableFunction.class::isInstance).map(TableFunction.class::cast);
    }

    private Object[] parameter(TableFunction function, int index) {
        Parameter parameter = function.parameters().get(index);
        SqlType type = parameter.type();
        return row(
                function.id(),
                parameter.name(),
                index + 1,
                type.kind().systemTypeId(),
                catalog.types().userTypeId(type),
                type.maxLength(),
                type.precision(),
                type.scale());
    }

    private Object[] object(Catalog.Entry entry, @Nullable Object... more) {
        boolean shipped = Catalog.CDC_SCHEMA.equals(entry.name().schema())
                && entry.type() != ObjectType.SQL_TABLE_VALUED_FUNCTION;
        Stream<Object> common = Stream.of(
                entry.name().object(),
                entry.id(),
                catalog.schemaId(entry.name()),
                entry.parentId(),
                (entry.type().code() + " ").substring(0, 2),
                entry.type().name(),
                catalog.createDate(entry.id()),
                catalog.modifyDate(entry.id()),
                shipped);
        return row(Stream.concat(common, Arrays.stream(more)).toArray());
    }

    private void defineSecurityViews() {
        Principals principals = catalog.principals();
        catalog.defineSystemView(
                "database_principals",
                "name sysname, principal_id int, type char(1), type_desc nvarchar(60), is_fixed_role bit",
                () -> principals.all().stream()
                        .map(each -> row(
                                each.name(),
                                each.id(),
                                each.role() ? "R" : "S",
                                each.role() ? "DATABASE_ROLE" : "SQL_USER",
                                each.isFixedRole())));
        catalog.defineSystemView(
                "database_role_members",
                "role_principal_id int, member_principal_id int",
                () -> principals.memberships().stream().map(each -> row(each.roleId(), each.memberId())));
        catalog.defineSystemView(
                "database_permissions",
                """
                class tinyint, class_desc nvarchar(60), major_id int, minor_id int, grantee_principal_id int,
                grantor_principal_id int, permission_name nvarchar(128), state char(1), state_desc nvarchar(60)""",
                () -> principals.permissions().stream()
                        .map(each -> row(
                                each.securable().code,
                                each.securable().name(),
                                each.majorId(),
                                each.minorId(),
                                each.granteeId(),
                                1,
                                each.name(),
                                "G",
                                "GRANT")));
    }
}
