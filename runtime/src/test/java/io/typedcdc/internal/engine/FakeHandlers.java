package io.typedcdc.internal.engine;

import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.RawChange;

/** A destination that is only an identity. Deciding its state must not touch anything else. */
class FakeHandlers implements Destination {
    private final Identity identity;

    FakeHandlers(Identity identity) {
        this.identity = identity;
    }

    @Override
    public Identity identity() {
        return identity;
    }

    @Override
    public CapturedTable<?, ?> source() {
        throw new AssertionError("The source was asked for");
    }

    @Override
    public void load(LoadedRows chunk) {
        throw new AssertionError("Rows were loaded");
    }

    @Override
    public void accept(RawChange<?, ?> change, boolean reprocessing) {
        throw new AssertionError("A change was delivered");
    }
}
