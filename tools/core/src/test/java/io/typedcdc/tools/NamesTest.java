package io.typedcdc.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
    @ParameterizedTest
    @CsvSource({
        "orders, dbo, Orders, true",
        "orders, sales, Orders, false",
        "Sales.Order?, sales, Orders, true",
        "Sales.Order?, sales, Order, false",
        "*.a+b*, x, a+b.c, true",
        "*.a+b*, x, aab, false",
        "[a.b].[c]]*], a.b, c]*, true",
        "[*], dbo, Orders, false",
        "Order Lines, dbo, order lines, true"
    })
    void aPatternMatches(String pattern, String schema, String table, boolean matches) {
        assertThat(NamePattern.ofTables(pattern).matches(new TableName(schema, table)))
                .isEqualTo(matches);
        assertThat(NamePattern.ofTables(NamePattern.naming(schema, table)).parts())
                .containsExactly(new NamePattern.Part(schema, false), new NamePattern.Part(table, false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a.", ".a", "a..b", "a.b.c", "[a", "[a]b", "a[b]"})
    void aMalformedPatternIsRefused(String pattern) {
        assertThatThrownBy(() -> NamePattern.ofTables(pattern)).hasMessageContaining("is not a name");
    }

    @ParameterizedTest
    @CsvSource({
        "PasswordHash, varbinary(64), true",
        "APIKey, varchar(40), true",
        "SSN, int, true",
        "CardNumber, nvarchar(25), true",
        "NationalIDNumber, nvarchar(15), true",
        "PasswordChangedAt, datetime2, false",
        "CreditCardID, int, false",
        "ShippingNote, varchar(40), false",
        "Secretary, varchar(40), false"
    })
    void aColumnLooksLikeASecret(String column, String type, boolean expected) {
        assertThat(Secrets.looksLikeOne(column, SqlType.parse(type))).isEqualTo(expected);
    }
}
