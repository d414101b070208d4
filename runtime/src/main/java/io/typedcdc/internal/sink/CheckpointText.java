package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.Lsn;
import io.typedcdc.internal.Digests;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.source.Bookmark;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A whole checkpoint as one ASCII text, for sinks that are no database. Its lines are sorted, which puts the version last, so a
 * text that has been cut short has none.
 */
public final class CheckpointText {
    private static final String VERSION = "1";

    /** It may be left out, by somebody who edits the text on purpose. */
    private static final String CHECKSUM = "checksum";

    private CheckpointText() {}

    /** Equal checkpoints give equal texts. */
    public static String write(String sync, Checkpoint checkpoint) {
        Fields fields = new Fields()
                .put("version", VERSION)
                .put("sync", sync)
                .put("revision", checkpoint.revision())
                .put("position.lsn", checkpoint.position().lsn())
                .put("position.time", checkpoint.position().time())
                .put("lease", checkpoint.lease())
                .put("redo", checkpoint.redo())
                .putList(
                        "reload.id",
                        checkpoint.requests().stream().map(ReloadRequest::id).toList())
                .putList(
                        "reload.subject",
                        checkpoint.requests().stream()
                                .map(ReloadRequest::subject)
                                .toList());
        List<String> ids = checkpoint.states().keySet().stream().sorted().toList();
        fields.putList("destinations", ids);
        for (int i = 0; i < ids.size(); i++) {
            fields.putAll(
                    "destination." + i,
                    StateFormat.fieldsOf(requireNonNull(checkpoint.states().get(ids.get(i)))));
        }
        return fields.put(CHECKSUM, Digests.shortHex(fields.toString())).toString();
    }

    /**
     * The inverse of {@link #write}.
     *
     * @param place where the text was, as words that follow "The checkpoint in"
     * @param remedy a sentence on what to do about a damaged text
     */
    public static Checkpoint read(String sync, String text, String place, String remedy) {
        String version;
        String owner;
        try {
            Fields fields = Fields.parse(text);
            version = fields.get("version");
            owner = fields.get("sync", "");
            if (version.equals(VERSION) && owner.equals(sync)) {
                String rest = fields.toString()
                        .lines()
                        .filter(line -> !line.startsWith(CHECKSUM + "="))
                        .collect(Collectors.joining("\n"));
                if (fields.has(CHECKSUM) && !fields.get(CHECKSUM).equals(Digests.shortHex(rest))) {
                    throw new IllegalArgumentException("it does not match its checksum");
                }
                return read(fields);
            }
        } catch (IllegalArgumentException | DateTimeException | CdcException e) {
            throw damaged(place, String.valueOf(e.getMessage()), remedy, e);
        }
        if (!version.matches("[0-9]{1,9}") || (version.equals(VERSION) && owner.isEmpty())) {
            throw damaged(place, "it has no version or no name", remedy, null);
        }
        throw version.equals(VERSION)
                ? new CdcException(
                        Code.INVALID_ARGUMENT,
                        "The checkpoint in " + place + " is that of sync " + owner + ", not of " + sync
                                + ". Use that name, or give each sync a place of its own.")
                : new CdcException(
                        Code.CHECKPOINT_UNREADABLE,
                        "The checkpoint in " + place + " has format " + version
                                + ", and this version of typed-cdc reads formats up to " + VERSION
                                + ". Upgrade typed-cdc.");
    }

    private static Checkpoint read(Fields fields) {
        Map<String, DestinationState> states = new HashMap<>();
        List<String> ids = fields.list("destinations");
        for (int i = 0; i < ids.size(); i++) {
            states.put(ids.get(i), StateFormat.read(fields.part("destination." + i)));
        }
        List<ReloadRequest> requests = new ArrayList<>();
        for (String id : fields.list("reload.id")) {
            requests.add(new ReloadRequest(id, fields.get("reload.subject." + requests.size())));
        }
        return new Checkpoint(
                Long.parseLong(fields.get("revision")),
                new Bookmark(Lsn.parse(fields.get("position.lsn")), fields.time("position.time")),
                fields.get("lease"),
                states,
                List.copyOf(requests),
                Boolean.parseBoolean(fields.get("redo")));
    }

    private static CdcException damaged(String place, String how, String remedy, @Nullable Throwable cause) {
        return new CdcException(
                Code.CHECKPOINT_UNREADABLE,
                "The checkpoint in " + place + " is damaged: " + how + ". " + remedy,
                cause);
    }
}
