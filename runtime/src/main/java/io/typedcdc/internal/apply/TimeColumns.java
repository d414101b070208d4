package io.typedcdc.internal.apply;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.TypeCoverage;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one table holds times that its types cannot. The seventh digit and the offset each go in a companion column, unless the
 * user has given them up. An existing table keeps its way: a companion is written if it is there, and text stays text.
 */
final class TimeColumns {
    private static final SqlType COMPANION = SqlType.parse("smallint");
    private static final int NANOS_PER_MICRO = 1000;
    private static final int SECONDS_PER_MINUTE = 60;

    /**
     * A time that is not written as it is.
     *
     * @param type what it is cut down to
     * @param nanosAt the index of its companion, or -1; likewise {@code offsetAt}
     */
    private record Cut(int index, SqlType type, boolean toUtc, int nanosAt, int offsetAt) {}

    private final Dialect dialect;
    private final List<CatalogColumn> columns;
    private final List<Integer> key;
    private final List<Cut> cuts = new ArrayList<>();
    private final Map<Integer, List<String>> lacking = new HashMap<>();

    /** @param table empty for one that is to be created */
    TimeColumns(
            Dialect dialect,
            List<CatalogColumn> given,
            List<Integer> givenKey,
            Optional<CatalogTable> table,
            boolean truncates) {
        this.dialect = dialect;
        this.columns = new ArrayList<>(given);
        this.key = new ArrayList<>(givenKey);
        for (int i = 0; i < given.size(); i++) {
            if (isTime(given.get(i).type())) {
                plan(i, table, truncates);
            }
        }
    }

    /** The columns as they are written, with the companions after the others. */
    List<CatalogColumn> columns() {
        return columns;
    }

    List<Integer> key() {
        return key;
    }

    /** The companions that the table needs for a column, and does not have. */
    List<String> lacking(int index) {
        return lacking.getOrDefault(index, List.of());
    }

    /** Does not change the row that it is given. */
    @Nullable
    Object[] written(@Nullable Object[] row) {
        if (cuts.isEmpty()) {
            return row;
        }
        @Nullable Object[] written = Arrays.copyOf(row, columns.size());
        Arrays.fill(written, row.length, written.length, 0L);
        for (Cut cut : cuts) {
            if (row[cut.index()] instanceof Temporal time) {
                if (cut.nanosAt() >= 0 && cut.type().scale() == dialect.secondDigits()) {
                    written[cut.nanosAt()] = time.getLong(ChronoField.NANO_OF_SECOND) % NANOS_PER_MICRO;
                }
                if (cut.offsetAt() >= 0) {
                    written[cut.offsetAt()] = time.getLong(ChronoField.OFFSET_SECONDS) / SECONDS_PER_MINUTE;
                }
                written[cut.index()] =
                        truncated(cut.toUtc() ? inUtc((OffsetDateTime) time, cut.type()) : time, cut.type());
            }
        }
        return written;
    }

    /** For a time that has become NULL. */
    void clearCompanions(@Nullable Object[] row, int index) {
        cuts.stream()
                .filter(cut -> cut.index() == index)
                .flatMap(cut -> Stream.of(cut.nanosAt(), cut.offsetAt()))
                .filter(at -> at >= 0)
                .forEach(at -> row[at] = 0L);
    }

    /** The name of the companion for the seventh digit, if the database needs one for this column. */
    static Optional<String> nanosOf(Dialect dialect, CatalogColumn column) {
        return isTime(column.type()) && column.type().scale() > dialect.secondDigits()
                ? Optional.of(dialect.shortened("cdc_" + column.name(), "_nanos"))
                : Optional.empty();
    }

    static Optional<String> offsetOf(Dialect dialect, CatalogColumn column) {
        return column.type().family() == SqlType.Family.DATETIMEOFFSET && !dialect.keepsOffsets()
                ? Optional.of(dialect.shortened("cdc_" + column.name(), "_offset"))
                : Optional.empty();
    }

    private void plan(int index, Optional<CatalogTable> table, boolean truncates) {
        CatalogColumn column = columns.get(index);
        SqlType found = table.flatMap(it -> it.column(column.name()))
                .map(CatalogColumn::type)
                .orElse(null);
        boolean dropsOffset = (truncates || hasOneTypeForTimes(column))
                && found != null
                && found.family() == SqlType.Family.DATETIME
                && column.type().family() == SqlType.Family.DATETIMEOFFSET;
        if (found != null && found.family() != column.type().family() && !dropsOffset) {
            return;
        }
        // Two keys that differ only in what is cut off would become one row.
        boolean inKey = key.contains(index);
        boolean cutsDigits = truncates && !inKey;
        Optional<CatalogTable> existing = found == null ? Optional.empty() : table;
        int nanosAt = companion(index, nanosOf(dialect, column), existing, !cutsDigits, inKey);
        int offsetAt = companion(index, offsetOf(dialect, column), existing, !truncates, false);
        SqlType type = column.type();
        if (dropsOffset) {
            type = new SqlType(SqlType.Kind.DATETIME2, 0, type.scale());
        }
        if (nanosAt >= 0 || cutsDigits) {
            type = new SqlType(type.kind(), type.size(), Math.min(type.scale(), dialect.secondDigits()));
        }
        if (cutsDigits && found != null && !TypeCoverage.holds(found, type)) {
            type = found;
        }
        boolean toUtc = dropsOffset
                || offsetAt >= 0
                || (truncates && offsetOf(dialect, column).isPresent());
        if (toUtc || !type.equals(column.type())) {
            columns.set(index, CatalogColumn.plain(column.name(), type, column.nullable()));
            cuts.add(new Cut(index, type, toUtc, nanosAt, offsetAt));
        }
    }

    /** Whether the database keeps an instant in the same type as a local time. */
    private boolean hasOneTypeForTimes(CatalogColumn column) {
        SqlType local = new SqlType(SqlType.Kind.DATETIME2, 0, column.type().scale());
        return dialect.typeFor(column).equals(dialect.typeFor(CatalogColumn.plain(column.name(), local, true)));
    }

    /** Adds the companion if it is to be written, and returns its index or -1. */
    private int companion(int of, Optional<String> name, Optional<CatalogTable> table, boolean needed, boolean inKey) {
        if (name.isEmpty()) {
            return -1;
        }
        if (!table.map(it -> it.column(name.get()).isPresent()).orElse(needed)) {
            if (needed) {
                lacking.computeIfAbsent(of, it -> new ArrayList<>()).add(name.get());
            }
            return -1;
        }
        if (inKey) {
            key.add(columns.size());
        }
        columns.add(CatalogColumn.plain(name.get(), COMPANION, false));
        return columns.size() - 1;
    }

    private static Temporal inUtc(OffsetDateTime time, SqlType type) {
        OffsetDateTime utc = time.withOffsetSameInstant(ZoneOffset.UTC);
        return type.family() == SqlType.Family.DATETIME ? utc.toLocalDateTime() : utc;
    }

    /** Never rounds up, so the last moment of a year stays in it. */
    private static Temporal truncated(Temporal time, SqlType type) {
        long nanos = time.getLong(ChronoField.NANO_OF_SECOND);
        long step = (long) Math.pow(10, 9 - TypeCoverage.scale(type));
        Temporal cut = time.with(ChronoField.NANO_OF_SECOND, nanos - nanos % step);
        while (type.kind() == SqlType.Kind.DATETIME && !ValueText.isDatetimeTick((LocalDateTime) cut)) {
            cut = cut.minus(1, ChronoUnit.MILLIS);
        }
        return type.kind() == SqlType.Kind.SMALLDATETIME ? cut.with(ChronoField.SECOND_OF_MINUTE, 0) : cut;
    }

    private static boolean isTime(SqlType type) {
        return type.family() == SqlType.Family.TIME
                || type.family() == SqlType.Family.DATETIME
                || type.family() == SqlType.Family.DATETIMEOFFSET;
    }
}
