package io.typedcdc.contract.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.dialect.Dialect;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.model.TableName;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** InnoDB limits the sizes of keys and rows more tightly than SQL Server does. */
class MariaDbCreatedTablesTest {
    @ParameterizedTest
    @CsvSource({
        "nvarchar(450), nvarchar(700), 60",
        "varchar(900), nvarchar(50), 250",
        "nvarchar(max), nvarchar(4000), 30",
        "int, varbinary(200), 100",
        "int, nvarchar(255), 200"
    })
    void aWideTableCanBeCreated(String keyType, String type, int count) {
        List<CatalogColumn> columns = IntStream.rangeClosed(0, count)
                .mapToObj(i -> CatalogColumn.plain("c" + i, SqlType.parse(i == 0 ? keyType : type), i > 0))
                .toList();
        try (TargetDatabase target = new TargetDatabase(TargetKind.MARIADB)) {
            TableName name =
                    new TableName(target.column("SELECT DATABASE()").get(0).toString(), "wide`");
            Dialect dialect = Dialect.named("MariaDB");
            target.execute(dialect.createTable(name, columns, columns.subList(0, 1)));
            String value = "REPEAT('x', " + SqlType.parse(type).size() + ")";
            target.execute("INSERT INTO " + dialect.quote(name) + " VALUES ('1'" + (", " + value).repeat(count) + ")");
            assertThat(target.column("SELECT c" + count + " = " + value + " FROM " + dialect.quote(name)))
                    .containsExactly(1L);
        }
    }
}
