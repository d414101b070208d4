package io.typedcdc.internal.engine;

import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import java.time.LocalDateTime;
import java.util.List;

/**
 * A chunk of a load.
 *
 * @param began the commit after which the load began
 * @param readAt the time on the source's clock
 * @param before how many rows the earlier chunks had
 * @param followed whether the destination has had changes during the load, and so may have some of the rows already
 */
public record LoadedRows(
        List<RawChange<?, ?>> rows, Poll.Commit began, LocalDateTime readAt, long before, boolean followed) {}
