package io.typedcdc.entities;

import static org.assertj.core.api.Assertions.assertThat;

import io.typedcdc.CdcEntity;
import io.typedcdc.spring.TypedCdcAutoConfiguration;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Convert;
import jakarta.persistence.Converter;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** It has a package of its own, so that the other tests' applications do not find these entities. */
class JpaCheckTest {
    private static final String ZONE = "Pacific/Chatham";
    private static final String TIME_ZONE = "spring.jpa.properties.hibernate.jdbc.time_zone=";
    private static final String AS_TIMESTAMP =
            "spring.jpa.properties.hibernate.type.preferred_instant_jdbc_type=TIMESTAMP";

    @CdcEntity
    @Entity(name = "Visit")
    static class Visit {
        @Id
        int id;

        LocalDateTime began;
    }

    @CdcEntity
    @Entity(name = "Tick")
    static class Tick {
        @Id
        int id;

        Instant happened;
    }

    @CdcEntity(timeZone = ZONE, instantZone = ZONE)
    @Entity(name = "Stated")
    static class Stated {
        @Id
        int id;

        LocalDateTime began;
        Instant happened;
    }

    @CdcEntity
    @Entity(name = "Note")
    static class Note {
        @Id
        int id;

        LocalDate due;
        String title;
    }

    public static class Reversing implements AttributeConverter<String, String> {
        @Override
        public String convertToDatabaseColumn(String text) {
            return new StringBuilder(text).reverse().toString();
        }

        @Override
        public String convertToEntityAttribute(String text) {
            return convertToDatabaseColumn(text);
        }
    }

    @CdcEntity
    @Entity(name = "Converted")
    static class Converted {
        @Id
        int id;

        @Convert(converter = Reversing.class)
        String title;
    }

    /** A local class is as hidden from the processor as one in another jar. */
    private static Class<?> unseenConverter() {
        @Converter(autoApply = true)
        class Unseen extends Reversing {}
        return Unseen.class;
    }

    private static ApplicationContextRunner with(Class<?>... managed) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class,
                        HibernateJpaAutoConfiguration.class,
                        TypedCdcAutoConfiguration.class))
                .withBean(
                        PersistenceManagedTypes.class,
                        () -> PersistenceManagedTypes.of(
                                Arrays.stream(managed).map(Class::getName).toArray(String[]::new)));
    }

    private static void assertRefused(ApplicationContextRunner application, String... words) {
        application.run(context -> assertThat(context).getFailure().hasMessageContainingAll(words));
    }

    private static void assertStarts(ApplicationContextRunner application) {
        application.run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void aZoneThatTheCompilerWasNotToldOfIsRefused() {
        assertRefused(with(Visit.class).withPropertyValues(TIME_ZONE + ZONE), "Visit", "-Atypedcdc.timeZone=" + ZONE);
        assertRefused(
                with(Tick.class).withPropertyValues(TIME_ZONE + ZONE, AS_TIMESTAMP),
                "Tick",
                "-Atypedcdc.instantZone=" + ZONE);
    }

    @Test
    void aZoneThatChangesNoValueIsAccepted() {
        assertStarts(with(Visit.class).withPropertyValues(TIME_ZONE + ZoneId.systemDefault()));
        assertStarts(with(Tick.class, Note.class).withPropertyValues(TIME_ZONE + ZONE));
    }

    @Test
    void aZoneThatTheEntityStatesIsAccepted() {
        assertStarts(with(Stated.class).withPropertyValues(TIME_ZONE + "America/Lima", AS_TIMESTAMP));
    }

    @Test
    void aConverterThatTheCompilerHasNotSeenIsRefusedUntilTheMemberNamesOne() {
        assertRefused(with(Note.class, unseenConverter()), "Note", "@Convert(converter = Unseen.class)", "String");
        assertStarts(with(Converted.class, Visit.class, unseenConverter()));
    }
}
