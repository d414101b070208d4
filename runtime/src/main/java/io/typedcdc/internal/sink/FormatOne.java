package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.typedcdc.CdcException;
import io.typedcdc.Lsn;
import io.typedcdc.internal.Digests;
import io.typedcdc.internal.catalog.CatalogColumn;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.model.TableName;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Overlap;
import io.typedcdc.internal.source.TableIdentity;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads checkpoint format 1, which kept all states in the checkpoint's row, under the names of their tables. */
final class FormatOne {
    private static final String NAME = "\\[((?:[^\\]]|\\]\\])*+)\\]\\.\\[((?:[^\\]]|\\]\\])*+)\\]";
    private static final Pattern ID = Pattern.compile(NAME + " (?:into " + NAME + "|to handlers(?: as (.+))?)");
    private static final String CONTENT_PREFIX = "1:";

    /** No table has this number, so the first that is found for a replica is taken as its own. */
    private static final long NO_CHECKPOINT_ID = -1;

    private FormatOne() {}

    /** @throws IllegalArgumentException if the text is damaged */
    static Map<String, DestinationState> read(String text, Bookmark shared) {
        Fields fields = Fields.parse(text);
        Map<String, DestinationState> states = new HashMap<>();
        for (int number = 0; fields.has("route." + number + ".id"); number++) {
            states.put("0." + number, state(fields, "route." + number + ".", shared));
        }
        return states;
    }

    /** The target tables that a text names, as far as it can be read. */
    static List<TableName> replicas(String text) {
        try {
            return read(text, Bookmark.NONE).values().stream()
                    .flatMap(state -> Stream.ofNullable(state.identity().target()))
                    .map(Identity.Table::name)
                    .toList();
        } catch (IllegalArgumentException | DateTimeException | CdcException damaged) {
            return List.of();
        }
    }

    /** What format 1 stored for a replica with these columns. */
    static String content(List<CatalogColumn> source, List<CatalogColumn> target) {
        return CONTENT_PREFIX
                + Digests.shortHex(Stream.concat(
                                source.stream().map(column -> "from " + column.name() + " " + column.id()),
                                target.stream().map(column -> "to " + column.name()))
                        .sorted()
                        .collect(joining("\n")));
    }

    private static DestinationState state(Fields fields, String prefix, Bookmark shared) {
        String phase = fields.get(prefix + "phase");
        if (!Set.of("RELOAD_REQUESTED", "LOADING", "STREAMING").contains(phase)) {
            throw new IllegalArgumentException("it has the unknown phase " + phase);
        }
        boolean loading = phase.equals("LOADING");
        Lsn since = Lsn.parse(fields.get(prefix + "since"));
        LocalDateTime overlapUntil = fields.time(prefix + "overlapUntil");
        return new DestinationState(
                identity(fields, prefix),
                since.isAfter(shared.lsn()) ? new Bookmark(since, null) : loading ? shared : null,
                loading
                        ? DestinationState.Loading.after(fields.list(prefix + "loadKey"))
                        : new DestinationState.Streaming(
                                overlapUntil == null ? null : new Overlap(since, overlapUntil, null)),
                fields.has(prefix + "workTable")
                        ? new DestinationState.Holding(
                                fields.get(prefix + "workTable"),
                                Boolean.parseBoolean(fields.get(prefix + "replacing")))
                        : null,
                phase.equals("RELOAD_REQUESTED"),
                false);
    }

    private static Identity identity(Fields fields, String prefix) {
        Matcher id = ID.matcher(fields.get(prefix + "id"));
        if (!id.matches()) {
            throw new IllegalArgumentException("it has no table in " + prefix + "id");
        }
        String instance = fields.get(prefix + "identity");
        return new Identity(
                new TableIdentity(
                        name(id, 1),
                        TableIdentity.UNKNOWN,
                        instance.isEmpty() ? Set.of() : Set.of(instance),
                        "",
                        Map.of()),
                requireNonNullElse(id.group(5), ""),
                id.group(3) == null
                        ? null
                        : new Identity.Table(
                                name(id, 3), CONTENT_PREFIX + fields.get(prefix + "columns"), 0, NO_CHECKPOINT_ID));
    }

    private static TableName name(Matcher id, int group) {
        return new TableName(
                id.group(group).replace("]]", "]"), id.group(group + 1).replace("]]", "]"));
    }
}
