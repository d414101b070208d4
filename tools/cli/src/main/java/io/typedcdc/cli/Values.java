package io.typedcdc.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.CdcNaming;
import io.typedcdc.Lsn;
import io.typedcdc.StartPoint;
import io.typedcdc.tools.ReplicaOptions;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options as the starter's properties spell them. */
final class Values {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms",
            ChronoUnit.MILLIS,
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS);

    private Values() {}

    static CommandLine register(CommandLine command) {
        return command.registerConverter(Duration.class, Values::duration)
                .registerConverter(StartPoint.class, Values::startPoint)
                .registerConverter(CdcNaming.class, text -> constant(CdcNaming.values(), text))
                .registerConverter(ReplicaOptions.Mode.class, text -> constant(ReplicaOptions.Mode.values(), text));
    }

    private static Duration duration(String text) {
        Matcher duration = DURATION.matcher(text);
        if (!duration.matches() || Long.parseLong(duration.group(1)) == 0) {
            throw new TypeConversionException(
                    "write a time above zero with its unit, such as 500ms, 30s, 5m, 12h or 3d");
        }
        return Duration.of(Long.parseLong(duration.group(1)), requireNonNull(UNITS.get(duration.group(2))));
    }

    private static StartPoint startPoint(String text) {
        try {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "load" -> StartPoint.load();
                case "now" -> StartPoint.now();
                default ->
                    text.startsWith("0x")
                            ? StartPoint.after(Lsn.parse(text))
                            : StartPoint.after(LocalDateTime.parse(text.replace(' ', 'T')));
            };
        } catch (DateTimeParseException | CdcException e) {
            throw new TypeConversionException(
                    "write load, now, an LSN such as 0x00000031000002B80005, or a time such as 2026-03-01T18:00");
        }
    }

    private static <T extends Enum<T>> T constant(T[] constants, String text) {
        return Arrays.stream(constants)
                .filter(constant -> spelt(constant.name()).equals(spelt(text)))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException(Arrays.stream(constants)
                        .map(constant -> spelt(constant.name()))
                        .collect(joining(", ", "write one of ", ""))));
    }

    private static String spelt(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
