package io.typedcdc.internal.apply;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The value next to a given one. It is of the same form, so that a check which allows the one is likely to allow it. */
final class AdjacentValues {
    private static final List<String> ALPHABETS = List.of("09", "az", "AZ");

    private AdjacentValues() {}

    /** The next one above for a {@code step} of 1, and below for -1; null if there is none. */
    static @Nullable Object of(Object value, int step) {
        if (value instanceof Long number) {
            return number + step;
        } else if (value instanceof BigDecimal number) {
            return number.add(BigDecimal.valueOf(step, number.scale()));
        } else if (value instanceof Double number) {
            return Math.nextAfter(number, step * Double.POSITIVE_INFINITY);
        } else if (value instanceof Float number) {
            return Math.nextAfter(number, step * Double.POSITIVE_INFINITY);
        } else if (value instanceof Temporal time) {
            return time.plus(step, time instanceof LocalDate ? ChronoUnit.DAYS : ChronoUnit.MINUTES);
        } else if (value instanceof UUID id) {
            return new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits() + step);
        } else if (value instanceof byte[] bytes) {
            return ofBytes(bytes.clone(), step);
        }
        return value instanceof String text ? ofText(text.toCharArray(), step) : null;
    }

    private static byte @Nullable [] ofBytes(byte[] bytes, int step) {
        for (int i = bytes.length - 1; i >= 0; i--) {
            bytes[i] = (byte) (bytes[i] + step);
            if (bytes[i] != (step > 0 ? 0 : -1)) {
                return bytes;
            }
        }
        return null;
    }

    /** Counts like an odometer, in which a digit stays a digit and a letter a letter of the same case. */
    private static @Nullable String ofText(char[] text, int step) {
        String carried = null;
        for (int i = text.length - 1; i >= 0; i--) {
            for (String alphabet : ALPHABETS) {
                if (text[i] >= alphabet.charAt(0) && text[i] <= alphabet.charAt(1)) {
                    if (text[i] != alphabet.charAt(step > 0 ? 1 : 0)) {
                        text[i] = (char) (text[i] + step);
                        return new String(text);
                    }
                    text[i] = alphabet.charAt(step > 0 ? 0 : 1);
                    carried = String.valueOf(text[i]);
                }
            }
        }
        if (carried == null) {
            // It has no such character, so it shows nothing of a form that could be kept.
            return step > 0 ? "a" : "0";
        }
        return step > 0 ? carried + new String(text) : null;
    }
}
