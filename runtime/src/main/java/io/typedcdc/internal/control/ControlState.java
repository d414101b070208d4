package io.typedcdc.internal.control;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An SSIS CDC state string. What a state means is read from its components, which also covers {@code ERROR}.
 *
 * @param current CS: the last LSN processed
 * @param end CE: the last LSN of the range that is being processed
 * @param loadStart the first half of IR
 * @param loadEnd the second half of IR
 * @param updated TS, in UTC
 */
public record ControlState(
        Stage stage,
        @Nullable Lsn current,
        @Nullable Lsn end,
        @Nullable Lsn loadStart,
        @Nullable Lsn loadEnd,
        @Nullable LocalDateTime updated) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSS", Locale.ROOT);

    /** The state's name. */
    public enum Stage {
        INITIAL,
        ILSTART,
        ILEND,
        ILUPDATE,
        TFSTART,
        TFEND,
        TFREDO,
        ERROR
    }

    public static ControlState parse(String text) {
        Deque<String> tokens = new ArrayDeque<>(Arrays.asList(text.strip().split("/", -1)));
        try {
            String name = tokens.remove();
            Map<String, String> values = new HashMap<>();
            // ER is last, and its text may hold slashes.
            for (String tag = tokens.poll(); tag != null && !tag.isEmpty() && !tag.equals("ER"); tag = tokens.poll()) {
                if (!Set.of("CS", "CE", "IR", "TS").contains(tag)) {
                    throw new IllegalArgumentException("unknown component " + tag);
                }
                values.put(tag, tokens.remove());
                if (tag.equals("IR")) {
                    values.put("IR end", tokens.remove());
                }
            }
            return new ControlState(
                    name.isEmpty() ? Stage.INITIAL : Stage.valueOf(name),
                    lsn(values.get("CS")),
                    lsn(values.get("CE")),
                    lsn(values.get("IR")),
                    lsn(values.get("IR end")),
                    time(values.get("TS")));
        } catch (IllegalArgumentException | NoSuchElementException | CdcException e) {
            throw new CdcException(
                    Code.CHECKPOINT_UNREADABLE,
                    "'" + text
                            + "' is not a CDC state. Correct it to a form such as TFEND/CS/0x00000031000002B80005/, or mark a new start.",
                    e);
        }
    }

    /** The last commit that needs no processing; empty before a load has ended or a start is marked. */
    public Optional<Lsn> processed() {
        return Optional.ofNullable(current != null ? current : loadEnd != null ? loadStart : null);
    }

    /** As {@link #processed()}, but also during a load. */
    Optional<Lsn> needsChangesAfter() {
        return Optional.ofNullable(current != null ? current : loadStart);
    }

    /** The highest LSN that it names. */
    Lsn newest() {
        return Stream.of(current, end, loadStart, loadEnd)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(Lsn.ZERO);
    }

    /** The state once the range that is being processed has been marked. */
    ControlState marked(@Nullable LocalDateTime nowUtc) {
        boolean stillInLoad = loadEnd != null && loadEnd.isAfter(requireNonNull(end));
        return new ControlState(
                Stage.TFEND, end, null, stillInLoad ? loadStart : null, stillInLoad ? loadEnd : null, nowUtc);
    }

    /** Gives up the range that is being processed. What it or a load has covered stays to be reprocessed. */
    ControlState withoutRange(LocalDateTime nowUtc) {
        return end == null ? this : new ControlState(Stage.TFEND, current, null, current, newest(), nowUtc);
    }

    /** Whether this is the {@code written} state, or that state with its range marked. */
    boolean follows(String written) {
        ControlState earlier = parse(written);
        return earlier.stage != Stage.INITIAL
                && (equals(earlier) || (earlier.end != null && equals(earlier.marked(updated))));
    }

    /** Whether some changes after {@link #processed()} may have had their effect already. */
    boolean mayHaveWorkedAhead() {
        return end != null || loadEnd != null;
    }

    @Override
    public String toString() {
        return stage + "/"
                + (current == null ? "" : "CS/" + current + "/")
                + (end == null ? "" : "CE/" + end + "/")
                + (loadStart == null ? "" : "IR/" + loadStart + "/" + (loadEnd == null ? "" : loadEnd) + "/")
                + (updated == null ? "" : "TS/" + TIME.format(updated) + "/");
    }

    private static @Nullable Lsn lsn(@Nullable String text) {
        return text == null || text.isEmpty() ? null : Lsn.parse(text);
    }

    /** The reference also describes the time as a number, of no stated unit. */
    private static @Nullable LocalDateTime time(@Nullable String text) {
        try {
            return text == null ? null : LocalDateTime.parse(text);
        } catch (DateTimeParseException e) {
            return null;
        }
    }
}
