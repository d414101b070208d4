package io.typedcdc.internal.engine;

import io.typedcdc.CdcGapException;
import io.typedcdc.CdcGapException.Reason;
import io.typedcdc.internal.source.Bookmark;
import java.util.Optional;

/** Has no gap until a test opens one. */
final class FakeGapCheck implements GapCheck {
    private Optional<CdcGapException> other = Optional.empty();
    private Optional<CdcGapException> missing = Optional.empty();

    CdcGapException replaceTable() {
        other = Optional.of(new CdcGapException(Reason.INSTANCE_REPLACED, "replaced"));
        return other.orElseThrow();
    }

    CdcGapException purge() {
        missing = Optional.of(new CdcGapException(Reason.PURGED, "purged"));
        return missing.orElseThrow();
    }

    @Override
    public Optional<CdcGapException> otherSource(Destination destination, Identity known, Bookmark position) {
        return other;
    }

    @Override
    public Optional<CdcGapException> missingChanges(Destination destination, Identity known, Bookmark position) {
        return missing;
    }
}
