package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import io.typedcdc.internal.model.SqlType;
import io.typedcdc.internal.value.ValueText;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * What is written in place of a column's values. NULL stays NULL.
 *
 * @param identity changes whenever the mask is known to give other values
 * @param type null for the column's own
 */
public record Mask(String identity, @Nullable SqlType type, Function<Object, @Nullable Object> function) {
    private static final String HMAC = "HmacSHA256";
    private static final Pattern PADDING = Pattern.compile("(?<! ) ++\\z");

    public static Mask of(Function<Object, @Nullable Object> function) {
        return new Mask("function", null, value -> {
            try {
                return function.apply(value);
            } catch (RuntimeException e) {
                throw withoutMessages(e);
            }
        });
    }

    /** Any of them may quote the clear value. Our own do not, but their causes may. */
    private static RuntimeException withoutMessages(RuntimeException failure) {
        RuntimeException bare = failure instanceof CdcException own
                ? new CdcException(own.code(), String.valueOf(own.getMessage()))
                : new IllegalArgumentException(
                        "The mask threw " + failure.getClass().getName());
        bare.setStackTrace(failure.getStackTrace());
        return bare;
    }

    /** HMAC-SHA-256 of the value's text in UTF-8, in hex. */
    public static Mask keyedHash(byte[] secret) {
        Mac mac;
        try {
            mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret, HMAC));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + HMAC, e);
        }
        Function<Object, @Nullable Object> hash = value -> {
            Object plain = value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
            // SQL Server takes texts for equal that differ only in the spaces at their end.
            byte[] text =
                    PADDING.matcher(ValueText.format(plain)).replaceFirst("").getBytes(StandardCharsets.UTF_8);
            // Many syncs may share one replica's definition.
            synchronized (mac) {
                return HexFormat.of().formatHex(mac.doFinal(text));
            }
        };
        return new Mask("hash " + hash.apply(HMAC), SqlType.parse("varchar(64)"), hash);
    }
}
