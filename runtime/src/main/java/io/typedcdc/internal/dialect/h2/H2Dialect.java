package io.typedcdc.internal.dialect.h2;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.dialect.StandardDialect;
import io.typedcdc.internal.dialect.TableLayout;
import io.typedcdc.internal.jdbc.DatabaseException;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

public final class H2Dialect extends StandardDialect {
    private static final int LONGEST_NAME = 256;
    private static final Pattern OBJECT_ID = Pattern.compile("\\[typed-cdc (\\d{1,18})]");
    private static final String LOOSE_COLLATION = """
            SELECT 1 FROM information_schema.columns
            WHERE table_schema = ? AND table_name = ? AND column_name = ?
              AND (data_type = 'VARCHAR_IGNORECASE' OR collation_name <> 'OFF')
            """;

    @Override
    public String product() {
        return H2Server.PRODUCT;
    }

    @Override
    public Map<TableName, CatalogTable> describeAll(Db db, List<TableName> tables) {
        Map<TableName, CatalogTable> found = new HashMap<>();
        for (TableName name : tables) {
            db.call("describe " + name, () -> new H2Catalog(db).describe(name))
                    .ifPresent(table -> found.put(name, table));
        }
        return found;
    }

    @Override
    public boolean holdsName(String name) {
        return name.length() <= LONGEST_NAME;
    }

    @Override
    protected String vendorTypeFor(SqlType source) {
        String size = source.size() > 0 ? "(" + source.size() + ")" : "";
        return switch (source.family()) {
            case BINARY -> "varbinary" + size;
            case TIME -> "time(" + source.scale() + ")";
            case DATETIME -> "timestamp(" + source.scale() + ")";
            case DATETIMEOFFSET -> "timestamp(" + source.scale() + ") with time zone";
            default -> "varchar" + size;
        };
    }

    /** H2 takes times and GUIDs as they are, with no calendar in between, which saves printing and parsing them. */
    @Override
    public void bind(PreparedStatement statement, int index, CatalogColumn column, @Nullable Object value)
            throws SQLException {
        if (value instanceof Temporal || value instanceof UUID) {
            statement.setObject(index, value);
        } else {
            super.bind(statement, index, column, value);
        }
    }

    @Override
    public boolean stampsDefinitions() {
        return false;
    }

    @Override
    public Map<TableName, Stamp> stamps(Db db, List<TableName> tables) {
        Map<TableName, Stamp> ids = new HashMap<>();
        for (TableName table : tables) {
            Matcher id = OBJECT_ID.matcher(commentOn(db, table));
            if (id.find()) {
                ids.put(table, new Stamp(Long.parseLong(id.group(1)), ""));
            }
        }
        return ids;
    }

    /** H2's own numbers are used again after a drop, and change with an ALTER. A table's comment stays with it. */
    @Override
    public void assignObjectIds(Db db, List<TableName> tables) {
        for (TableName table : tables) {
            String comment = commentOn(db, table);
            if (!OBJECT_ID.matcher(comment).find()) {
                String id = "[typed-cdc " + ThreadLocalRandom.current().nextLong(1, 1L << 50) + "]";
                try {
                    db.execute(
                            "mark " + table,
                            "COMMENT ON TABLE " + quote(table) + " IS " + literal((comment + " " + id).strip()));
                } catch (DatabaseException e) {
                    throw e.code() != Code.ACCESS_DENIED
                            ? e
                            : new CdcException(
                                    e.code(),
                                    e.getMessage() + " Run: " + grantCreate(table.schema(), quote(user(db))),
                                    e);
                }
            }
        }
    }

    private static String commentOn(Db db, TableName table) {
        return String.join(
                "",
                db.list(
                        "read the comment on " + table,
                        "SELECT COALESCE(remarks, '') FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                        row -> row.getString(1),
                        table.schema(),
                        table.name()));
    }

    /** H2 runs a subquery for each row that a statement looks at. The range, which costs two seeks, spares it most rows. */
    @Override
    public String hasRowIn(TableLayout table, TableName work, String condition) {
        String first = quote(table.keyColumns().get(0).name());
        String ofWork = "(" + first + ") FROM " + quote(work) + ")";
        return "t." + first + " BETWEEN (SELECT MIN" + ofWork + " AND (SELECT MAX" + ofWork + " AND "
                + super.hasRowIn(table, work, condition);
    }

    @Override
    public String transactionId(Db db) {
        return db.list("check the transaction", "SELECT TRANSACTION_ID()", row -> String.valueOf(row.getString(1)))
                .get(0);
    }

    @Override
    public String grantCreate(String schema, String quotedUser) {
        return "GRANT ALTER ANY SCHEMA TO " + quotedUser + ";";
    }

    @Override
    public Optional<String> mergesKeys(Db db, TableName table, CatalogColumn column, CatalogColumn source) {
        return db
                .list(
                        "read the collations of " + table,
                        LOOSE_COLLATION,
                        row -> true,
                        table.schema(),
                        table.name(),
                        column.name())
                .stream()
                .findFirst()
                .map(loose ->
                        "it does not compare text exactly. Make it a plain VARCHAR in a database without a collation");
    }
}
