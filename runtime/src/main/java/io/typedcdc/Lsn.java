package io.typedcdc;

import static io.typedcdc.internal.Arguments.required;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A <em>log sequence number</em>, which is a place in SQL Server's transaction log. Each change carries the LSN of its
 * transaction's commit. LSNs give the true order of commits even when the server's clock is set back, so progress is
 * measured in them.
 *
 * <p>An LSN is ten bytes that order as one unsigned, big-endian number. Instances are immutable. To store one, use
 * {@link #toString()} or {@link #toBytes()}.
 */
public final class Lsn implements Comparable<Lsn> {
    private static final int BYTES = 10;
    private static final int LOW_MAX = 0xFFFF;
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final Pattern TEXT =
            Pattern.compile("0[xX]\\p{XDigit}{1,20}|\\p{XDigit}{8}:\\p{XDigit}{8}:\\p{XDigit}{4}");

    /**
     * The lowest value, which no commit has. The server returns it for a capture instance that is unknown or that the
     * login may not read.
     */
    public static final Lsn ZERO = new Lsn(0, 0);

    private final long high;
    private final int low;

    private Lsn(long high, int low) {
        this.high = high;
        this.low = low;
    }

    /** Returns the LSN for the ten bytes of a {@code binary(10)} value. */
    public static Lsn of(byte[] bytes) {
        required(bytes, "bytes");
        if (bytes.length != BYTES) {
            throw invalid("An LSN has 10 bytes, not " + bytes.length + ". Select it as binary(10).");
        }
        // Every change has two, so this does without a buffer.
        long high = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            high = high << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
        }
        return new Lsn(high, Byte.toUnsignedInt(bytes[8]) << Byte.SIZE | Byte.toUnsignedInt(bytes[9]));
    }

    /** Reads an LSN that is written as {@code 0x0000002A000001F00003} or as {@code 0000002A:000001F0:0003}. */
    public static Lsn parse(String text) {
        required(text, "text");
        String trimmed = text.trim();
        if (!TEXT.matcher(trimmed).matches()) {
            throw invalid("'" + text + "' is not an LSN. Write 0x and up to 20 hex digits, or 8:8:4 hex digits.");
        }
        String digits = trimmed.contains(":") ? trimmed.replace(":", "") : trimmed.substring(2);
        return of(HEX.parseHex("0".repeat(2 * BYTES - digits.length()) + digits));
    }

    /** Returns the {@code binary(10)} value, in a new array. */
    public byte[] toBytes() {
        return ByteBuffer.allocate(BYTES).putLong(high).putChar((char) low).array();
    }

    /**
     * Returns the next higher value, as {@code sys.fn_cdc_increment_lsn} does. It need not be the LSN of any commit.
     */
    public Lsn next() {
        if (high == -1 && low == LOW_MAX) {
            throw invalid("No LSN follows " + this + ".");
        }
        return low == LOW_MAX ? new Lsn(high + 1, 0) : new Lsn(high, low + 1);
    }

    /** Returns the next lower value, as {@code sys.fn_cdc_decrement_lsn} does. It need not be the LSN of any commit. */
    public Lsn previous() {
        if (equals(ZERO)) {
            throw invalid("No LSN precedes " + this + ".");
        }
        return low == 0 ? new Lsn(high - 1, LOW_MAX) : new Lsn(high, low - 1);
    }

    /** Returns whether this is earlier in the log than {@code other}. */
    public boolean isBefore(Lsn other) {
        return compareTo(other) < 0;
    }

    /** Returns whether this is later in the log than {@code other}. */
    public boolean isAfter(Lsn other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(Lsn other) {
        required(other, "other");
        int byHigh = Long.compareUnsigned(high, other.high);
        return byHigh != 0 ? byHigh : Integer.compare(low, other.low);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Lsn lsn && high == lsn.high && low == lsn.low;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(high) + low;
    }

    /** Returns a T-SQL binary literal, which {@link #parse} reads back. */
    @Override
    public String toString() {
        return "0x" + HEX.formatHex(toBytes());
    }

    private static CdcException invalid(String message) {
        return new CdcException(CdcException.Code.INVALID_ARGUMENT, message);
    }
}
