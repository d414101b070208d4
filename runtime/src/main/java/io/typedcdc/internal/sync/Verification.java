package io.typedcdc.internal.sync;

import io.typedcdc.Difference;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.RowShape;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.apply.TargetTable;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.drift.RowSecurity;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.DatabaseSink;
import io.typedcdc.internal.sink.HomeSchema;
import io.typedcdc.internal.source.SourceTable;
import io.typedcdc.internal.source.TablePass;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares a sync's replicas with their sources. */
public final class Verification {
    private Verification() {}

    static List<Difference> run(SyncConfig config, Function<Db, HomeSchema> home, int limit) {
        DatabaseSink.refuseInHandler("verify");
        Duration timeout = config.timeout();
        try (Db source = Db.open(config.source(), "source", timeout);
                Db targetDb = Db.open(config.sink().target(), "target", timeout)) {
            Target target = new Target(targetDb, home.apply(targetDb).schema());
            List<Difference> differences = new ArrayList<>();
            for (ReplicaSpec<?, ?> replica : config.sink().replicas()) {
                if (!replica.source().keyColumns().isEmpty()) {
                    differences.addAll(compare(source, target, replica, config.windowSize(), limit));
                }
            }
            return differences;
        }
    }

    public static List<Difference> compare(
            Db source, Target target, ReplicaSpec<?, ?> replica, int chunkRows, int limit) {
        SourceTable<?, ?> table = SourceTable.describe(source, replica.source());
        TargetTable copy = TargetTable.open(target, new RowShape<>(replica, table.columns()), false);
        requireAllRows(source, table);
        TableLayout values = TableLayout.of(
                copy.name(),
                copy.layout().columns().subList(0, copy.shape().valueColumns()),
                copy.shape().entityKey());
        List<Difference> differences = new TableComparison(
                        values,
                        rows -> scan(source, table, copy, chunkRows, rows),
                        new TargetScan(target.db(), target.dialect(), copy.layout(), copy.currentRows()))
                .differences(limit);
        requireAllRows(source, table);
        return differences;
    }

    private static void requireAllRows(Db source, SourceTable<?, ?> table) {
        RowSecurity.hiddenRows(source, table.spec()).ifPresent(hidden -> {
            throw hidden;
        });
    }

    private static void scan(
            Db source, SourceTable<?, ?> table, TargetTable copy, int chunkRows, Consumer<@Nullable Object[]> rows) {
        TablePass.eachRow(
                source, table, chunkRows, row -> copy.planner().expected(row).ifPresent(rows));
    }
}
