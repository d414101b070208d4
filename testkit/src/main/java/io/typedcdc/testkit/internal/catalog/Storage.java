package io.typedcdc.testkit.internal.catalog;

import io.typedcdc.testkit.internal.SqlError;
import io.typedcdc.testkit.internal.syntax.Ddl;
import io.typedcdc.testkit.internal.syntax.Expr;
import io.typedcdc.testkit.internal.types.Collations;
import io.typedcdc.testkit.internal.types.SqlType;
import io.typedcdc.testkit.internal.types.Values;
import io.typedcdc.testkit.internal.types.Variant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Filegroups, partition functions and partition schemes. The catalog shows them, but they place no row. */
public final class Storage {
    private final Map<String, Integer> filegroups = new ConcurrentSkipListMap<>(Collations.NAMES);
    private final Map<String, PartitionFunction> functions = new ConcurrentSkipListMap<>(Collations.NAMES);
    private final Map<String, Scheme> schemes = new ConcurrentSkipListMap<>(Collations.NAMES);
    private final Catalog catalog;
    private int lastFilegroupId = Partitioning.NONE.dataSpaceId();
    private int lastId = 65600;

    /** The boundaries are in ascending order. With {@code right}, each belongs to the partition after it. */
    public record PartitionFunction(
            int id, String name, SqlType type, boolean right, List<Object> boundaries, LocalDateTime modified) {
        /** NULL lies in the first. */
        public int partitionOf(@Nullable Object value) {
            return 1
                    + (int) boundaries.stream()
                            .filter(boundary ->
                                    value != null && Values.compare(value, boundary, type) >= (right ? 0 : 1))
                            .count();
        }
    }

    private record Scheme(int id, String name, int functionId) {}

    Storage(Catalog catalog) {
        this.catalog = catalog;
        filegroups.put("PRIMARY", lastFilegroupId);
    }

    public boolean hasFilegroup(String name) {
        return filegroups.containsKey(name);
    }

    public PartitionFunction function(String name) {
        return find(functions, name, "partition function");
    }

    /** What has no ON clause lies where its table does. */
    public Partitioning partitioning(Table table, Ddl.@Nullable Placement placement) {
        if (placement == null) {
            return table.partitioning();
        }
        if (placement.column() == null) {
            return new Partitioning(filegroups.getOrDefault(placement.name(), Partitioning.NONE.dataSpaceId()), 0);
        }
        return new Partitioning(
                find(schemes, placement.name(), "partition scheme").id(),
                table.column(placement.column()).id());
    }

    /** The evaluator gives an expression's value in a type. */
    public void apply(Ddl.OfStorage statement, BiFunction<Expr, SqlType, Object> evaluator) {
        if (statement instanceof Ddl.SetFilegroup group) {
            if (group.present()) {
                add(filegroups, group.name(), ++lastFilegroupId);
            } else {
                filegroups.remove(group.name(), find(filegroups, group.name(), "filegroup"));
            }
        } else if (statement instanceof Ddl.CreatePartitionFunction create) {
            SqlType type = catalog.types().declared(create.type());
            add(
                    functions,
                    create.name(),
                    new PartitionFunction(
                            ++lastId,
                            create.name(),
                            type,
                            create.right(),
                            sorted(create.boundaries().stream().map(value -> evaluator.apply(value, type)), type),
                            LocalDateTime.now(ZoneOffset.UTC).withNano(0)));
        } else if (statement instanceof Ddl.SetBoundary change) {
            PartitionFunction function = function(change.function());
            setBoundary(function, evaluator.apply(change.value(), function.type()), change.present());
        } else if (statement instanceof Ddl.CreatePartitionScheme create) {
            add(
                    schemes,
                    create.name(),
                    new Scheme(
                            ++lastId, create.name(), function(create.function()).id()));
        } else {
            drop((Ddl.DropPartitioning) statement);
        }
    }

    private void setBoundary(PartitionFunction function, Object value, boolean present) {
        List<Object> boundaries = new ArrayList<>(function.boundaries());
        if (present) {
            boundaries.add(value);
        } else if (!boundaries.removeIf(each -> Values.compare(each, value, function.type()) == 0)) {
            throw new SqlError(7715, "The specified partition range value could not be found.");
        }
        functions.put(
                function.name(),
                new PartitionFunction(
                        function.id(),
                        function.name(),
                        function.type(),
                        function.right(),
                        sorted(boundaries.stream(), function.type()),
                        // No two changes may have one time, however quickly they come.
                        function.modified().plusSeconds(1)));
    }

    private static List<Object> sorted(Stream<Object> values, SqlType type) {
        Set<Object> boundaries = new TreeSet<>((left, right) -> Values.compare(left, right, type));
        if (!values.allMatch(boundaries::add)) {
            throw new SqlError(7708, "Duplicate range boundary values are not allowed in a partition function.");
        }
        return List.copyOf(boundaries);
    }

    private void drop(Ddl.DropPartitioning drop) {
        int id = drop.scheme()
                ? find(schemes, drop.name(), "partition scheme").id()
                : function(drop.name()).id();
        if (schemes.values().stream().anyMatch(scheme -> scheme.functionId() == id)
                || catalog.tables()
                        .flatMap(table -> Stream.concat(
                                Stream.of(table.partitioning()),
                                table.indexes().stream().map(Constraint.Index::partitioning)))
                        .anyMatch(used -> used.dataSpaceId() == id)) {
            throw new SqlError(
                    drop.scheme() ? 7717 : 7706, "'" + drop.name() + "' cannot be dropped, because it is being used.");
        }
        (drop.scheme() ? schemes : functions).remove(drop.name());
    }

    private static <T> void add(Map<String, T> all, String name, T value) {
        if (all.putIfAbsent(name, value) != null) {
            throw Catalog.alreadyExists(name);
        }
    }

    private static <T> T find(Map<String, T> all, String name, String kind) {
        return Optional.ofNullable(all.get(name))
                .orElseThrow(() -> new SqlError(1921, "Invalid " + kind + " '" + name + "' specified."));
    }

    void defineViews() {
        catalog.defineSystemView(
                "filegroups",
                "name sysname, data_space_id int",
                () -> filegroups.entrySet().stream().map(each -> View.row(each.getKey(), each.getValue())));
        catalog.defineSystemView(
                "partition_schemes",
                "name sysname, data_space_id int, function_id int",
                () -> schemes.values().stream().map(each -> View.row(each.name(), each.id(), each.functionId())));
        catalog.defineSystemView(
                "partition_functions",
                "name sysname, function_id int, fanout int, boundary_value_on_right bit, modify_date datetime",
                () -> functions.values().stream()
                        .map(each -> View.row(
                                each.name(), each.id(), each.boundaries().size() + 1, each.right(), each.modified())));
        catalog.defineSystemView(
                "partition_range_values",
                "function_id int, boundary_id int, value sql_variant",
                () -> functions.values().stream().flatMap(Storage::rangeValues));
    }

    private static Stream<Object[]> rangeValues(PartitionFunction function) {
        return IntStream.range(0, function.boundaries().size())
                .mapToObj(i -> View.row(
                        function.id(),
                        i + 1,
                        new Variant(function.type(), function.boundaries().get(i)).encode()));
    }
}
