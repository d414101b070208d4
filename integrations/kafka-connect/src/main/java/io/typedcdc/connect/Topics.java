package io.typedcdc.connect;

import io.typedcdc.Lsn;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.engine.Destinations;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * A database's tables as destinations. None of them is a replica, so nothing is ever held back.
 *
 * @param full whether the window should end
 */
record Topics(List<Destination> all, BooleanSupplier full, BooleanSupplier outdated) implements Destinations {

    @Override
    public boolean isOutdated() {
        return outdated.getAsBoolean();
    }

    @Override
    public void endTransaction(Lsn commit, Replay replay) {}

    @Override
    public boolean needCommit() {
        return full.getAsBoolean();
    }
}
