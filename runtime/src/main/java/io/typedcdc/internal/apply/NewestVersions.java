package io.typedcdc.internal.apply;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.Clause;
import io.typedcdc.internal.jdbc.Pipeline;
import io.typedcdc.internal.jdbc.Results;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.source.PageSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a replica's row for each of many keys. In a history that is the newest version. */
final class NewestVersions {
    private static final CatalogColumn NUMBER = CatalogColumn.plain("cdc_number", SqlType.parse("int"), false);
    private static final int MOST_IN_A_STATEMENT = 512;

    /** How many rows a driver may hold, if nothing bounds their size. */
    private static final int MOST_LARGE_ROWS = 256;

    private final TargetTable table;
    private final Dialect dialect;
    private final TableLayout rows;
    private final List<CatalogColumn> asked;

    private final Clause andCondition;

    NewestVersions(TargetTable table) {
        this(table, Clause.of(""));
    }

    /** @param andCondition on the row called {@code t} */
    NewestVersions(TargetTable table, Clause andCondition) {
        this.andCondition = andCondition;
        this.table = table;
        this.dialect = table.target().dialect();
        this.rows = table.rowLayout();
        this.asked =
                Stream.concat(rows.keyColumns().stream(), Stream.of(NUMBER)).toList();
    }

    /** Gives each version that there is, with the index of the write whose key it has. */
    void read(List<Write> writes, ObjIntConsumer<@Nullable Object[]> found) {
        List<@Nullable Object[]> keys = new ArrayList<>(writes.size());
        long heaviest = 1;
        for (Write write : writes) {
            @Nullable Object[] key = new Object[asked.size()];
            for (int i = 0; i < key.length - 1; i++) {
                key[i] = write.row()[rows.key().get(i)];
            }
            key[key.length - 1] = (long) keys.size();
            keys.add(key);
            heaviest = Math.max(heaviest, PageSize.weigh(write.row()));
        }
        boolean large = rows.hasLargeColumn();
        int atOnce = (int) Math.max(1, Math.min(large ? MOST_LARGE_ROWS : keys.size() + 1, PageSize.BUDGET / heaviest));
        Optional<Clause> all = dialect.bulkWriter(TableLayout.of(table.name(), asked, List.of(0)))
                .flatMap(bulk -> bulk.derived(table.target().db(), keys));
        all.ifPresent(derived -> select(derived, atOnce, found));
        int most = Integer.highestOneBit(Math.min(MOST_IN_A_STATEMENT, (dialect.mostParameters() - 2) / asked.size()));
        for (int first = 0; all.isEmpty() && first < keys.size(); first += most) {
            select(listed(keys.subList(first, Math.min(keys.size(), first + most))), atOnce, found);
        }
    }

    /** Repeats the last key up to a power of two, so that a table has few texts, each with a plan that the server keeps. */
    private Clause listed(List<@Nullable Object[]> keys) {
        List<List<String>> texts = new ArrayList<>();
        List<Pipeline.Parameter> parameters = new ArrayList<>();
        while (texts.size() < keys.size() || Integer.bitCount(texts.size()) > 1) {
            @Nullable Object[] key = keys.get(Math.min(texts.size(), keys.size() - 1));
            List<String> row = new ArrayList<>();
            for (int i = 0; i < key.length; i++) {
                Clause value = dialect.keyValue(asked.get(i), key[i]);
                row.add(value.sql());
                parameters.addAll(value.parameters());
            }
            texts.add(row);
        }
        return new Clause(dialect.derived(asked, texts), parameters);
    }

    private void select(Clause keys, int atOnce, ObjIntConsumer<@Nullable Object[]> found) {
        Dialect.Selection selection = dialect.select(rows.columns());

        Clause query = Clause.of("SELECT " + selection.sql() + ", w." + dialect.quote(NUMBER.name()) + " FROM ")
                .then(keys)
                .then(
                        table.mode().keepsChanges()
                                ? dialect.joinNewest(rows, table.quoted(OwnColumn.VALID_FROM))
                                : " JOIN " + dialect.quote(table.name()) + " t ON " + dialect.sameKey(rows, "t", "w"));
        Clause whole = query.then(andCondition);
        Consumer<@Nullable Object[]> respell = ColumnFit.respelling(dialect, rows);
        try (Results results = table.target().db().stream("read " + table.name(), whole.sql(), statement -> {
            statement.setFetchSize(atOnce);
            whole.bind(statement);
        })) {
            results.eachRow(row -> {
                @Nullable Object[] version = selection.reader().read(row);
                respell.accept(version);
                found.accept(version, row.getInt(NUMBER.name()));
                return true;
            });
        }
    }
}
