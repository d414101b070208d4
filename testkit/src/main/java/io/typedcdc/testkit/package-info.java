/**
 * An in-process stand-in for SQL Server with Change Data Capture, so that tests of entities, handlers and syncs need no
 * server.
 *
 * <pre>{@code
 * try (EmbeddedSqlServer db = EmbeddedSqlServer.start()) {
 *     db.createTables(CustomerCdc.TABLE);
 *     db.execute("INSERT Customers VALUES (1, 'Harbour Books', 'A')");
 *
 *     List<Customer> seen = new ArrayList<>();
 *     try (CdcSync sync = CdcSync.builder("test")
 *             .source(db.dataSource())
 *             .checkpointIn(CheckpointStorage.inMemory())
 *             .forEachChange(CustomerCdc.TABLE, change -> change.newRow().ifPresent(seen::add))
 *             .build()) {
 *         sync.runOnce();
 *     }
 *     assertEquals(List.of(new Customer(1, "Harbour Books", "A")), seen);
 * }
 * }</pre>
 */
@NullMarked
package io.typedcdc.testkit;

import org.jspecify.annotations.NullMarked;
