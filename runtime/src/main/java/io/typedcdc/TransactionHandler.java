package io.typedcdc;

import java.sql.Connection;

/**
 * Your own code, which a {@link CdcSync} calls with whole source transactions, in the order of their commits. Each
 * chunk of a load comes as a transaction too. Register it with {@link CdcSync.Builder#onTransaction}.
 *
 * <pre>{@code
 * TransactionHandler handler = (transaction, connection) -> {
 *     for (Change<?, ?> change : transaction.changes()) {
 *         change.as(OrderCdc.TABLE).flatMap(Change::newRow).ifPresent(order -> System.out.println(order.total()));
 *     }
 * };
 * }</pre>
 */
@FunctionalInterface
public interface TransactionHandler {
    /**
     * Handles a transaction. What {@link ChangeHandler#handle} says about the connection and about failures holds here
     * too.
     */
    void handle(SourceTransaction transaction, Connection target) throws Exception;
}
