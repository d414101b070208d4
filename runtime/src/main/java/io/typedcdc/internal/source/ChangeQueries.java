package io.typedcdc.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.Lsn;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.Results;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Puts the same query to many change tables in one round trip. The tables are in fixed groups, and a group's batch has a
 * statement for each of them, behind a switch. So its text, and the server's plan, are the same whichever are busy.
 * The floors come last, since cleanup raises a floor before it deletes anything.
 */
final class ChangeQueries {
    /** With up to eight parameters each, of the 2,100 that a request can have. */
    private static final int GROUP = 128;

    /** @param from the LSN that the table's floor must not have passed once its result has been read */
    record Request(ChangeTable table, Lsn from, List<Object> parameters, Consumer<Results> reader) {}

    private final List<CapturedTable<?, ?>> tables;
    private final Set<CapturedTable<?, ?>> detailed;
    private final Map<Capture, ChangeTable> byCapture = new HashMap<>();
    private final Map<ChangeTable, Group> groups = new HashMap<>();

    /** @param detailed the tables whose masks and old rows are wanted */
    ChangeQueries(List<CapturedTable<?, ?>> tables, Set<CapturedTable<?, ?>> detailed) {

        this.tables = tables;
        this.detailed = detailed;
        Group group = new Group();
        for (CapturedTable<?, ?> table : tables) {
            for (Capture capture : table.captures()) {
                ChangeTable changes = new ChangeTable(table, capture, detailed.contains(table));
                byCapture.put(capture, changes);
                group = group.members.size() < GROUP ? group : new Group();
                // One that lacks a column is seldom read, and only if it has the key. It stays out of the batch.
                if (capture.isComplete()) {
                    group.members.add(changes);
                }
                groups.put(changes, capture.isComplete() ? group : new Group());
            }
        }
    }

    boolean isFor(List<CapturedTable<?, ?>> wanted, Set<CapturedTable<?, ?>> wantedInDetail) {
        return tables.equals(wanted) && detailed.equals(wantedInDetail);
    }

    boolean isDetailed(CapturedTable<?, ?> table) {
        return detailed.contains(table);
    }

    ChangeTable of(Capture capture) {
        return requireNonNull(byCapture.get(capture));
    }

    /** Takes one request for a change table at most. If it fails, what the readers were given must not be used. */
    void run(Db db, ChangeTable.Query query, List<Request> requests, ChangeFeed.LossReport lossReport) {
        Map<Group, Map<ChangeTable, Request>> asked = new LinkedHashMap<>();
        requests.forEach(request -> asked.computeIfAbsent(
                        requireNonNull(groups.get(request.table())), group -> new LinkedHashMap<>())
                .put(request.table(), request));
        asked.forEach((group, own) -> {
            Function<CaptureInstance, @Nullable Lsn> floors = group.run(db, query, own);
            for (Request request : own.values()) {
                Lsn floor = floors.apply(request.table().capture.instance());
                if (!CaptureBounds.covers(floor, request.from())) {
                    throw lossReport.lost(request.table().table, request.from(), floor);
                }
            }
        });
    }

    private static final class Group {
        private final List<ChangeTable> members = new ArrayList<>();
        private final Map<ChangeTable.Query, String> batches = new EnumMap<>(ChangeTable.Query.class);

        /** Returns the floors. */
        Function<CaptureInstance, @Nullable Lsn> run(
                Db db, ChangeTable.Query query, Map<ChangeTable, Request> requests) {
            Request first = requests.values().iterator().next();
            String what = "read the changes of " + first.table().table.spec().table();
            if (requests.size() == 1) {
                String sql = first.table().sql(query) + selectFloors(List.of(first.table()));
                return send(db, what, sql, first.parameters(), List.of(first));
            }
            List<Object> parameters = new ArrayList<>();
            List<Request> inOrder = new ArrayList<>();
            for (ChangeTable member : members) {
                Request request = requests.get(member);
                parameters.add(request == null ? 0 : 1);
                // Other types would make it another statement, and the server plans by the values that it sees first.
                parameters.addAll((request == null ? first : request).parameters());
                if (request != null) {
                    inOrder.add(request);
                }
            }
            String batch = batches.computeIfAbsent(
                    query,
                    it -> members.stream()
                            .map(member -> "IF ? = 1 " + member.sql(it))
                            .collect(joining("", "", selectFloors(members))));
            return send(db, what + " and " + (requests.size() - 1) + " more", batch, parameters, inOrder);
        }

        private static String selectFloors(List<ChangeTable> tables) {
            return CaptureBounds.selectFloors(
                    tables.stream().map(table -> table.capture.instance()).toList());
        }

        private static Function<CaptureInstance, @Nullable Lsn> send(
                Db db, String what, String sql, List<Object> parameters, List<Request> requests) {
            try (Results results = db.queryOften(what, sql, parameters.toArray())) {
                requests.forEach(request -> request.reader().accept(results));
                return CaptureBounds.floors(results);
            }
        }
    }
}
