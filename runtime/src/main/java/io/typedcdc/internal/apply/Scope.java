package io.typedcdc.internal.apply;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;

/** A column that leads a shared table's key, and the raw value that it has in one replica's rows. */
public record Scope(String name, SqlType type, Object value) {
    public static final int LONGEST = 64;

    public String text() {
        return ValueText.format(value);
    }

    CatalogColumn column() {
        return CatalogColumn.plain(name, type, false);
    }
}
