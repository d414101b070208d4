package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Change;
import io.typedcdc.internal.Waiting;
import io.typedcdc.internal.engine.Delivered;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.LoadedRows;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.RawChange;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The handlers of one table. */
final class HandlerDestination implements Destination {
    private final CapturedTable<?, ?> source;
    private final Identity identity;
    private final List<SinkConfig.Subscription<?, ?>> subscriptions;
    private final @Nullable TransactionDelivery transactions;
    private final Supplier<Connection> handlerConnection;

    /** Null without a target. */
    private @Nullable HandlerRowFilter filter;

    /** @param transactions null unless the transaction handler receives this table */
    HandlerDestination(
            CapturedTable<?, ?> source,
            List<SinkConfig.Subscription<?, ?>> subscriptions,
            @Nullable TransactionDelivery transactions,
            Supplier<Connection> handlerConnection) {
        this.source = source;
        this.identity = new Identity(source.identity(), source.spec().entity(), null);
        this.subscriptions = subscriptions;
        this.transactions = transactions;
        this.handlerConnection = handlerConnection;
    }

    /** @param hidden the columns whose values must not be stored with a change that is set aside */
    void filterWith(BadRowRecovery recovery, Set<Integer> hidden) {
        filter = recovery.add(new HandlerRowFilter(recovery, this, hidden));
    }

    @Override
    public Identity identity() {
        return identity;
    }

    @Override
    public CapturedTable<?, ?> source() {
        return source;
    }

    @Override
    public boolean takesWholeTransactions() {
        return transactions != null;
    }

    @Override
    public int rejected() {
        return filter == null ? 0 : filter.open();
    }

    @Override
    public void load(LoadedRows chunk) {
        List<RawChange<?, ?>> rows = new ArrayList<>(chunk.rows().size());
        for (RawChange<?, ?> row : chunk.rows()) {
            if (passes(row, false)) {
                rows.add(row);
            }
        }
        TransactionDelivery whole = transactions;
        if (whole != null && !rows.isEmpty()) {
            Consumer<List<RawChange<?, ?>>> handler = some -> whole.deliver(
                    chunk.began(),
                    some.stream().map(row -> new Delivered(row, false)).iterator());
            if (filter == null) {
                handler.accept(rows);
            } else {
                filter.deliver(rows, handler);
            }
        }
    }

    @Override
    public void accept(RawChange<?, ?> change, boolean reprocessing) {
        if (passes(change, reprocessing) && transactions != null) {
            transactions.add(this, new Delivered(change, reprocessing));
        }
    }

    /** Calls the change handlers, unless the change is set aside. */
    private boolean passes(RawChange<?, ?> change, boolean reprocessing) {
        if (filter != null) {
            return filter.pass(change, reprocessing, () -> callChangeHandlers(change, reprocessing));
        }
        callChangeHandlers(change, reprocessing);
        return true;
    }

    private void callChangeHandlers(RawChange<?, ?> change, boolean reprocessing) {
        if (subscriptions.isEmpty()) {
            return;
        }
        Change<?, ?> typed = change.typed(reprocessing);
        for (SinkConfig.Subscription<?, ?> subscription : subscriptions) {
            Connection connection = handlerConnection.get();
            try {
                subscription.handle(typed, connection);
            } catch (Exception e) {
                throw failed("A handler failed on " + change.describe(), e);
            }
        }
    }

    static CdcException failed(String what, Exception cause) {
        if (cause instanceof InterruptedException interrupted) {
            return Waiting.interrupted(interrupted);
        }
        // The cause's message may quote the row, so only its type is repeated.
        return new CdcException(
                Code.HANDLER_FAILED,
                what + " with " + cause.getClass().getName()
                        + ". Nothing was skipped: the next run starts before this change.",
                cause);
    }
}
