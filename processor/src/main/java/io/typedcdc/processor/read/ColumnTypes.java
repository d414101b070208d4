package io.typedcdc.processor.read;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import io.typedcdc.CdcColumn;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.SqlType.Family;
import io.typedcdc.internal.model.SqlType.Kind;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.processor.drift.Snapshot;
import io.typedcdc.processor.read.Member.ColumnType;
import io.typedcdc.spi.Codec;
import io.typedcdc.spi.Handle;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** Settles a column's SQL type and codec, and checks that the member can hold every value of it. */
final class ColumnTypes {
    private static final Pattern LEADING_TYPE = Pattern.compile("\\s*(\\w+)(\\s*\\([^)]*\\))?");
    private static final List<String> TYPE_NAMES =
            Arrays.stream(Kind.values()).map(Kind::sqlName).toList();
    private static final int LONGEST_NVARCHAR = 4000;
    private static final int LONGEST_VARBINARY = 8000;

    /** A SQL type as an annotation spells it. A size alone says nothing of columns of other families. */
    private record Declared(String text, Site site, boolean isOnlyASize) {}

    private final Context context;
    private final Converters converters;
    private final boolean isChecked;
    private final Optional<CatalogTable> table;

    ColumnTypes(Context context) {
        this.context = context;
        this.converters = new Converters(context);
        String entity = context.entity.getQualifiedName().toString();
        Snapshot snapshot = context.compilation.snapshot();
        this.isChecked = snapshot.checks(entity);
        this.table = snapshot.table(
                entity,
                new TableName(
                        TableReader.schemaName(context).text(),
                        TableReader.tableName(context).text()));
    }

    /** @param column its name, under which the schema snapshot may have its type; empty while that is not settled */
    ColumnType of(Field field, Scope scope, Optional<String> column) {
        Optional<Converters.Named> converter = converters.find(field, scope);
        TypeMirror boxed = context.boxed(field.type());
        TypeElement enumType = converter.isEmpty()
                        && context.types.asElement(boxed) instanceof TypeElement type
                        && type.getKind() == ElementKind.ENUM
                ? type
                : null;
        Optional<Field> enumValue = Optional.ofNullable(enumType).flatMap(Jpa::enumeratedValue);

        Optional<ValueType> java;
        if (converter.isPresent()) {
            java = converters.check(field, converter.get());
        } else if (enumType != null && enumValue.isEmpty()) {
            java = Optional.of(
                    ValueType.of(context, field, Jpa.storesOrdinal(context, field) ? JavaType.INT : JavaType.STRING));
        } else {
            java = ValueType.of(
                    context,
                    field,
                    enumValue.map(it -> context.boxed(it.type())).orElse(boxed));
        }
        Optional<String> opaque = Jpa.whyOpaque(field, converter.isPresent() || java.isPresent());
        if (opaque.isPresent()) {
            context.leaveUnset(field, opaque.get());
            return ColumnType.OPAQUE;
        }
        if (java.isEmpty() && converter.isEmpty()) {
            unsupported(field, boxed);
        }

        Optional<Declared> declared = declared(field, scope, java);
        Optional<SqlType> stated = declared.isPresent()
                ? parse(field, declared.get())
                : java.flatMap(found -> column.flatMap(name -> fromSnapshot(name, found)));
        Optional<SqlType> sql =
                declared.isPresent() ? stated : stated.or(() -> java.flatMap(found -> infer(field, found)));
        if (java.isEmpty() || sql.isEmpty()) {
            return ColumnType.INVALID;
        }
        // What the entity or the snapshot states is checked as stated.
        List<Family> alternatives = java.get().alternatives().stream()
                .filter(family -> stated.isEmpty()
                        || (declared.filter(Declared::isOnlyASize).isPresent()
                                && family != sql.get().family()))
                .toList();
        Site site = declared.map(Declared::site).orElse(Site.of(field.element()));
        CodeBlock codec = java.get().codec();
        if (enumType != null && enumValue.isEmpty()) {
            codec = enumCodec(field, enumType, sql.get(), site);
        } else if (!java.get().holds(sql.get())) {
            mismatch(field, java.get(), sql.get(), site);
            return ColumnType.INVALID;
        } else if (enumType != null) {
            codec = byValue(codec, enumType, enumValue.orElseThrow());
        } else if (converter.isPresent()) {
            codec = converter.get().appliedTo(codec);
        }
        return new ColumnType(
                sql.get(),
                declared.isPresent(),
                alternatives,
                codec,
                enumType == null ? null : ClassName.get(enumType));
    }

    private CodeBlock enumCodec(Field field, TypeElement type, SqlType sql, Site site) {
        boolean byName = sql.family() == Family.TEXT && sql.kind() != Kind.XML;
        if (byName || sql.family() == Family.INTEGER || (context.isJpa && sql.family() == Family.DECIMAL)) {
            Jpa.checkEnum(context, field, byName);
        } else {
            context.error(
                    Mistake.TYPE_MISMATCH,
                    site,
                    field,
                    "an enum is stored by name in a character column or by ordinal in an integer one, not in " + sql
                            + ". Correct the type, or add a converter.");
        }
        return CodeBlock.of(
                "$T.$L($T.values())", ClassName.get(Codec.class), byName ? "byName" : "byOrdinal", ClassName.get(type));
    }

    private CodeBlock byValue(CodeBlock codec, TypeElement type, Field value) {
        ClassName name = ClassName.get(type);
        CodeBlock reader = context.isAccessible(value.element())
                ? CodeBlock.of("constant -> constant.$L", value.name())
                : CodeBlock.of(
                        "$1T.<$2T, $3T>field($2T.class, $4S, member -> member.setAccessible(true))::get",
                        ClassName.get(Handle.class),
                        name,
                        TypeName.get(value.type()).box(),
                        value.name());
        return CodeBlock.of("$L.byValue($T.values(),$W$L)", codec, name, reader);
    }

    private Optional<Declared> declared(Field field, Scope scope, Optional<ValueType> java) {
        return field.annotations()
                .get(CdcColumn.class)
                .flatMap(
                        column -> column.text("sqlType").map(text -> new Declared(text, column.site("sqlType"), false)))
                .or(() -> scope.column(field)
                        .flatMap(column -> declaredByJpa(field, column, java))
                        .filter(found -> !context.isJpa || isOfSqlServer(found, java)));
    }

    /** Hibernate reads a table whatever the text says: an alias type, another database's type, or one without its size. */
    private static boolean isOfSqlServer(Declared declared, Optional<ValueType> java) {
        try {
            SqlType type = SqlType.parse(declared.text());
            // In standard SQL, timestamp is a time.
            return type.kind() != Kind.ROWVERSION
                    || java.filter(it -> it.holds(type)).isPresent();
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static Optional<Declared> declaredByJpa(Field field, Annotated column, Optional<ValueType> java) {
        Optional<String> definition = column.text("columnDefinition").map(text -> text.replaceAll("[\\[\\]]", ""));
        if (definition.isPresent()) {
            // Constraints and defaults may follow the type.
            Matcher type = LEADING_TYPE.matcher(definition.get());
            return Optional.of(new Declared(
                    type.lookingAt() ? type.group() : definition.get(), column.site("columnDefinition"), false));
        }
        if (java.isEmpty() || field.annotations().jpa("Lob").isPresent()) {
            return Optional.empty();
        }
        Optional<Integer> length = column.number("length");
        return switch (java.get().base()) {
            case BIG_DECIMAL, BIG_INTEGER ->
                column.number("precision")
                        .filter(precision -> precision > 0)
                        .map(precision -> new Declared(
                                "decimal(" + precision + ","
                                        + column.number("scale").orElse(0) + ")",
                                column.site("precision"),
                                true));
            case STRING ->
                length.filter(n -> n <= LONGEST_NVARCHAR)
                        .map(n -> new Declared("nvarchar(" + n + ")", column.site("length"), true));
            case BYTES ->
                length.filter(n -> n <= LONGEST_VARBINARY)
                        .map(n -> new Declared("varbinary(" + n + ")", column.site("length"), true));
            default -> Optional.empty();
        };
    }

    private Optional<SqlType> parse(Field field, Declared declared) {
        try {
            return Optional.of(SqlType.parse(declared.text()));
        } catch (IllegalArgumentException e) {
            Matcher type = LEADING_TYPE.matcher(declared.text().toLowerCase(Locale.ROOT));
            String suggestion = type.lookingAt() && !TYPE_NAMES.contains(type.group(1))
                    ? Spelling.suggest(type.group(1), TYPE_NAMES)
                    : "";
            context.error(Mistake.INVALID_SQL_TYPE, declared.site(), field, e.getMessage() + suggestion);
            return Optional.empty();
        }
    }

    /** Where the snapshot has no type that the member holds, any will do: the comparison then reports the drift. */
    private Optional<SqlType> fromSnapshot(String column, ValueType java) {
        return table.flatMap(found -> found.column(column))
                .map(CatalogColumn::type)
                .filter(java::holds)
                .or(() -> isChecked && java.usual().isEmpty()
                        ? Optional.of(SqlType.parse("decimal(38,0)"))
                        : Optional.empty());
    }

    private Optional<SqlType> infer(Field field, ValueType java) {
        if (java.usual().isEmpty()) {
            context.error(
                    Mistake.MISSING_SQL_TYPE,
                    field,
                    "no one SQL type holds every " + java.simpleName() + ". Give the column's own, such as"
                            + " @CdcColumn(sqlType = \"decimal("
                            + (java.base() == JavaType.BIG_INTEGER ? "38,0" : "19,4")
                            + ")\").");
        }
        return java.usual();
    }

    private void mismatch(Field field, ValueType java, SqlType sql, Site site) {
        String why = "";
        if (sql.kind() == Kind.ROWVERSION) {
            why = " A rowversion, also called timestamp, is eight bytes and not a time.";
        } else if (sql.family() == Family.DATETIME && java.holds(SqlType.parse("datetimeoffset"))) {
            why = " The column has no time zone, so only a converter can say which one it is in.";
        }
        context.error(
                Mistake.TYPE_MISMATCH,
                site,
                field,
                java.simpleName() + " cannot hold every value of " + sql + "." + why + " Use "
                        + JavaType.suitedTo(sql).simpleName() + ", correct the SQL type, or add a converter.");
    }

    private void unsupported(Field field, TypeMirror boxed) {
        String remedy =
                switch (JavaType.nameOf(boxed)) {
                    case "java.lang.Byte" ->
                        "is signed, and tinyint is 0 to 255. Use short with @CdcColumn(sqlType = \"tinyint\").";
                    case "java.util.Date",
                            "java.util.Calendar",
                            "java.sql.Timestamp",
                            "java.sql.Date",
                            "java.sql.Time" ->
                        "depends on the JVM's time zone. Use LocalDateTime, LocalDate or LocalTime, or add a converter"
                                + " that names the zone.";
                    case "java.util.Optional" -> "is not a column type. Use the bare type, which is null for NULL.";
                    case "java.lang.Object" -> "is not a column type. For a sql_variant column use SqlVariant.";
                    default ->
                        "is not a column type. Add @CdcColumn(converter = ...), map its own members with"
                                + " @CdcEmbedded, or leave it out with @CdcIgnore.";
                };
        context.error(Mistake.UNSUPPORTED_TYPE, field, TypeName.get(field.type()) + " " + remedy);
    }
}
