package io.typedcdc.spring;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.spi.AssumesJpa;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Converter;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.metamodel.EntityType;
import java.sql.Types;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.util.ClassUtils;

/** Compares what JPA entities were compiled for with one persistence unit's settings, which the compiler could not see. */
final class JpaCheck {
    private static final String TIME_ZONE = "hibernate.jdbc.time_zone";
    private static final String INSTANT_TYPE = "hibernate.type.preferred_instant_jdbc_type";
    private static final String JVM = "JVM";

    private final String timeZone;
    private final String instantZone;

    /** By the type that they convert. */
    private final Map<Class<?>, Class<?>> autoApplied = new HashMap<>();

    private JpaCheck(EntityManagerFactory unit) {
        Object zone = unit.getProperties().get(TIME_ZONE);
        timeZone = zone == null
                ? JVM
                : zone instanceof TimeZone given ? given.toZoneId().getId() : zone.toString();
        String instantType = String.valueOf(unit.getProperties().get(INSTANT_TYPE));
        instantZone = instantType.equalsIgnoreCase("TIMESTAMP") || instantType.equals(String.valueOf(Types.TIMESTAMP))
                ? timeZone
                : "UTC";
        if (unit instanceof EntityManagerFactoryInfo info && info.getPersistenceUnitInfo() != null) {
            for (String name : info.getPersistenceUnitInfo().getManagedClassNames()) {
                load(name, info.getBeanClassLoader()).ifPresent(this::noteConverter);
            }
        }
    }

    /** An entity that is in several units, such as the source's and the target's, need agree with only one. */
    static void requireAgreement(Collection<EntityManagerFactory> units) {
        Map<String, List<String>> mismatches = new TreeMap<>();
        for (EntityManagerFactory unit : units) {
            JpaCheck check = new JpaCheck(unit);
            for (EntityType<?> entity : unit.getMetamodel().getEntities()) {
                Class<?> type = entity.getJavaType();
                assumedFor(type)
                        .ifPresent(assumed -> mismatches.merge(
                                type.getName(),
                                check.mismatches(type.getSimpleName(), assumed),
                                (earlier, now) -> earlier.isEmpty() ? earlier : now));
            }
        }
        String all = mismatches.values().stream().flatMap(List::stream).collect(Collectors.joining("\n"));
        if (!all.isEmpty()) {
            throw new CdcException(
                    Code.INVALID_ARGUMENT, "Handlers and readers would get other values than Hibernate loads.\n" + all);
        }
    }

    private List<String> mismatches(String entity, AssumesJpa assumed) {
        List<String> found = new ArrayList<>();
        zoneMismatch(entity, "timeZone", assumed.timeZone(), timeZone).ifPresent(found::add);
        zoneMismatch(entity, "instantZone", assumed.instantZone(), instantZone).ifPresent(found::add);
        for (Class<?> type : assumed.unconverted()) {
            Class<?> converter = autoApplied.get(type);
            if (converter != null) {
                found.add(entity + " was compiled without the autoApply converter " + converter.getName()
                        + ". Put @Convert(converter = " + converter.getSimpleName() + ".class) on its "
                        + type.getSimpleName() + " members.");
            }
        }
        return found;
    }

    private static Optional<String> zoneMismatch(String entity, String option, String assumed, String actual) {
        return assumed.isEmpty() || rules(assumed).equals(rules(actual))
                ? Optional.empty()
                : Optional.of(entity + " was compiled with " + option + " " + assumed + ", but Hibernate uses " + actual
                        + ". Compile with -Atypedcdc." + option + "=" + actual
                        + ", or state the zone of the source's times in @CdcEntity(" + option + " = ...).");
    }

    private static ZoneRules rules(String zone) {
        return (zone.equals(JVM) ? ZoneId.systemDefault() : ZoneId.of(zone, ZoneId.SHORT_IDS))
                .normalized()
                .getRules();
    }

    private void noteConverter(Class<?> type) {
        Converter converter = type.getAnnotation(Converter.class);
        if (converter != null && converter.autoApply()) {
            autoApplied.put(
                    ResolvableType.forClass(AttributeConverter.class, type)
                            .getGeneric(0)
                            .toClass(),
                    type);
        }
    }

    /** Hibernate has entities without a class too, such as those of Envers. */
    private static Optional<AssumesJpa> assumedFor(@Nullable Class<?> entity) {
        return Optional.ofNullable(entity)
                .flatMap(type -> load(
                        type.getPackageName() + (type.getPackageName().isEmpty() ? "" : ".") + flatName(type) + "Cdc",
                        type.getClassLoader()))
                .map(generated -> generated.getAnnotation(AssumesJpa.class));
    }

    private static String flatName(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        return (outer == null ? "" : flatName(outer) + "_") + type.getSimpleName();
    }

    private static Optional<Class<?>> load(String name, @Nullable ClassLoader loader) {
        try {
            return Optional.of(ClassUtils.forName(name, loader));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }
}
