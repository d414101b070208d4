package io.typedcdc.tools;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcSync;
import io.typedcdc.RejectedChanges;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.StoredSync;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;

/** Repairs a sync through its target, wherever it runs. */
public record Operator(DataSource target, String sync) {
    static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** Makes sure that the target knows the sync. The name may be left out if it has only one. */
    public static Operator of(DataSource target, Optional<String> name) {
        List<String> known;
        try (Db db = Db.open(target, "target", TIMEOUT)) {
            known = StoredSync.names(db);
        }
        return name.or(() -> known.stream().findFirst().filter(only -> known.size() == 1))
                .filter(known::contains)
                .map(sync -> new Operator(target, sync))
                .orElseThrow(() -> new CdcException(
                        Code.INVALID_ARGUMENT,
                        known.isEmpty()
                                ? "The target has no sync. Give the URL and the login that the sync has for its target."
                                : name.map(it -> "The target has no sync " + it + ". ")
                                                .orElse("") + "Name one of these with --sync: "
                                        + String.join(", ", known) + "."));
    }

    /** Asks for a reload of these tables, or of all if the list is empty. */
    public String reload(List<String> tables) {
        List<String> asked = withStored(stored -> {
            if (!tables.isEmpty()) {
                return stored.reload(tables);
            }
            stored.reloadAll();
            return List.of("all of its tables");
        });
        return "Sync " + sync + " is to reload " + String.join(", ", asked)
                + ". If it is running, it begins after its next poll. If it has stopped, start it again.";
    }

    /** Forgets these destinations, or all if the list is empty. */
    public String forget(List<String> destinations) {
        List<String> forgotten = destinations.isEmpty() ? withStored(StoredSync::forgetAll) : destinations;
        if (!destinations.isEmpty()) {
            CdcSync.forget(target, sync, destinations.toArray(String[]::new));
        }
        return "Sync " + sync + " has forgotten " + (forgotten.isEmpty() ? "all" : String.join(", ", forgotten))
                + ". No row of a replica was changed.";
    }

    public RejectedChanges rejected() {
        return RejectedChanges.of(target, sync);
    }

    private <T> T withStored(Function<StoredSync, T> work) {
        try (Db db = Db.open(target, "target", TIMEOUT)) {
            return work.apply(new StoredSync(db, sync));
        }
    }
}
