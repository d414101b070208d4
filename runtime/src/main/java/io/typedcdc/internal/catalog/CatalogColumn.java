package io.typedcdc.internal.catalog;

import io.typedcdc.internal.model.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as a database describes it. For a database other than SQL Server, {@code type} is the SQL Server type that
 * holds the same values.
 *
 * @param id SQL Server's column id, which a column that is dropped and added again does not keep
 */
public record CatalogColumn(
        String name,
        int id,
        SqlType type,
        boolean nullable,
        Origin origin,
        @Nullable Collation collation,
        boolean masked,
        ColumnTraits traits) {
    public CatalogColumn(
            String name,
            int id,
            SqlType type,
            boolean nullable,
            Origin origin,
            @Nullable Collation collation,
            boolean masked) {
        this(name, id, type, nullable, origin, collation, masked, ColumnTraits.NONE);
    }

    public CatalogColumn(
            String name, int id, SqlType type, boolean nullable, Origin origin, @Nullable Collation collation) {
        this(name, id, type, nullable, origin, collation, false);
    }

    /** Who supplies the column's values. */
    public enum Origin {
        WRITTEN,
        /** Takes a value only with a new row. */
        IDENTITY,
        COMPUTED,
        /** Only the server writes it, as in a temporal table. Unlike a computed column, it is captured. */
        PERIOD
    }

    /** A column that is declared rather than found. */
    public static CatalogColumn plain(String name, SqlType type, boolean nullable) {
        return new CatalogColumn(name, 0, type, nullable, Origin.WRITTEN, null);
    }

    public CatalogColumn notNull() {
        return new CatalogColumn(name, id, type, false, origin, collation, masked, traits);
    }

    /** The same values in a copy of the column. */
    public CatalogColumn copyAs(String copyName, boolean copyNullable) {
        return new CatalogColumn(copyName, 0, type.stored(), copyNullable, Origin.WRITTEN, collation, false, traits);
    }

    public static List<String> names(List<CatalogColumn> columns) {
        return columns.stream().map(CatalogColumn::name).toList();
    }
}
