package io.typedcdc.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.typedcdc.internal.model.ColumnSpec;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.processor.drift.EntitiesFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The mapper and the drift check agree on which columns cannot be NULL. */
class RequiredColumnsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | class T { @CdcKey int id; private Integer n; Integer getN() { return n; } void setN(int n) { this.n = n; } }
            false | class T { @CdcKey int id; private Integer n; Integer getN() { return n; } void setN(Integer n) { this.n = n; } }
            true  | class T { @CdcKey final int id; final Integer n; T(int id, int n) { this.id = id; this.n = n; } }
            true  | record T(@CdcKey int id, int n) {}
            false | record T(@CdcKey int id, Integer n) {}
            true  | record T(@CdcKey int id, @CdcEmbedded @NonNull Part part) { record Part(int n) {} }
            false | record T(@CdcKey int id, @CdcEmbedded @NonNull Part part) { record Part(Integer n) {} }
            false | record T(@CdcKey int id, @CdcEmbedded Part part) { record Part(int n) {} }
            """)
    void columnIsRequiredExactlyIfTheMapperRefusesItsNull(boolean required, String entity, @TempDir Path folder)
            throws IOException {
        Build build = Build.of("@CdcEntity " + entity);
        TableSpec ofTheTools = EntitiesFile.read(Files.writeString(
                        folder.resolve("entities.json"), build.scripts().get("entities/entities.json")))
                .get(0)
                .spec();

        Throwable refusal = catchThrowable(() -> build.mapping("T").toEntity(new Object[] {1L, null}));

        assertThat(refusal != null).as("the mapper refuses NULL").isEqualTo(required);
        for (TableSpec spec : List.of(build.spec("T"), ofTheTools)) {
            assertThat(spec.columns()).extracting(ColumnSpec::required).containsExactly(false, required);
        }
    }
}
