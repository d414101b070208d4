package io.typedcdc.internal.engine;

import io.typedcdc.CdcGapException;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Gaps;
import java.util.Optional;

/** Whether a destination can go on from its position, and what the user can do if not. */
interface GapCheck {
    String RELOAD = "The checkpoint has not moved. Call reload() with this table, and run again.";

    /** Whether the table, or the log, is not the one that the destination has read so far. */
    Optional<CdcGapException> otherSource(Destination destination, Identity known, Bookmark position);

    Optional<CdcGapException> missingChanges(Destination destination, Identity known, Bookmark position);

    static GapCheck of(Gaps gaps) {
        return new GapCheck() {
            @Override
            public Optional<CdcGapException> otherSource(Destination destination, Identity known, Bookmark position) {
                String elsewhere = "If the sync is connected to the wrong database, correct that. ";
                return gaps.otherTable(destination.source(), known.source(), elsewhere + RELOAD)
                        .or(
                                () -> gaps.otherLog(
                                        destination.source(),
                                        position,
                                        elsewhere
                                                + "If it was restored, its LSNs are being used again: call reload() with all of the sync's tables."));
            }

            @Override
            public Optional<CdcGapException> missingChanges(
                    Destination destination, Identity known, Bookmark position) {
                return gaps.missingChanges(destination.source(), known.source().instances(), position.lsn(), RELOAD);
            }
        };
    }
}
