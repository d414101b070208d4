package io.typedcdc;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.typedcdc.internal.Waiting;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackagesTest {
    private static final JavaClasses RUNTIME = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.typedcdc");

    /** Each may use only those before it. */
    private static final List<String> LAYERS = Stream.of(
                    "model",
                    "catalog",
                    "value",
                    "script",
                    "jdbc",
                    "drift",
                    "dialect",
                    "source",
                    "engine",
                    "apply",
                    "transaction",
                    "sink",
                    "control",
                    "sync")
            .map(name -> "io.typedcdc.internal." + name + "..")
            .toList();

    @Test
    void internalPackagesDependDownwardsOnly() {
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(LAYERS.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(LAYERS.subList(i + 1, LAYERS.size()).toArray(String[]::new))
                    .check(RUNTIME);
        }
    }

    @Test
    void whatTheCompilerLoadsNeedsNoJdbc() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..internal.model", "..internal.catalog", "..internal.value", "..internal.script", "..spi")
                // The compiler only names it.
                .and()
                .haveNameNotMatching(".*\\.JpaCodecs.*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql", "javax.sql", "..internal.jdbc")
                .check(RUNTIME);
    }

    @Test
    void theConstraintSolverIsUsedOnlyThroughItsInterface() {
        String solver =
                ".*\\.apply\\.(OrderSearch|WaitingRows|OrderedWrites|WaitGraph|SpareValues|Constraints)(\\$.*)?";
        noClasses()
                .that()
                .haveNameNotMatching(solver)
                .should()
                .callMethodWhere(target(owner(nameMatching(solver))))
                .check(RUNTIME);
    }

    @Test
    void theEngineKnowsNoTargetAndHasNoThread() {
        noClasses()
                .that()
                .resideInAPackage("..internal.engine")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.sql", "javax.sql", "java.util.concurrent..", "..internal.jdbc", "..internal.dialect..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Waiting.class, StartPoint.class)
                .check(RUNTIME);
    }

    @Test
    void theApiShowsNoInternalType() {
        assertThat(RUNTIME.stream()
                        .filter(type -> !type.getPackageName().contains(".internal")
                                && type.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)))
                .isNotEmpty()
                .noneMatch(member -> member.getAllInvolvedRawTypes().stream()
                        .anyMatch(type -> type.getPackageName().startsWith("io.typedcdc.internal")));
    }

    @Test
    void nothingOutsideADatabasesPackageKnowsItOrItsDriver() {
        onlyUsedFrom("..internal.dialect.sqlserver", "com.microsoft..", "microsoft..");
        onlyUsedFrom("..internal.dialect.postgres", "org.postgresql..");
        onlyUsedFrom("..internal.dialect.h2", "org.h2..");
    }

    private static void onlyUsedFrom(String dialect, String... driver) {
        noClasses()
                .that()
                .resideOutsideOfPackage(dialect)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(dialect)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(driver)
                .check(RUNTIME);
    }
}
