package io.typedcdc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.typedcdc.CdcException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class PropertyNamesTest {
    private static Environment environment(Map<String, Object> variables, Map<String, Object> file) {
        StandardEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        environment.getPropertySources().addLast(new MapPropertySource("file", file));
        ConfigurationPropertySources.attach(environment);
        return environment;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "typed-cdc.syncs.default.replicas.items.hsah",
                "typed-cdc.syncs.default.replicas.dbo.items.hash",
                "typed-cdc.sync.default.replicas.items.hash",
                "typed-cdc.syncs.defualt.hash",
                "typed-cdc.source.pasword"
            })
    void aMisspeltPropertyIsNamedAndItsValueIsNot(String name) {
        assertThatThrownBy(() -> PropertyNames.requireKnown(environment(Map.of(), Map.of(name, "s3cr3t"))))
                .isInstanceOf(CdcException.class)
                .hasMessageContaining(name)
                .hasMessageNotContaining("s3cr3t");
    }

    @Test
    void soIsAMisspeltVariableOfASync() {
        Environment environment = environment(Map.of("TYPEDCDC_SYNCS_DEFAULT_REPLICAS_ITEMS_HSAH", "v"), Map.of());

        assertThatThrownBy(() -> PropertyNames.requireKnown(environment)).hasMessageContaining("items.hsah");
    }

    @Test
    void soIsAVariableThatBootDoesNotBind() {
        Environment environment = environment(
                Map.of("TYPED_CDC_SYNCS_DEFAULT_REPLICAS_ITEMS_HASH", "name"),
                Map.of("typed-cdc.syncs.default.hash-secret", "x"));
        TypedCdcProperties bound = Binder.get(environment).bindOrCreate("typed-cdc", TypedCdcProperties.class);
        assertThat(bound.syncs().get("default").replicas()).isEmpty();

        assertThatThrownBy(() -> PropertyNames.requireKnown(environment))
                .hasMessageContainingAll("items.hash", "TYPEDCDC_SYNCS_");
    }

    /** Maven hands its own options to the tests that it runs. */
    @Test
    void theMavenPluginsOptionsAreAccepted() {
        Environment environment =
                environment(Map.of(), Map.of("typedcdc.sourceUrl", "jdbc:sqlserver://db", "typedcdc.skip", "true"));

        assertThatCode(() -> PropertyNames.requireKnown(environment)).doesNotThrowAnyException();
    }

    @Test
    void everySpellingThatBootBindsIsAccepted() {
        Environment environment = environment(
                Map.of(
                        "TYPEDCDC_SOURCE_URL",
                        "jdbc:sqlserver://db",
                        "TYPEDCDC_TARGET_URL",
                        "the command line's",
                        "TYPEDCDC_SYNCS_DEFAULT_CREATEMISSINGTABLES",
                        "true",
                        "TYPEDCDC_SYNCS_DEFAULT_TAKEOVER_AFTER",
                        "1m",
                        "TYPED_CDC_SYNCS_OTHER_TAKEOVER_AFTER",
                        "2m",
                        "TYPEDCDC_SYNCS_DEFAULT_REPLICAS_ITEMS_HASH_0",
                        "a"),
                Map.of(
                        "typed-cdc.source.url",
                        "overridden",
                        "typed-cdc.syncs.default.pollInterval",
                        "1s",
                        "typed-cdc.syncs.default.window_size",
                        "",
                        "typed-cdc.syncs.default.hash-secret",
                        "x",
                        "typed-cdc.syncs.other.timeout",
                        "1m",
                        "typed-cdc.syncs.default.replicas.items.hash[0]",
                        "b",
                        "typed-cdc.syncs.default.replicas.items.hash[1]",
                        "c",
                        "typed-cdc.syncs.default.replicas[dbo.Order Lines].leave-out",
                        "d,e",
                        "typed-cdc.syncs.myShops.sources.acme.database",
                        "acme"));

        PropertyNames.requireKnown(environment);

        TypedCdcProperties bound = Binder.get(environment).bindOrCreate("typed-cdc", TypedCdcProperties.class);
        assertThat(bound.source().url()).isEqualTo("jdbc:sqlserver://db");
        assertThat(bound.syncs().get("default").createMissingTables()).isTrue();
        assertThat(bound.syncs().get("default").takeoverAfter()).hasMinutes(1);
        assertThat(bound.syncs().get("other").takeoverAfter()).hasMinutes(2);
        assertThat(bound.syncs().get("default").replicas().get("items").hash()).isEqualTo(List.of("a"));
    }
}
