package io.typedcdc.internal.sink;

import io.typedcdc.CdcException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * What stopped a sync, or keeps it trying. It is stored until any instance gets on.
 *
 * @param code the name of a {@code CdcException.Code}
 * @param message the cause and the remedy. Like every message, it has no row value but the key
 */
public record Stop(Instant since, String code, String message, boolean retrying) {
    static Stop of(CdcException cause, boolean retrying) {
        return new Stop(
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                cause.code().name(),
                String.valueOf(cause.getMessage()),
                retrying);
    }
}
