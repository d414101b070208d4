package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.catalog.CatalogTable;
import io.typedcdc.internal.model.TableName;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The columns that one option names. */
record ColumnPatterns(String option, List<NamePattern> patterns) {
    static ColumnPatterns of(String option, List<String> texts) {
        return new ColumnPatterns(
                option, texts.stream().map(NamePattern::ofColumns).toList());
    }

    boolean match(TableName table, String column) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(table, column));
    }

    /** Refuses a pattern that matches nothing, since a misspelt name would leave a column unhidden. */
    void requireAllIn(Collection<CatalogTable> tables) {
        for (NamePattern pattern : patterns) {
            if (tables.stream()
                    .noneMatch(table -> Stream.concat(
                                    table.columns().stream().map(CatalogColumn::name),
                                    table.unreadable().keySet().stream())
                            .anyMatch(column -> pattern.matches(table.name(), column)))) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        option + " '" + pattern.text() + "' matches no column of the selected tables."
                                + " Write schema.table.column as the source spells it, and repeat the option for each column.");
            }
        }
    }

    void requireNoneIn(TableName table, List<String> key) {
        for (String column : key) {
            if (match(table, column)) {
                throw new CdcException(
                        Code.INVALID_ARGUMENT,
                        option + " matches " + table + "." + column
                                + ", which is in the key and cannot be hidden: rows are found by it."
                                + " Name the other columns with their tables, or leave the table out with --exclude.");
            }
        }
    }
}
