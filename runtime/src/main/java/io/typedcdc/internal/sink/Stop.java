package io.typedcdc.internal.sink;

import java.time.Instant;

/**
 * What stopped a sync, or keeps it trying. It is stored until any instance gets on.
 *
 * @param code the name of a {@code CdcException.Code}
 * @param message the cause and the remedy. Like every message, it has no row value but the key
 */
public record Stop(Instant since, String code, String message, boolean retrying) {}
