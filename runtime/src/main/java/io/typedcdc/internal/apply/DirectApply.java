package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.catalog.Collation;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.SqlType;
import java.sql.Connection;
import java.util.Locale;
import java.util.stream.Stream;

/** Applies one table's changes on a caller's connection. */
public final class DirectApply {
    private DirectApply() {}

    /** Applies edits; {@code net} if they lack the old spelling of their keys. */
    public static long run(Connection connection, ReplicaSpec<?, ?> replica, Stream<Edit> edits, boolean net) {
        try (Db db = Db.borrow(connection)) {
            Dialect.of(db).prepareBorrowed(db);
            return run(db, replica, edits, net);
        }
    }

    private static long run(Db db, ReplicaSpec<?, ?> replica, Stream<Edit> edits, boolean net) {
        TargetTable table = TargetTable.open(new Target(db), RowShape.declared(replica), false);
        refuseCascades(table);
        if (net) {
            refuseExactTextKeys(table);
        }
        boolean ownTransaction = db.call("read the auto-commit mode", db.connection()::getAutoCommit);
        return ownTransaction
                ? db.inTransaction(() -> {
                    TargetTable.checkImmediately(table.target(), Stream.of(table));
                    return apply(table, edits);
                })
                : apply(table, edits);
    }

    private static long apply(TargetTable table, Stream<Edit> edits) {
        return NetBuffer.netInBatches(table, edits, table::writeWithoutGuessing);
    }

    /** The source takes 'a' to 'A' for an update, and such a target would keep both rows. */
    private static void refuseExactTextKeys(TargetTable table) {
        for (CatalogColumn column : table.layout().keyColumns()) {
            Collation collation = column.collation();
            boolean ignoresCase = collation != null
                    && collation.name().toUpperCase(Locale.ROOT).contains("_CI");
            if (column.type().family() == SqlType.Family.TEXT && !ignoresCase) {
                throw new CdcException(
                        Code.TARGET_UNSUITABLE,
                        "Key column " + column.name() + " of " + table.name()
                                + " compares text exactly, and net changes lack the old spelling of a key that changed only in case. Read all changes, and call apply().");
            }
        }
    }

    /** Any other constraint can only refuse a write. This one would lose rows without a word. */
    private static void refuseCascades(TargetTable table) {
        for (CatalogTable.ForeignKey key : table.catalog().foreignKeys()) {
            if (key.cascades() && key.parent().equals(table.name())) {
                throw new CdcException(
                        Code.TARGET_UNSUITABLE,
                        "Deletes from " + table.name() + " cascade to " + key.child() + " through " + key.name()
                                + ", and the source reports some updates as deletes. Replicate both tables with CdcSync.");
            }
        }
    }
}
