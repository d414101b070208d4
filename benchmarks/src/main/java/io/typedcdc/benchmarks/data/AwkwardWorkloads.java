package io.typedcdc.benchmarks.data;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Work whose cost could easily grow faster than its size. Each takes that size. */
public final class AwkwardWorkloads {
    private static final int MEGABYTE = 1 << 20;
    private static final String UNIQUE = "ALTER TABLE links ADD UNIQUE (n)";
    private static final String TO_ITSELF = "ALTER TABLE links ADD FOREIGN KEY (n) REFERENCES links (id)";

    private AwkwardWorkloads() {}

    /** {@code SET n = n + 1} on a unique column. */
    public static Workload shift(int rows) {
        return updating(rows, id -> id + 1, UNIQUE);
    }

    /** Pairs of rows swap a unique value, under a check that leaves a tenth as many values free. */
    public static Workload swaps(int rows) {
        return updating(rows, id -> rows + 1 - id, UNIQUE + ", ADD CHECK (n BETWEEN 1 AND " + (rows + rows / 10) + ")");
    }

    public static Workload hotRowWithForeignKey(int updates) {
        return hotRow(
                updates,
                updates,
                List.of(
                        "CREATE TABLE numbers AS SELECT n FROM generate_series(1, " + (updates + 1) + ") n",
                        "ALTER TABLE numbers ADD PRIMARY KEY (n)",
                        "ALTER TABLE links ADD FOREIGN KEY (n) REFERENCES numbers"));
    }

    public static Workload hotRowUnderTrigger(int updates, int perTransaction) {
        return hotRow(updates, perTransaction, trigger("links"));
    }

    public static Workload deletesUnderTrigger(int rows, int perTransaction) {
        return overLinks(rows, trigger("links"), backlog -> {
            for (int id = 1; id <= rows; id++) {
                backlog.delete(Link.SHAPE, new Link(id, id));
                if (id % perTransaction == 0) {
                    backlog.commit();
                }
            }
        });
    }

    public static Workload mixedUnderTrigger(int changes) {
        Workload mixed = Workload.hotKeys(changes);
        return new Workload(mixed.name(), mixed.shapes(), 0, trigger("sales"), mixed.script());
    }

    /** Each row must refer to the next. One transaction inserts them, first to last. */
    public static Workload chain(int rows) {
        return new Workload("chain", List.of(Link.SHAPE), 0, List.of(TO_ITSELF), backlog -> {
            IntStream.rangeClosed(1, rows)
                    .forEach(id -> backlog.insert(Link.SHAPE, new Link(id, Math.min(rows, id + 1))));
        });
    }

    /** As {@link #chain}, in H2, and deleted from the row that all others depend on. */
    public static Workload deletedChain(int rows) {
        String fill = "INSERT INTO links SELECT x, LEAST(" + rows + ", x + 1) FROM SYSTEM_RANGE(1, " + rows + ")";
        return new Workload("chain", List.of(Link.SHAPE), 0, List.of(fill, TO_ITSELF), backlog -> {
            for (int id = rows; id >= 1; id--) {
                Link link = new Link(id, Math.min(rows, id + 1));
                backlog.rows(Link.SHAPE).addRow(link);
                backlog.delete(Link.SHAPE, link);
            }
        });
    }

    /** One transaction gives each table so many values of a megabyte, going round the tables. */
    public static Workload largeValues(int tables, int rows) {
        List<Shape<Document>> shapes = NumberedTables.documents(tables);
        return new Workload("large values", List.copyOf(shapes), 0, List.of(), backlog -> {
            for (int id = 1; id <= rows; id++) {
                Document document =
                        new Document(id, Character.toString('a' + id % 26).repeat(MEGABYTE));
                shapes.forEach(shape -> backlog.insert(shape, document));
            }
        });
    }

    public static Workload smallTables(int tables) {
        List<Shape<Customer>> shapes = NumberedTables.customers(tables);
        return new Workload(
                "small tables",
                List.copyOf(shapes),
                0,
                List.of(),
                backlog -> shapes.forEach(shape -> backlog.insert(shape, new Customer(1, shape.name()))));
    }

    private static Workload updating(int rows, IntUnaryOperator next, String constraint) {
        return overLinks(
                rows,
                List.of(constraint),
                backlog -> IntStream.rangeClosed(1, rows)
                        .forEach(
                                id -> backlog.update(Link.SHAPE, new Link(id, id), new Link(id, next.applyAsInt(id)))));
    }

    private static Workload hotRow(int updates, int perTransaction, List<String> constraints) {
        return overLinks(1, constraints, backlog -> {
            for (int n = 1; n <= updates; n++) {
                backlog.update(Link.SHAPE, new Link(1, n), new Link(1, n + 1));
                if (n % perTransaction == 0) {
                    backlog.commit();
                }
            }
        });
    }

    /** Begins with a PostgreSQL table in which each row's number is its id. */
    private static Workload overLinks(int rows, List<String> constraints, Consumer<Backlog> script) {
        List<String> setUp =
                new ArrayList<>(List.of("INSERT INTO links SELECT n, n FROM generate_series(1, " + rows + ") n"));
        setUp.addAll(constraints);
        setUp.add("ANALYZE links");
        return new Workload("links", List.of(Link.SHAPE), 0, setUp, backlog -> {
            IntStream.rangeClosed(1, rows)
                    .forEach(id -> backlog.rows(Link.SHAPE).addRow(new Link(id, id)));
            script.accept(backlog);
        });
    }

    private static List<String> trigger(String table) {
        return List.of(
                "CREATE TABLE audit (what text, id bigint)",
                """
                CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN INSERT INTO audit VALUES (TG_OP, COALESCE(NEW.id, OLD.id)); RETURN NULL; END $$
                """,
                "CREATE TRIGGER audited AFTER INSERT OR UPDATE OR DELETE ON " + table
                        + " FOR EACH ROW EXECUTE FUNCTION audit()");
    }
}
