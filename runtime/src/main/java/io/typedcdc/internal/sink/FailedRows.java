package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.internal.apply.BadRow;
import io.typedcdc.internal.source.RawChange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What failed transactions have shown of bad rows. It is only in memory, and outlasts the connections. */
final class FailedRows {
    /** Stands for all handlers that take whole transactions. */
    static final String TRANSACTIONS = "";

    /**
     * The changes of one key between two positions.
     *
     * @param failure of a handler
     * @param culprit of a replica
     * @param held whether the write is in a work table
     */
    record FailedRow(
            String label,
            String key,
            Position from,
            Position to,
            String reason,
            @Nullable CdcException failure,
            BadRow.@Nullable Culprit culprit,
            boolean held) {
        boolean covers(Position position) {
            // The check of values costs nothing, so it is made anew, against the column as it is then.
            boolean checkedAnew = culprit != null
                    && from.equals(to)
                    && (culprit.kind() == BadRow.Kind.SHAPE || culprit.kind() == BadRow.Kind.VALUE);
            return !held
                    && !checkedAnew
                    && Stream.of(position, placeOf(position))
                            .anyMatch(it -> from.compareTo(it) <= 0 && it.compareTo(to) <= 0);
        }
    }

    private final Map<String, Map<String, List<FailedRow>>> byLabelAndKey = new HashMap<>();

    /** Whether a replica's bad row has stopped the sync. */
    private boolean inTheWay;

    /** What the search for corrections has found so far. */
    private Corrections corrections = new Corrections();

    /** How many loaded rows go to the transaction handler one by one, to find the one that it failed on. */
    private int singly;

    /** A load may begin after another commit the next time. */
    static Position placeOf(Position position) {
        return position.operation() == RawChange.LOADED ? startOf(Lsn.ZERO) : position;
    }

    static Position startOf(Lsn commit) {
        return new Position(commit, 0, Lsn.ZERO, 0);
    }

    static Position endOf(Lsn commit) {
        return new Position(commit, Integer.MAX_VALUE, Lsn.ZERO, 0);
    }

    boolean areInTheWay() {
        return inTheWay;
    }

    void setInTheWay(boolean now) {
        inTheWay = now;
    }

    Corrections corrections() {
        return corrections;
    }

    /** The search so far did not know of a row that has failed since. */
    void restartCorrections() {
        corrections = new Corrections();
    }

    int toDeliverSingly() {
        return singly;
    }

    void deliverSingly(int rows) {
        singly = rows;
    }

    boolean isEmpty() {
        return byLabelAndKey.isEmpty();
    }

    /** By key. */
    Map<String, List<FailedRow>> of(String label) {
        return byLabelAndKey.getOrDefault(label, Map.of());
    }

    List<FailedRow> of(String label, String key) {
        return of(label).getOrDefault(key, List.of());
    }

    Stream<FailedRow> all(String label) {
        return of(label).values().stream().flatMap(List::stream);
    }

    /** Tells whether it is new. */
    boolean add(FailedRow failedRow) {
        List<FailedRow> same = byLabelAndKey
                .computeIfAbsent(failedRow.label, it -> new HashMap<>())
                .computeIfAbsent(failedRow.key, it -> new ArrayList<>(1));
        FailedRow known = same.stream()
                .filter(it -> it.held ? failedRow.held : it.to.equals(failedRow.to))
                .findFirst()
                .orElse(null);
        same.removeIf(it -> it.equals(known));
        // A held row is refused wherever the rows are shown, and its correction has to reach back to the first such
        // place.
        same.add(
                known == null
                        ? failedRow
                        : new FailedRow(
                                failedRow.label,
                                failedRow.key,
                                Collections.min(List.of(known.from, failedRow.from)),
                                failedRow.to,
                                failedRow.reason,
                                failedRow.failure,
                                failedRow.culprit,
                                failedRow.held));
        return known == null || (!failedRow.held && failedRow.from.compareTo(known.from) < 0);
    }

    void removeIf(Predicate<FailedRow> condition) {
        byLabelAndKey.values().removeIf(byKey -> {
            byKey.values().removeIf(same -> same.removeIf(condition) && same.isEmpty());
            return byKey.isEmpty();
        });
    }

    void clear() {
        byLabelAndKey.clear();
        restartCorrections();
        inTheWay = false;
        singly = 0;
    }
}
