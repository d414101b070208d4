package io.typedcdc.spring;

import io.typedcdc.CdcTable;
import io.typedcdc.Change;

/**
 * A bean that receives one table's changes. It is called inside a Spring transaction on the sync's target, so its work
 * through {@code JdbcTemplate}, JPA and {@code @Transactional} beans commits with the checkpoint, exactly once. Any other
 * effect happens at least once.
 *
 * <pre>{@code
 * @Component
 * class OrderAudit implements CdcHandler<Order, OrderCdc.Key> {
 *     public CdcTable<Order, OrderCdc.Key> table() {
 *         return OrderCdc.TABLE;
 *     }
 *
 *     public void handle(Change<Order, OrderCdc.Key> change) {
 *         jdbc.update("INSERT INTO order_audit (id) VALUES (?)", change.key().id());
 *     }
 * }
 * }</pre>
 *
 * <p>A sync calls its handlers one at a time, though not always on the same thread. The syncs of a
 * {@link CdcSourcesDefinition} run side by side, so a handler of theirs must be thread-safe.
 *
 * @param <E> the entity
 * @param <K> its key
 */
public interface CdcHandler<E, K> {
    /** The {@code TABLE} of the entity's generated class. */
    CdcTable<E, K> table();

    /**
     * Takes a loaded row or a change, in the order of the source's commits.
     *
     * @throws Exception to roll the transaction back; the change then comes again
     */
    void handle(Change<E, K> change) throws Exception;

    /** The sync that it belongs to. */
    default String sync() {
        return CdcSyncDefinition.DEFAULT_NAME;
    }
}
