package io.typedcdc.internal.sink;

import static java.util.Objects.requireNonNullElse;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.internal.apply.BadRow;
import io.typedcdc.internal.jdbc.DatabaseException;
import java.util.stream.Stream;

/** Tells which failures one row may explain, and puts them into words that quote no value. */
final class RowFailures {
    private RowFailures() {}

    static boolean mayBeTheRows(CdcException failure) {
        return (failure.code() == Code.HANDLER_FAILED || failure.code() == Code.VALUE_REJECTED)
                && !failure.isTransient()
                && BadRow.mayCause(failure);
    }

    /** The user's exceptions may quote values, so only our own messages are repeated. */
    static String reasonOf(CdcException failure) {
        Throwable cause = requireNonNullElse(failure.getCause(), failure);
        if (failure.code() == Code.VALUE_REJECTED) {
            return String.valueOf((cause instanceof CdcException ? cause : failure).getMessage());
        }
        return cause.getClass().getName()
                + DatabaseException.in(cause)
                        .map(it -> " (" + it.redacted("write").failure().getMessage() + ")")
                        .orElseGet(() -> Stream.of(cause.getStackTrace())
                                .findFirst()
                                .map(frame -> " at " + frame)
                                .orElse(""));
    }

    /** Follows the message about a change for which there is no room. */
    static String atTheLimit(SinkConfig config) {
        return " It was not set aside, since sync " + config.name() + " may have no more than " + config.mostRejected()
                + " open in typed_cdc_rejected. Retry or discard those with RejectedChanges, or give setAsideRejected a higher limit.";
    }
}
