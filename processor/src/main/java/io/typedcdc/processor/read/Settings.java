package io.typedcdc.processor.read;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import io.typedcdc.CdcEntity;
import io.typedcdc.CdcNaming;
import io.typedcdc.processor.model.Entity;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** What Hibernate learns at run time and the compiler must be told: by {@code @CdcEntity}, or by an option for the module. */
public final class Settings {
    private static final String PREFIX = "typedcdc.";
    private static final String JVM = "JVM";

    public static final Set<String> OPTIONS =
            Set.of(PREFIX + "naming", PREFIX + "timeZone", PREFIX + "instantZone", PREFIX + "hibernate");

    private final Context context;
    private final int hibernate;
    private final CdcNaming naming;
    private final Map<String, String> assumedZones = new TreeMap<>();
    private final Set<TypeName> unconverted = new TreeSet<>(Comparator.comparing(TypeName::toString));

    Settings(Context context) {
        this.context = context;
        this.hibernate = choice("hibernate", List.of("5", "6", "7"))
                .map(Integer::parseInt)
                .orElseGet(this::hibernateInUse);
        this.naming = choice(
                        "naming",
                        Arrays.stream(CdcNaming.values()).map(CdcNaming::name).toList())
                .map(CdcNaming::valueOf)
                .orElse(CdcNaming.AS_IS);
    }

    /** The entity's own naming, or else the module's. */
    NameRules names() {
        return names(context.annotations, new NameRules(naming, hibernate));
    }

    NameRules names(Annotations type, NameRules fallback) {
        return type.get(CdcEntity.class)
                .flatMap(found -> found.constant("naming"))
                .map(name -> new NameRules(CdcNaming.valueOf(name), hibernate))
                .orElse(fallback);
    }

    /** For a member that depends on it. Empty for the JVM's. */
    Optional<String> timeZone() {
        return assumeZone("timeZone", JVM);
    }

    /** Hibernate has kept instants in UTC since version 6. */
    Optional<String> instantZone() {
        return assumeZone("instantZone", hibernate == 5 ? timeZone().orElse(JVM) : "UTC");
    }

    /** Notes that no {@code autoApply} converter was found for a member of this type. */
    void assumeUnconverted(TypeMirror type) {
        // A class literal would match other type arguments too.
        if (TypeName.get(type).box() instanceof ClassName || type.getKind() == TypeKind.ARRAY) {
            unconverted.add(TypeName.get(type).box());
        }
    }

    Entity.Assumed assumed() {
        return new Entity.Assumed(assumedZones, List.copyOf(unconverted));
    }

    /** Reports a wrong zone even if no member needs it yet. */
    void checkZones() {
        zone("timeZone", JVM);
        zone("instantZone", JVM);
        for (String attribute : List.of("timeZone", "instantZone", "subclasses")) {
            context.annotations
                    .get(CdcEntity.class)
                    .map(found -> found.site(attribute))
                    .filter(site -> site.value() != null && !context.isJpa)
                    .ifPresent(site -> context.error(
                            Mistake.MISPLACED_ANNOTATION,
                            site,
                            attribute + " has no effect on " + context.entity.getSimpleName()
                                    + ", which is not a JPA entity. Remove it."));
        }
    }

    /** A zone that the entity states is meant to hold whatever the application's settings are. */
    private Optional<String> assumeZone(String name, String fallback) {
        Optional<String> zone = zone(name, fallback);
        if (SqlName.of(context.annotations.get(CdcEntity.class), name).isEmpty()) {
            assumedZones.put(name, zone.orElse(JVM));
        }
        return zone;
    }

    private Optional<String> zone(String name, String fallback) {
        Optional<SqlName> own = SqlName.of(context.annotations.get(CdcEntity.class), name);
        String zone = own.map(SqlName::text).or(() -> option(name)).orElse(fallback);
        if (zone.equals(JVM)) {
            return Optional.empty();
        }
        try {
            return Optional.of(ZoneId.of(zone).getId());
        } catch (DateTimeException e) {
            context.error(
                    Mistake.SETTING,
                    own.map(SqlName::site).orElse(Site.of(context.entity)),
                    (own.isPresent() ? "" : "-A" + PREFIX) + name + " is '" + zone
                            + "', which is not a time zone. Give one such as UTC or Europe/Oslo, or JVM.");
            return Optional.empty();
        }
    }

    private Optional<String> choice(String name, List<String> allowed) {
        Optional<String> given = option(name);
        given.filter(text -> !allowed.contains(text))
                .ifPresent(text -> context.error(
                        Mistake.SETTING,
                        Site.of(context.entity),
                        "-A" + PREFIX + name + " is '" + text + "'. Give one of " + String.join(", ", allowed) + "."));
        return given.filter(allowed::contains);
    }

    private Optional<String> option(String name) {
        return context.compilation.option(PREFIX + name);
    }

    private int hibernateInUse() {
        if (context.annotations.jpa("Entity").filter(Annotated::isJavax).isPresent()) {
            return 5;
        }
        if (context.compilation.hasType("org.hibernate.boot.model.naming.PhysicalNamingStrategySnakeCaseImpl")) {
            return 7;
        }
        if (context.compilation.hasType("org.hibernate.type.SqlTypes")) {
            return 6;
        }
        return context.compilation.hasType("org.hibernate.Session") ? 5 : 0;
    }
}
