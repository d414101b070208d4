package io.typedcdc.processor.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A modular project with Lombok, JPA and AutoValue, built by real tools. Each must produce the same bytes. */
class OutsideBuildsIT {
    private static final String MODULE_SCRIPT = "module/R__cdc_all-entities.sql";
    private static final String[] MAIN_OUTPUT = {
        "dbo.Price [productId, market]",
        "dbo.product [updated, created, product_id, name, is_active]",
        "dbo.Voucher [id, discount]"
    };

    private static Map<String, String> expected;

    private Shop shop;

    @BeforeAll
    static void buildWithJavac(@TempDir Path folder) throws IOException {
        Shop reference = new Shop(folder);
        reference.javac(Shop.THIS_JDK, "typed-cdc-processor", "lombok").succeeded();
        expected = reference.generated();
        assertThat(expected)
                .containsKeys(
                        "CustomerCdc.java", "InvoiceCdc.java", "PriceCdc.java", "ProductCdc.java", "StockCdc.java");
        assertThat(expected.get(MODULE_SCRIPT))
                .contains("dbo_Customers", "dbo_Invoices", "dbo_Price", "dbo_product", "dbo_Stock");
        assertThat(expected.get("SupplierCdc.java")).contains("entity.id(row.", "entity.setRating(row.");
        assertThat(expected.get("CustomerCdc.java"))
                .contains("row.require(Columns.SIZE)", "row.get(Columns.NOTE)", "row.get(Columns.ADDRESS_CITY)");
    }

    @BeforeEach
    void copyProject(@TempDir Path folder) throws IOException {
        shop = new Shop(folder);
    }

    @Test
    void javacWithLombokFirst() throws IOException {
        shop.javac(Shop.THIS_JDK, "lombok", "typed-cdc-processor").succeeded();

        assertThat(shop.generated()).isEqualTo(expected);
        assertThat(shop.runModule(Shop.THIS_JDK, "out").succeeded()).contains(MAIN_OUTPUT);
    }

    /** No other entity's generated source then brings about a second round. */
    @ParameterizedTest
    @ValueSource(strings = {"lombok typed-cdc-processor", "typed-cdc-processor lombok", "ecj"})
    void onlyLombokEntities(String tools) throws IOException {
        for (String type : List.of("Customer", "Stock", "Sku")) {
            Files.delete(shop.source(type));
        }

        (tools.equals("ecj") ? shop.ecj() : shop.javac(Shop.THIS_JDK, tools.split(" "))).succeeded();

        assertThat(expected).containsEntry("PriceCdc.java", shop.generated().get("PriceCdc.java"));
        assertThat(shop.generated().get(MODULE_SCRIPT)).contains("dbo_Invoices", "dbo_Price", "dbo_product");
    }

    @Test
    void lombokMissingFromTheProcessorPathIsNamed() throws IOException {
        assertThat(shop.javac(Shop.THIS_JDK, "typed-cdc-processor").output())
                .contains("[CdcNoSetter] Product.productId", "put Lombok on the processor path");
    }

    @Test
    void newerJdk() throws IOException {
        String home = System.getProperty("newerJdk", "");
        assumeTrue(!home.isEmpty(), "Pass -DnewerJdk=<home of a JDK 25>");

        shop.javac(Path.of(home), "typed-cdc-processor", "lombok").succeeded();

        assertThat(shop.generated()).isEqualTo(expected);
        assertThat(shop.runModule(Path.of(home), "out").succeeded()).contains(MAIN_OUTPUT);
    }

    @Test
    void ecj() throws IOException {
        shop.ecj().succeeded();

        assertThat(shop.generated()).isEqualTo(expected);
    }

    @Test
    void ecjReportsAMistakeOnItsMember() throws IOException {
        shop.edit("Customer", "varchar(50)", "varchr(50)");

        assertThat(shop.ecj().output()).contains("Customer.java (at line", "String size", "Did you mean 'varchar'?");
    }

    @Test
    void maven() throws IOException {
        shop.maven().succeeded();

        assertThat(shop.generated()).isEqualTo(expected);
        assertThat(shop.runModule(Shop.THIS_JDK, "target/classes").succeeded()).contains(MAIN_OUTPUT);
    }

    @Test
    void gradleRegeneratesOnlyWhatChanged() throws IOException {
        shop.gradle().succeeded();
        assertThat(shop.generated()).isEqualTo(expected);
        Path untouched = shop.root.resolve(
                "build/generated/sources/annotationProcessor/java/main/com/example/shop/CustomerCdc.java");
        var written = Files.getLastModifiedTime(untouched);

        shop.edit("Invoice", "private Long number;", "private Long number; private int copies;");
        // Its autoApply converter is not compiled again.
        shop.edit("Voucher", "private Long id;", "private Long id; private int uses;");
        Files.delete(shop.source("Stock"));
        assertThat(shop.gradle().succeeded()).contains("Incremental compilation of");

        assertThat(Files.getLastModifiedTime(untouched)).isEqualTo(written);
        assertThat(shop.generated().keySet()).noneMatch(name -> name.contains("Stock"));
        assertThat(shop.generated().get(MODULE_SCRIPT))
                .contains("[copies]", "[uses]", "[discount]", "[Größe] varchar(50)", "dbo_product")
                .doesNotContain("dbo_Stock");

        shop.edit("Invoice", "\"Invoices\"", "\"Customers\"");
        assertThat(shop.gradle().output()).contains("[CdcDuplicateWrapper]", "BUILD FAILED");
    }

    /** A type that is not recompiled is read from its class file, where older compilers hide {@code @Nullable}. */
    @Test
    void gradleNeverLosesANullable() throws IOException {
        String[] nullable = {"row.get(Columns.NOTE)", "row.get(Columns.ADDRESS_CITY)"};
        shop.gradle().succeeded();

        shop.edit("Customer", "int id,", "int id, int age,");
        assertThat(shop.gradle().succeeded()).contains("Incremental compilation of");
        assertThat(shop.generated().get("CustomerCdc.java"))
                .contains("Columns.AGE")
                .contains(nullable);

        // Only the generated class and the embedded one depend on the converter; the entity does not.
        shop.edit("Trimmed", "trim()", "strip()");
        assertThat(shop.gradle().succeeded()).contains("Incremental compilation of");
        assertThat(shop.generated().get("CustomerCdc.java")).contains(nullable);
    }
}
