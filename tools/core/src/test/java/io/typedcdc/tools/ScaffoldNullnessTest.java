package io.typedcdc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.testkit.EmbeddedSqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaffoldNullnessTest {
    @ParameterizedTest
    @CsvSource({
        "shop/package-info.java, @org.jspecify.annotations.NullMarked package shop;, true",
        "module-info.java, module shop { requires static org.jspecify; }, true",
        "shop/package-info.java, /** Without org.jspecify. */ package shop;, false"
    })
    void marksNullsOnlyWhereJSpecifyIsInUse(String file, String text, boolean marked, @TempDir Path root)
            throws IOException {
        Files.createDirectory(root.resolve("shop"));
        Files.writeString(root.resolve(file), text);
        try (EmbeddedSqlServer source = EmbeddedSqlServer.start()) {
            source.execute("CREATE TABLE items (id int PRIMARY KEY, stock int)");
            Scaffold.run(
                    source.dataSource(),
                    new Scaffold.Request(
                            "shop", root, List.of(), new TablePatterns(List.of("items"), List.of()), true, false));
        }

        String entity = Files.readString(root.resolve("shop/Items.java"));
        assertThat(entity).contains(marked ? "@Nullable Integer stock" : "  Integer stock");
        assertThat(entity.contains("jspecify")).isEqualTo(marked);
    }
}
