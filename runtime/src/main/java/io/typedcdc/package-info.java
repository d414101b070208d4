/**
 * Reads SQL Server's Change Data Capture (CDC) as typed Java objects, and keeps other databases in step with it.
 *
 * <p>With CDC enabled, SQL Server's <em>capture job</em> copies each committed insert, update and delete of chosen
 * tables from the transaction log into <em>change tables</em>, where they stay for a few days. The database that is
 * read is the <em>source</em>, and one that is written is a <em>target</em>. Describe a source table with a record or
 * class, called an <em>entity</em>:
 *
 * <pre>{@code
 * @CdcEntity(table = "Customers")
 * record Customer(@CdcKey int id, @CdcColumn(sqlType = "varchar(50)") String name, String status) {}
 * }</pre>
 *
 * <p>The annotation processor generates the class {@code CustomerCdc}, whose constant {@code TABLE} stands for the
 * table in all other calls. This program enables CDC, copies the table to the target, and then follows its changes:
 *
 * <pre>{@code
 * CdcSetup.install(source, CustomerCdc.TABLE);
 *
 * CdcSync sync = CdcSync.builder("warehouse")
 *         .source(source)
 *         .target(target)
 *         .replicate(CustomerCdc.TABLE)
 *         .createMissingTables()
 *         .build();
 * sync.start();
 * }</pre>
 *
 * <h2>Where to start</h2>
 *
 * <ul>
 *   <li>{@link io.typedcdc.CdcSync} delivers changes to target tables and to your own code, and remembers how far it
 *       has got. Most programs need nothing else.
 *   <li>{@link io.typedcdc.CdcControl} does that bookkeeping for a batch job that writes its target with its own SQL.
 *   <li>{@link io.typedcdc.ChangeReader} reads the changes between two points, and remembers nothing.
 *   <li>{@link io.typedcdc.DriftCheck} finds out whether the entities still match the databases.
 * </ul>
 *
 * <h2>Failures and null</h2>
 *
 * <p>Failures are reported as the unchecked {@link io.typedcdc.CdcException}, whose message names the cause and the
 * remedy. No argument or result is null unless it is marked {@code @Nullable}.
 *
 * <h2>Threads</h2>
 *
 * <p>Threads can share syncs, groups, tables, replicas, readers, appliers, batch jobs and reports. A change is as safe to
 * share as the entity in it. A {@link io.typedcdc.CdcSync.Builder}, a stream of changes and a
 * {@link io.typedcdc.SourceTransaction} are each for one thread. A sync calls its handlers one at a time, though not
 * always on the same thread.
 *
 * <h2>Records that only the library constructs</h2>
 *
 * <p>{@link io.typedcdc.SyncStatus}, {@link io.typedcdc.SyncResult}, {@link io.typedcdc.CommitSummary},
 * {@link io.typedcdc.Difference}, {@link io.typedcdc.RejectedChange}, {@link io.typedcdc.StagedChanges},
 * {@link io.typedcdc.DriftReport}, {@link io.typedcdc.DriftFinding} and the records within them are reports. Their
 * constructors are public because Java demands that of a public record. A later version may add components, so read
 * them through their accessors, and use neither their constructors nor record patterns. You may construct all other
 * records, for example a {@link io.typedcdc.Change.Insert} to test a handler.
 */
@NullMarked
package io.typedcdc;

import org.jspecify.annotations.NullMarked;
