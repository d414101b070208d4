package io.typedcdc.internal.engine;

import io.typedcdc.CdcException;

/** The sink has rolled back, and has learnt from the failure how to get further. The work begins again at once. */
public final class Redo extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Redo(CdcException failure) {
        super(failure);
    }
}
