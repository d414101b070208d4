package io.typedcdc.connect;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.CapturedTable;
import org.jspecify.annotations.Nullable;

/** What the consumers of a table's topic rely on, and the engine does not know of. */
final class TopicChecks {
    private TopicChecks() {}

    /** Deletes under a new key would leave the rows that were sent under the old one. */
    static void requireSameKey(CapturedTable<?, ?> table, @Nullable String known) {
        if (known != null && !known.isEmpty() && !known.equals(keyOf(table))) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The records of " + table.identity().name() + " have had the key " + known
                            + ", which it no longer has. Bring that key back. Or empty its topic and whatever was filled from it,"
                            + " and add \"reload\": \"schema.table\" to the offset of this database.");
        }
    }

    /** Patterns go by the table's name, so a rename could publish what they kept back. */
    static void requireNothingRevealed(CapturedTable<?, ?> table, TableName known, Settings settings) {
        TableName name = table.identity().name();
        for (CatalogColumn column : table.source().columns()) {
            if (settings.includes(name, column.name()) && !settings.includes(known, column.name())) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        known + " has been renamed to " + name + ", whose column " + column.name()
                                + " the patterns no longer leave out. Change them so that they treat both names alike.");
            }
        }
    }

    static String keyOf(CapturedTable<?, ?> table) {
        return Offset.keyText(
                table.source().keyColumns().stream().map(CatalogColumn::name).toList());
    }
}
