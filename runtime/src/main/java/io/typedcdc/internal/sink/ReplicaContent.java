package io.typedcdc.internal.sink;

import static java.util.stream.Collectors.joining;

import io.typedcdc.internal.Digests;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.model.SqlType;
import java.util.ArrayList;
import java.util.List;

/** A digest of all that can be seen to decide a replica's rows. When it changes, the replica is loaded again. */
final class ReplicaContent {

    private ReplicaContent() {}

    /** The order of an entity's members plays no part. */
    static String of(ReplicaTables.Opened replica) {
        ReplicaSpec<?, ?> spec = replica.spec();
        List<CatalogColumn> from = replica.source().source().columns();
        TableLayout to = replica.writer().table().layout();
        List<String> facts = new ArrayList<>();
        for (int i = 0; i < from.size(); i++) {
            int written =
                    spec.mapping() == null ? replica.writer().table().shape().indexOf(i) : -1;
            facts.add("from " + describe(from.get(i))
                    + (written < 0 ? "" : " to " + to.columns().get(written).name()));
        }
        to.columns().forEach(column -> facts.add("to " + column.name()));
        to.keyColumns().forEach(column -> facts.add("key " + column.name()));
        facts.add("filtered " + (spec.filter() != null));
        facts.add("revision " + spec.revision());
        spec.masks().forEach((column, mask) -> facts.add("masked " + column + " " + mask.identity()));
        return Digests.shortHex(facts.stream().sorted().collect(joining("\n")));
    }

    /**
     * A column that was dropped and added again has another id. A conversion can change values without writing change rows,
     * though not one that only makes room for longer texts or larger numbers.
     */
    private static String describe(CatalogColumn column) {
        SqlType type = column.type();
        return column.name() + " " + column.id() + " " + type.family() + " " + TypeCoverage.scale(type) + " "
                + (TypeCoverage.isPadded(type) ? type.size() : 0) + " " + type.isCodePageText();
    }
}
