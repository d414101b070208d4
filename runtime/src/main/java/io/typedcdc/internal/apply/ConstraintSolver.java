package io.typedcdc.internal.apply;

import io.typedcdc.CdcException;
import java.util.Optional;

/** Carries out the writes that wait in some replicas' work tables, so that the target's constraints hold. */
interface ConstraintSolver {
    /** Empties the work tables, or stops half way at a write that no order allows. The caller then rolls back. */
    Optional<RefusedWrite> run();

    /** Goes on without a write that {@link #run} has stopped at, to find further ones, and says that the sync has stopped. */
    CdcException stopAt(RefusedWrite first, String when);

    /** Finds the row that a failure came from, when it took the transaction with it and so told nothing. */
    Optional<RefusedWrite> findCulprit();
}
