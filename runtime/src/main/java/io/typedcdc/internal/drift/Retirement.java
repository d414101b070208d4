package io.typedcdc.internal.drift;

import io.typedcdc.CdcConsumer;
import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.EntityMapping;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.script.RolloverScripts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Drops the capture instances that a migration has replaced. */
public final class Retirement {
    private Retirement() {}

    /**
     * Returns the names of those that were dropped.
     *
     * @param others finds further consumers of the tables that have an old instance
     */
    public static List<String> run(
            Db db,
            List<? extends CdcConsumer> listed,
            List<CdcTable<?, ?>> tables,
            Function<List<CdcTable<?, ?>>, List<CdcConsumer>> others) {
        if (listed.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "Nothing was dropped, as no consumer was named. List all that read these tables.");
        }
        Map<String, Optional<Lsn>> passed = new LinkedHashMap<>();
        listed.forEach(consumer -> add(consumer, passed));
        SourceSchema schema = SchemaReader.captured(
                db, tables.stream().map(table -> specOf(table).table()).toList());
        List<CdcTable<?, ?>> rollingOver = tables.stream()
                .filter(table -> schema.family(specOf(table)).size() > 1)
                .toList();
        if (rollingOver.isEmpty()) {
            return List.of();
        }
        List<TableSpec> specs = rollingOver.stream().map(Retirement::specOf).toList();
        for (TableSpec spec : specs) {
            SecondInstance.of(spec, schema)
                    .flatMap(SecondInstance::reasonToKeep)
                    .ifPresent(reason -> {
                        throw new CdcException(
                                Code.SCHEMA_MISMATCH,
                                "Capture instance " + schema.family(spec).get(0).name() + " was not dropped. "
                                        + reason);
                    });
        }
        others.apply(rollingOver).forEach(consumer -> add(consumer, passed));
        Map<String, String> scripts = new LinkedHashMap<>();
        for (TableSpec spec : specs) {
            List<InstanceSchema> family = schema.family(spec);
            String old = family.get(0).name();
            scripts.put(
                    old, RolloverScripts.retire(spec.table(), old, family.get(1).name(), passed));
        }
        scripts.forEach((old, script) -> db.execute("retire " + old, script));
        return List.copyOf(scripts.keySet());
    }

    /** Two syncs in different targets may have one name, and then the slower counts. */
    private static void add(CdcConsumer consumer, Map<String, Optional<Lsn>> passed) {
        passed.merge(consumer.name(), consumer.passed(), (a, b) -> a.flatMap(x -> b.map(y -> x.isBefore(y) ? x : y)));
    }

    private static TableSpec specOf(CdcTable<?, ?> table) {
        return EntityMapping.of(table).spec();
    }
}
