package io.typedcdc.internal.sink;

import io.typedcdc.internal.Names;
import io.typedcdc.internal.apply.Target;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A sync's rows in the table of reload requests. Each has an id of its own, so adding one waits for nobody. */
final class RequestRows {
    static final String TABLE = "typed_cdc_reloads";

    private final OwnTable table;
    private final String sync;

    RequestRows(Target target, String sync) {
        this.sync = sync;
        this.table = new OwnTable(
                target,
                new TableName(target.defaultSchema(), TABLE),
                2,
                "sync nvarchar(" + Names.LONGEST + ")",
                "id nvarchar(36)",
                "subject nvarchar(max)");
    }

    OwnTable table() {
        return table;
    }

    void createIfMissing() {
        table.createIfMissing(CheckpointRow.TABLE);
    }

    List<ReloadRequest> read() {
        return table.select(Map.of("sync", sync), row -> new ReloadRequest(row.getString(2), row.getString(3)));
    }

    /** It may be repeated after a failure that left unknown whether they were stored. */
    void add(List<ReloadRequest> requests) {
        remove(requests.stream());
        table.insert(requests.stream()
                .map(request -> List.<Object>of(sync, request.id(), request.subject()))
                .toList());
    }

    void remove(Stream<ReloadRequest> requests) {
        table.delete(
                requests.map(request -> List.<Object>of(sync, request.id())).toList());
    }
}
