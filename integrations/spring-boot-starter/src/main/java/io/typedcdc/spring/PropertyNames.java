package io.typedcdc.spring;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;

/**
 * Refuses a misspelt property, which could leave a column unmasked. Boot's {@code ignoreUnknownFields} would pass over environment
 * variables, and would print the value, which may be a password.
 */
final class PropertyNames implements BindHandler {
    private static final ConfigurationPropertyName ALL = ConfigurationPropertyName.of(TypedCdcProperties.PREFIX);
    private static final ConfigurationPropertyName SYNCS = ALL.append("syncs");
    private static final ConfigurationPropertyName SPLIT_SYNCS = splitAtDashes(SYNCS);

    /** Those that binding has looked for. */
    private final Set<ConfigurationPropertyName> known = new HashSet<>();

    private PropertyNames() {}

    static void requireKnown(Environment environment) {
        PropertyNames names = new PropertyNames();
        Binder.get(environment).bind(ALL, Bindable.of(TypedCdcProperties.class), names);
        Set<ConfigurationPropertyName> unknown = new TreeSet<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource given) {
                given.stream()
                        .filter(name -> isChecked(name) && !names.knows(name))
                        .forEach(unknown::add);
            }
        }
        if (!unknown.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT,
                    "The starter has no properties called " + unknown
                            + ". Correct or remove them. A table's name goes in brackets if it has signs: replicas[dbo.Order Lines]."
                            + " A variable begins with TYPEDCDC_SYNCS_.");
        }
    }

    /** The command line's variables and the Maven plugin's options begin with typedcdc too. */
    private static boolean isChecked(ConfigurationPropertyName name) {
        return SYNCS.isAncestorOf(name)
                || SPLIT_SYNCS.isAncestorOf(name)
                || (ALL.isAncestorOf(name)
                        && !name.getElement(0, ConfigurationPropertyName.Form.ORIGINAL)
                                .equals("typedcdc"));
    }

    /** Boot also looks for a variable that has underscores for the dashes, but finds no sync or table under TYPED_CDC_. */
    private static ConfigurationPropertyName splitAtDashes(ConfigurationPropertyName name) {
        return ConfigurationPropertyName.adapt(name.toString().replace('-', '.'), '.');
    }

    @Override
    public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
        known.add(name);
        known.add(splitAtDashes(name));
        return target;
    }

    /** Nothing looks for the elements of a list that another source overrides. */
    private boolean knows(ConfigurationPropertyName name) {
        return known.contains(name)
                || (name.isNumericIndex(name.getNumberOfElements() - 1) && known.contains(name.getParent()));
    }
}
