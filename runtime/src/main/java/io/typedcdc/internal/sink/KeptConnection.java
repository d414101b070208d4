package io.typedcdc.internal.sink;

import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.jdbc.KeptDb;
import java.time.Duration;
import java.util.function.Function;
import javax.sql.DataSource;

/** One connection for every call until it is closed or rests, since a plain data source may log in anew for each. */
final class KeptConnection implements Connections {
    private final KeptDb kept;

    KeptConnection(DataSource target, Duration timeout) {
        this.kept = new KeptDb(target, "target", timeout);
    }

    @Override
    public <T> T withoutTransaction(Function<Db, T> work) {
        return work.apply(kept.get());
    }

    @Override
    public <T> T inTransaction(Function<Db, T> work) {
        Db open = kept.get();
        return open.inTransaction(() -> work.apply(open));
    }

    @Override
    public void rest(boolean always) {
        kept.rest(always);
    }

    @Override
    public void abort() {
        kept.abort();
    }

    @Override
    public void close() {
        kept.close();
    }
}
