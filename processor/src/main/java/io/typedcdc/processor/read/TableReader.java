package io.typedcdc.processor.read;

import io.typedcdc.CdcCapture;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcWrappers;
import io.typedcdc.internal.model.CaptureSpec;
import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.model.WrapperSpec;
import io.typedcdc.processor.read.Member.Basic;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads an entity's table, capture instance and wrappers, and checks them against its columns. */
final class TableReader {
    private static final int MAX_INSTANCE_LENGTH = 100;
    private static final String SPELL_IT = "Give it as the database has it.";

    private final Context context;
    private final List<Basic> columns;
    private final Optional<Annotated> capture;
    private final Optional<Annotated> wrappers;

    TableReader(Context context, List<Basic> columns) {
        this.context = context;
        this.columns = columns;
        this.capture = context.annotations.get(CdcCapture.class);
        this.wrappers = context.annotations.get(CdcWrappers.class);
    }

    static SqlName tableName(Context context) {
        Annotations annotations = context.annotations;
        String javaName = context.names.isBoot() && context.isJpa
                ? Inheritance.entityName(context.entity)
                : annotations
                        .jpa("Entity")
                        .flatMap(found -> found.text("name"))
                        .orElse(context.entity.getSimpleName().toString());
        return SqlName.of(annotations.get(CdcEntity.class), "table")
                .or(() -> jpaTable(context).map(NameRules.Table::name))
                .orElseGet(() -> new SqlName(context.names.ofJava(javaName), Site.of(context.entity)));
    }

    private static Optional<NameRules.Table> jpaTable(Context context) {
        return context.names.table(context.annotations.jpa("Table"), "name");
    }

    static SqlName schemaName(Context context) {
        return SqlName.of(context.annotations.get(CdcEntity.class), "schema")
                .or(() -> jpaTable(context).flatMap(NameRules.Table::schema))
                .or(() -> context.names.ofJpa(context.annotations.jpa("Table"), "schema"))
                .orElse(new SqlName("dbo", Site.of(context.entity)));
    }

    /** @param required the positions of the columns for which the mapper refuses NULL */
    Declaration read(Set<Integer> required) {
        SqlName name = tableName(context);
        SqlName schema = schemaName(context);
        context.checkName("table name", name, SqlName.MAX_LENGTH, SPELL_IT);
        context.checkName("schema name", schema, SqlName.MAX_LENGTH, SPELL_IT);
        if (SqlName.fold(schema.text()).equals("cdc")) {
            context.error(
                    Mistake.CAPTURE,
                    schema.site(),
                    "Tables in schema cdc cannot be captured. Name the source table, not its change table.");
        }

        SqlName instance =
                SqlName.of(capture, "instance").orElse(new SqlName(schema.text() + "_" + name.text(), name.site()));
        // The server trims the name, and names its functions after what is left.
        String instanceName = SqlName.withoutTrailingBlanks(instance.text());
        context.checkName(
                "capture instance name",
                instance,
                MAX_INSTANCE_LENGTH,
                "Choose another with @CdcCapture(instance = ...).");

        List<Integer> key = Keys.of(context, columns);
        Optional<Annotated> own = context.annotations.get(CdcEntity.class);
        boolean assumed = flag(own, "assumeUniqueKey", false);
        if (assumed && key.isEmpty()) {
            context.error(
                    Mistake.KEY,
                    own.orElseThrow().site("assumeUniqueKey"),
                    "assumeUniqueKey needs a key. Mark its members with @CdcKey.");
        }
        boolean net = !key.isEmpty() && !assumed && flag(capture, "netChanges", true);
        checkNetSupport(net, key, assumed);
        List<Site> wrapperSites = new ArrayList<>();
        TableSpec spec = new TableSpec(
                context.entity.getQualifiedName().toString(),
                new TableName(schema.text(), name.text()),
                captureSpec(instanceName, net),
                wrapperSpec(instanceName, net, wrapperSites),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> columnSpec(columns.get(i), required.contains(i)))
                        .toList(),
                key,
                assumed);
        ColumnRules.check(context, columns, spec);
        return new Declaration(
                spec,
                instance.site(),
                wrapperSites,
                columns.stream()
                        .map(column -> Site.of(column.field().element()))
                        .toList(),
                columns.stream()
                        .filter(column -> !column.type().isDeclared()
                                && context.compilation.snapshot().checks(spec.entity()))
                        .map(column -> column.name().text())
                        .toList());
    }

    private static ColumnSpec columnSpec(Basic column, boolean required) {
        return new ColumnSpec(
                column.name().text(),
                column.field().path(),
                column.type().sql(),
                column.updateFlag(),
                required && column.key() == null,
                column.type().alternatives());
    }

    private CaptureSpec captureSpec(String instance, boolean net) {
        return new CaptureSpec(
                instance,
                optionalName("role"),
                net,
                optionalName("index"),
                capturedColumns(),
                optionalName("filegroup"),
                flag(capture, "allowPartitionSwitch", true),
                flag(capture, "acceptSizeLimit", false));
    }

    private List<String> capturedColumns() {
        List<String> listed = capture.map(found -> found.texts("columns")).orElse(List.of());
        if (listed.isEmpty()) {
            return listed;
        }
        Site site = capture.orElseThrow().site("columns");
        Set<String> folded = new HashSet<>();
        for (String name : listed) {
            context.checkName("captured column", new SqlName(name, site), SqlName.MAX_LENGTH, SPELL_IT);
            if (!folded.add(SqlName.fold(name))) {
                context.error(Mistake.CAPTURE, site, "Column " + name + " is listed twice. Remove one.");
            }
        }
        for (Basic column : columns) {
            String name = column.name().text();
            if (!folded.contains(SqlName.fold(name))) {
                context.error(
                        Mistake.CAPTURE,
                        site,
                        column.field(),
                        "its column " + name + " is not among the captured ones. Add it to the list."
                                + Spelling.closest(name, listed)
                                        .map(close -> " Is '" + close + "' a misspelling of it?")
                                        .orElse(""));
            }
        }
        return listed;
    }

    private WrapperSpec wrapperSpec(String instance, boolean net, List<Site> sites) {
        SqlName schema = SqlName.of(wrappers, "schema").orElse(derived("dbo"));
        context.checkName("wrapper schema", schema, SqlName.MAX_LENGTH, "Choose another.");
        if (Set.of("cdc", "sys").contains(SqlName.fold(schema.text()))) {
            context.error(
                    Mistake.INVALID_NAME,
                    schema.site(),
                    "Schema " + schema.text() + " belongs to the server. Put the wrappers in another.");
        }
        Function<SqlName, TableName> claim = name -> {
            sites.add(name.site());
            return new TableName(schema.text(), name.text());
        };
        TableName all = claim.apply(wrapperName("allChanges").orElse(derived("fn_all_changes_" + instance)));
        TableName netted =
                net ? claim.apply(wrapperName("netChanges").orElse(derived("fn_net_changes_" + instance))) : null;
        TableName simple = wrapperName("simple").filter(name -> net).map(claim).orElse(null);
        boolean withLsnAndMask = flag(wrappers, "simpleWithLsnAndMask", false);
        if (withLsnAndMask && SqlName.of(wrappers, "simple").isEmpty()) {
            context.error(
                    Mistake.MISPLACED_ANNOTATION,
                    wrappers.orElseThrow().site("simpleWithLsnAndMask"),
                    "simpleWithLsnAndMask shapes a function that was not asked for. Name it with simple = ....");
        }
        return new WrapperSpec(all, netted, flag(wrappers, "closedHighEndPoint", true), simple, withLsnAndMask);
    }

    private void checkNetSupport(boolean net, List<Integer> key, boolean assumed) {
        if (net) {
            return;
        }
        List<Site> askers = new ArrayList<>();
        SqlName.of(wrappers, "netChanges").ifPresent(name -> askers.add(name.site()));
        SqlName.of(wrappers, "simple").ifPresent(name -> askers.add(name.site()));
        if (key.isEmpty() || assumed) {
            capture.filter(found -> found.flag("netChanges", false))
                    .ifPresent(found -> askers.add(found.site("netChanges")));
        }
        String reason = key.isEmpty()
                ? " has no key. Mark the key's members with @CdcKey."
                : assumed
                        ? " only assumes its key, and the server nets by a unique index. Do without them, or create the index and remove assumeUniqueKey."
                        : " turns them off. Remove netChanges = false from @CdcCapture.";
        for (Site site : askers) {
            context.error(
                    Mistake.NO_NET_CHANGES,
                    site,
                    "This needs net changes, but " + context.entity.getSimpleName() + reason);
        }
    }

    private Optional<SqlName> wrapperName(String attribute) {
        Optional<SqlName> name = SqlName.of(wrappers, attribute);
        name.ifPresent(found -> context.checkName("wrapper name", found, SqlName.MAX_LENGTH, "Choose another."));
        return name;
    }

    private @Nullable String optionalName(String attribute) {
        Optional<SqlName> name = SqlName.of(capture, attribute);
        name.ifPresent(found -> context.checkName(attribute + " name", found, SqlName.MAX_LENGTH, SPELL_IT));
        return name.map(SqlName::text).orElse(null);
    }

    private SqlName derived(String text) {
        return new SqlName(text, Site.of(context.entity));
    }

    private static boolean flag(Optional<Annotated> annotation, String attribute, boolean fallback) {
        return annotation.map(found -> found.flag(attribute, fallback)).orElse(fallback);
    }
}
