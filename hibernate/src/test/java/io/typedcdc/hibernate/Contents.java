package io.typedcdc.hibernate;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.hibernate.Hibernate;

/** An object as a value that compares by its class and by all of its fields, whatever its own {@code equals} does. */
@SuppressWarnings("JavaUtilDate")
final class Contents {
    private Contents() {}

    /** Of an entity that it refers to, only the id counts. */
    static Object of(Object entity, Set<String> except) {
        Map<String, Object> fields = fields(Hibernate.unproxy(entity), field -> !except.contains(field.getName()));
        fields.put("class", Hibernate.unproxy(entity).getClass().getSimpleName());
        return fields;
    }

    private static Map<String, Object> fields(Object object, Predicate<Field> wanted) {
        Map<String, Object> values = new TreeMap<>();
        for (Class<?> level = object.getClass(); level != null; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && wanted.test(field)) {
                    field.setAccessible(true);
                    try {
                        values.putIfAbsent(field.getName(), value(Hibernate.unproxy(field.get(object))));
                    } catch (IllegalAccessException | SQLException e) {
                        throw new IllegalStateException(e);
                    }
                }
            }
        }
        return values;
    }

    private static Object value(Object value) throws SQLException {
        if (value == null) {
            return "null";
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof char[] text) {
            return new String(text);
        } else if (value instanceof Blob blob) {
            return value(blob.getBytes(1, (int) blob.length()));
        } else if (value instanceof Clob clob) {
            return clob.getSubString(1, (int) clob.length());
        } else if (value instanceof Date date) {
            return List.of(date.getClass().getName(), date, date.getTime());
        } else if (value instanceof Calendar calendar) {
            return calendar.toInstant() + " " + calendar.getTimeZone().getID();
        } else if (value.getClass().isAnnotationPresent(Entity.class)) {
            return fields(
                    value, field -> field.isAnnotationPresent(Id.class) || field.isAnnotationPresent(EmbeddedId.class));
        }
        return value.getClass().isAnnotationPresent(Embeddable.class) ? fields(value, field -> true) : value;
    }
}
