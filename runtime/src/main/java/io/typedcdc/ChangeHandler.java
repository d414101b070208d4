package io.typedcdc;

import java.sql.Connection;

/**
 * Your own code, which a {@link CdcSync} calls with each change of one entity. Register it with
 * {@link CdcSync.Builder#onChange}.
 *
 * <pre>{@code
 * ChangeHandler<Customer, CustomerCdc.Key> audit = (change, connection) -> {
 *     try (PreparedStatement insert = connection.prepareStatement("INSERT INTO audit (entry) VALUES (?)")) {
 *         insert.setString(1, change.toJson());
 *         insert.executeUpdate();
 *     }
 * };
 * }</pre>
 *
 * <p>Changes come in the source's order, which outside a load also holds across tables. A sync makes one call at a
 * time, so a handler needs no locks unless it is shared with other code.
 */
@FunctionalInterface
public interface ChangeHandler<E, K> {
    /**
     * Handles a change. What it writes through {@code target} commits with the checkpoint, and so happens exactly once.
     * Any other effect happens at least once, because the change comes again after a failure. Replicas are written in
     * batches, so they may not show this change yet.
     *
     * @param target the connection of the sync's transaction, which the handler cannot commit, roll back or close
     * @throws Exception to refuse the change. The sync retries a transient database error. Anything else stops it,
     *     unless it {@linkplain CdcSync.Builder#setAsideRejected() sets such changes aside}
     */
    void handle(Change<E, K> change, Connection target) throws Exception;
}
