package io.typedcdc.benchmarks.data;

import io.typedcdc.spi.RowMapper;
import io.typedcdc.spi.TableBuilder;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.stream.IntStream;

/** Tables that share one entity's generated code, in place of hundreds of source files. */
final class NumberedTables {
    private NumberedTables() {}

    static List<Shape<Customer>> customers(int count) {
        return of(Customer.SHAPE, CustomerCdc.class, count);
    }

    static List<Shape<Document>> documents(int count) {
        return of(Document.SHAPE, DocumentCdc.class, count);
    }

    static List<Shape<Sale>> sales(int count) {
        return of(Sale.SHAPE, SaleCdc.class, count);
    }

    static List<Shape<Shipment>> shipments(int count) {
        return of(Shipment.SHAPE, ShipmentCdc.class, count);
    }

    private static <E> List<Shape<E>> of(Shape<E> model, Class<?> generated, int count) {
        RowMapper<E, ?> mapper = mapper(generated);
        return IntStream.range(0, count)
                .mapToObj(number -> named(model.name() + number, model, mapper))
                .toList();
    }

    private static <E> Shape<E> named(String name, Shape<E> model, RowMapper<E, ?> mapper) {
        return new Shape<>(
                new TableBuilder<E>(name, "dbo", name)
                        .columns(model.table().columns())
                        .key(model.table().keyColumns())
                        .captureInstance("dbo_" + name)
                        .allChangesWrapper("dbo", "fn_all_changes_dbo_" + name)
                        .build(mapper),
                model.reader(),
                model.values());
    }

    @SuppressWarnings("unchecked") // Each caller above names an entity and its own generated class.
    private static <E> RowMapper<E, ?> mapper(Class<?> generated) {
        try {
            Constructor<?> constructor =
                    Class.forName(generated.getName() + "$Mapper").getDeclaredConstructor();
            constructor.setAccessible(true);
            return (RowMapper<E, ?>) constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(generated + " has no mapper", e);
        }
    }
}
