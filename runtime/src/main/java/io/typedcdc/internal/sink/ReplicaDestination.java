package io.typedcdc.internal.sink;

import io.typedcdc.internal.apply.Edit;
import io.typedcdc.internal.apply.KeyWatch;
import io.typedcdc.internal.apply.ReplicaSet;
import io.typedcdc.internal.apply.ReplicaSpec;
import io.typedcdc.internal.apply.ReplicaWriter;
import io.typedcdc.internal.apply.Scope;
import io.typedcdc.internal.apply.Write;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.LoadedRows;
import io.typedcdc.internal.engine.TableCopy;
import io.typedcdc.internal.source.Capture;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.RawChange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A target table that follows a source table. */
final class ReplicaDestination implements TableCopy {
    private final ReplicaTables.Opened replica;
    private final ReplicaWriter writer;
    private final Identity.Table table;
    private final Identity identity;

    private final DatabaseDestinations.WithoutTransaction outside;
    private final TableWatch watch;
    private final BooleanSupplier isEmpty;
    private final Consumer<Write> writes;
    private final ReplicaRowFilter filter;
    private boolean written;

    ReplicaDestination(
            ReplicaTables.Opened replica,
            TableWatch watch,
            ReplicaSet all,
            BadRowRecovery badRows,
            DatabaseDestinations.WithoutTransaction outside,
            BooleanSupplier isEmpty) {
        this.replica = replica;
        this.writer = replica.writer();
        this.watch = watch;
        this.isEmpty = isEmpty;
        this.table = watch.identify(writer.table().name(), ReplicaContent.of(replica))
                .definedAs(ReplicaDefinition.of(replica.spec()));
        this.identity = new Identity(
                replica.source().identity(), replica.source().spec().entity(), table);

        this.outside = outside;
        this.writes = write -> all.add(written(), write);
        this.filter = badRows.add(new ReplicaRowFilter(badRows, this, replica, writes));
    }

    @Override
    public Identity identity() {
        return identity;
    }

    Identity.Table table() {
        return table;
    }

    @Override
    public CapturedTable<?, ?> source() {
        return replica.source();
    }

    @Override
    public boolean needsDetails() {
        return replica.spec().isLog();
    }

    @Override
    public boolean needsTimes() {
        return replica.spec().needsTimes() || writer.keys() != null;
    }

    @Override
    public boolean needsEveryChange() {
        return replica.spec().mode() != ReplicaSpec.Mode.MIRROR;
    }

    @Override
    public boolean isAppendedTo() {
        return replica.spec().isLog();
    }

    @Override
    public boolean isAnotherThan(Identity.Table known) {
        if (known.equals(table)) {
            return false;
        }
        ReplicaDefinition was = new ReplicaDefinition(known);
        return table.isAnotherThan(known)
                || !was.scope().equals(replica.spec().scope().map(Scope::text).orElse(""))
                // Another mode would remove or overwrite the past that this one has kept.
                || (was.mode() != ReplicaSpec.Mode.MIRROR
                        && was.mode() != replica.spec().mode());
    }

    @Override
    public void load(LoadedRows chunk) {
        List<RawChange<?, ?>> rows = chunk.rows();
        List<Write> loaded = new ArrayList<>(rows.size());
        for (int i = 0; i < rows.size(); i++) {
            filter.pass(rows.get(i), Edit.loaded(rows.get(i), chunk.readAt(), chunk.before() + i), loaded::add);
        }
        if (chunk.before() == 0) {
            writer.beginLoad(loaded.isEmpty() ? Edit.noRow(chunk.began().lsn(), chunk.readAt()) : null);
        }
        written().load(loaded, chunk.followed());
    }

    @Override
    public void accept(RawChange<?, ?> change, boolean reprocessing) {
        written = true;
        KeyWatch keys = writer.keys();
        RawChange<?, ?> keyed = keys == null ? change : keys.see(change, reprocessing);
        if (keyed == null) {
            return;
        }
        Capture capture = keyed.capture();
        if (capture == null || capture.isComplete()) {
            filter.pass(keyed, filter.editOf(keyed), writes);
        } else {
            writer.addPartlyCaptured(capture::has, () -> filter.pass(keyed, filter.editOf(keyed), writes));
        }
    }

    @Override
    public int rejected() {
        return filter.open();
    }

    ReplicaTables.Opened opened() {
        return replica;
    }

    /** Its writer, for a caller that is about to use it. */
    ReplicaWriter written() {
        written = true;
        return writer;
    }

    /** Whether it has been written since this was last asked. */
    boolean takeWritten() {
        boolean was = written;
        written = false;
        return was;
    }

    @Override
    public boolean isEmpty() {
        return replica.spec().scope().isEmpty() ? isEmpty.getAsBoolean() : !outside.ask(writer.table()::hasRowsInScope);
    }

    @Override
    public boolean agreesWith(String content) {
        return content.equals(table.content())
                || (replica.spec().revision() == 0
                        && !replica.spec().hidesValues()
                        && content.equals(FormatOne.content(
                                source().source().columns(),
                                writer.table().layout().columns())));
    }

    @Override
    public boolean isConstrained() {
        return writer.table().isConstrained();
    }

    @Override
    public boolean isCascadedTo() {
        return writer.table().catalog().foreignKeys().stream()
                .anyMatch(key -> key.cascades()
                        && key.child().equals(table.name())
                        && !key.parent().equals(table.name()));
    }

    @Override
    public String workTable() {
        return writer.work().name().name();
    }

    @Override
    public void holdBack(boolean held) {
        writer.defer(held);
    }

    @Override
    public boolean hasHeldRows() {
        return !outside.ask(writer.work()::isEmpty);
    }

    @Override
    public void createWorkTable() {
        outside.ask(() -> {
            writer.work().create();
            return true;
        });
        watch.watchWorkTable(writer.work().name());
    }

    @Override
    public void discardRowsOf(String formerWorkTable) {
        writer.work().clearFormer(formerWorkTable);
    }

    @Override
    public void discardHeldRows() {
        if (writer.work().exists()) {
            writer.work().clear();
        }
    }
}
