package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.Set;

/** Finds out whether the target's user may write a table. */
public final class TargetRights {
    private TargetRights() {}

    /** Lets a missing right show at the start. */
    public static void require(Target target, List<TableLayout> tables) {
        Set<TableName> writable = target.dialect().writable(target.db(), tables);
        tables.stream().filter(table -> !writable.contains(table.name())).forEach(table -> tryOut(target, table));
    }

    /** Runs each kind of statement on no rows. Rights on single columns may be enough. */
    private static void tryOut(Target target, TableLayout table) {
        Dialect dialect = target.dialect();
        Db db = target.db();
        String name = dialect.quote(table.name());
        String what = "write to " + table.name();
        try {
            db.inTransaction(() -> {
                db.update(what, "DELETE FROM " + name + " WHERE 1 = 0");
                dialect.inserting(
                        db,
                        table,
                        () -> db.update(
                                what,
                                dialect.insertInto(table) + " SELECT " + dialect.names("", table.columns()) + " FROM "
                                        + name + " WHERE 1 = 0"));
                table.updatableColumns().stream()
                        .findFirst()
                        .map(column -> dialect.quote(column.name()))
                        .ifPresent(column ->
                                db.update(what, "UPDATE " + name + " SET " + column + " = " + column + " WHERE 1 = 0"));
                // Statement triggers fire even for no rows.
                db.run(what, db.connection()::rollback);
                return true;
            });
        } catch (DatabaseException e) {
            throw e.code() != Code.ACCESS_DENIED
                    ? e
                    : new CdcException(e.code(), e.getMessage() + " Run: " + target.grantWrite(table.name()), e);
        }
    }
}
