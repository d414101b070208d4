package io.typedcdc.benchmarks.data;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * A repeatable series of source transactions.
 *
 * @param shapes parents first
 * @param idleTables how many more tables are tracked and never change
 * @param targetConstraints statements that follow the creation of the target's tables, each run by itself
 */
public record Workload(
        String name, List<Shape<?>> shapes, int idleTables, List<String> targetConstraints, Consumer<Backlog> script) {
    private static final int PER_TRANSACTION = 10;
    private static final int HOT_KEYS = 100;
    private static final int MIXED_TABLES = 10;

    public static Workload inserts(int changes) {
        return inserting("inserts", Sale.SHAPE, id -> Sale.of(id, 0), changes, PER_TRANSACTION);
    }

    public static Workload oneRowTransactions(int changes) {
        return inserting("one-row transactions", Sale.SHAPE, id -> Sale.of(id, 0), changes, 1);
    }

    public static Workload manyTables(int changes) {
        return new Workload("200 tables", List.of(Sale.SHAPE), 199, List.of(), oneRowTransactions(changes).script);
    }

    public static Workload wideRows(int changes) {
        return inserting("100 columns", Survey.SHAPE, Survey::of, changes, PER_TRANSACTION);
    }

    public static Workload largeObjects(int changes) {
        return inserting("large objects", Document.SHAPE, Document::of, changes, PER_TRANSACTION);
    }

    /** Half of the changes go to a hundred keys. A key that has a row is updated four times in five, or else deleted. */
    public static Workload hotKeys(int changes) {
        return new Workload("updates and deletes", List.of(Sale.SHAPE), 0, List.of(), backlog -> {
            SplittableRandom random = new SplittableRandom(1);
            Map<Long, Sale> rows = new HashMap<>();
            for (int change = 1; change <= changes; change++) {
                long id = random.nextLong(random.nextBoolean() ? HOT_KEYS : HOT_KEYS + changes / 10);
                Sale after = Sale.of(id, change);
                Sale before = rows.put(id, after);
                if (before == null) {
                    backlog.insert(Sale.SHAPE, after);
                } else if (random.nextInt(5) > 0) {
                    backlog.update(Sale.SHAPE, before, after);
                } else {
                    rows.remove(id);
                    backlog.delete(Sale.SHAPE, before);
                }
                if (change % PER_TRANSACTION == 0) {
                    backlog.commit();
                }
            }
        });
    }

    /** Each transaction adds a customer and that customer's sales. */
    public static Workload foreignKeys(int changes) {
        String constraint = "ALTER TABLE sales ADD FOREIGN KEY (customer) REFERENCES customers (id)";
        return new Workload("foreign keys", List.of(Customer.SHAPE, Sale.SHAPE), 0, List.of(constraint), backlog -> {
            for (int customer = 0; customer < changes / (Sale.PER_CUSTOMER + 1); customer++) {
                backlog.insert(Customer.SHAPE, new Customer(customer, "Customer " + customer));
                for (int sale = 0; sale < Sale.PER_CUSTOMER; sale++) {
                    backlog.insert(Sale.SHAPE, Sale.of((long) customer * Sale.PER_CUSTOMER + sale, 0));
                }
                backlog.commit();
            }
        });
    }

    /** Each transaction adds a row to one table or another, ten times. */
    public static Workload busyTables(int tables, int changes) {
        return busyTables(tables, changes, 0);
    }

    /** The same, followed by so many transactions of one row. */
    public static Workload busyTables(int tables, int changes, int singles) {
        List<Shape<Customer>> shapes = NumberedTables.customers(tables);
        return new Workload(tables + " busy tables", List.copyOf(shapes), 0, List.of(), backlog -> {
            SplittableRandom random = new SplittableRandom(1);
            for (int id = 1; id <= changes + singles; id++) {
                backlog.insert(shapes.get(random.nextInt(tables)), new Customer(id, "Customer " + id));
                if (id % PER_TRANSACTION == 0 || id >= changes) {
                    backlog.commit();
                }
            }
        });
    }

    /** Tables of sales, all of one size. */
    public static Workload severalTables(int tables, int rows) {
        List<Shape<Sale>> shapes = NumberedTables.sales(tables);
        return new Workload(tables + " tables", List.copyOf(shapes), 0, List.of(), backlog -> {
            for (int id = 1; id <= rows; id++) {
                backlog.insert(shapes.get(id % tables), Sale.of(id, 0));
                if (id % PER_TRANSACTION == 0) {
                    backlog.commit();
                }
            }
        });
    }

    /**
     * One-row transactions on ten tables: a fifth insert, three fifths update and a fifth delete. The target begins with
     * as many rows as there are changes, and each row is as likely to change as any other, so netting saves little.
     */
    public static Workload mixed(int changes) {
        List<Shape<Shipment>> shapes = NumberedTables.shipments(MIXED_TABLES);
        LongFunction<Shape<Shipment>> tableOf = id -> shapes.get((int) (id % MIXED_TABLES));
        return new Workload("mixed", List.copyOf(shapes), 0, List.of(), backlog -> {
            SplittableRandom random = new SplittableRandom(1);
            List<Shipment> rows = new ArrayList<>();
            long ids = 0;
            for (; ids < changes; ids++) {
                Shipment row = Shipment.of(ids, 0);
                rows.add(row);
                backlog.existing(tableOf.apply(ids), row);
            }
            for (int change = 1; change <= changes; change++) {
                int kind = random.nextInt(5);
                int at = random.nextInt(rows.size());
                Shipment before = rows.get(at);
                if (kind == 0) {
                    Shipment row = Shipment.of(ids++, 0);
                    rows.add(row);
                    backlog.insert(tableOf.apply(row.id()), row);
                } else if (kind == 1) {
                    Collections.swap(rows, at, rows.size() - 1);
                    rows.remove(rows.size() - 1);
                    backlog.delete(tableOf.apply(before.id()), before);
                } else {
                    rows.set(at, Shipment.of(before.id(), change));
                    backlog.update(tableOf.apply(before.id()), before, rows.get(at));
                }
                backlog.commit();
            }
        });
    }

    private static <E> Workload inserting(
            String name, Shape<E> shape, LongFunction<E> row, int changes, int perTransaction) {
        return new Workload(name, List.of(shape), 0, List.of(), backlog -> {
            for (long id = 1; id <= changes; id++) {
                backlog.insert(shape, row.apply(id));
                if (id % perTransaction == 0) {
                    backlog.commit();
                }
            }
        });
    }
}
