package io.typedcdc.internal.sink;

import io.typedcdc.internal.jdbc.Db;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One connection for every call until it is closed, since a plain data source may log in anew for each. */
final class KeptConnection implements Connections {
    private final DataSource target;
    private final Duration timeout;
    private volatile @Nullable Db db;

    KeptConnection(DataSource target, Duration timeout) {
        this.target = target;
        this.timeout = timeout;
    }

    @Override
    public <T> T withoutTransaction(Function<Db, T> work) {
        return work.apply(db());
    }

    @Override
    public <T> T inTransaction(Function<Db, T> work) {
        Db open = db();
        return open.inTransaction(() -> work.apply(open));
    }

    private Db db() {
        Db open = db;
        if (open == null) {
            open = Db.open(target, "target", timeout);
            db = open;
        }
        return open;
    }

    @Override
    public void abort() {
        Optional.ofNullable(db).ifPresent(Db::abort);
    }

    @Override
    public void close() {
        Db open = db;
        db = null;
        Optional.ofNullable(open).ifPresent(Db::close);
    }
}
