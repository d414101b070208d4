package io.typedcdc;

import io.typedcdc.internal.control.Consumers;
import io.typedcdc.internal.jdbc.Db;
import io.typedcdc.internal.sink.Checkpoints;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Leads from the consumers that a caller lists to the others in their targets. */
final class ListedConsumers {
    record Sync(String name, DataSource target) implements CdcConsumer {
        @Override
        public Optional<Lsn> passed() {
            try (Db db = Db.open(target, "target")) {
                return Checkpoints.read(db, name).passed();
            }
        }

        /** A data source's text can hold its URL. */
        @Override
        public String toString() {
            return "sync " + name;
        }
    }

    private ListedConsumers() {}

    /** The syncs and jobs in the listed ones' targets that read these tables, listed or not. */
    static List<CdcConsumer> beside(List<? extends CdcConsumer> listed, Db source, List<CdcTable<?, ?>> tables) {
        return listed.stream()
                .flatMap(ListedConsumers::targetOf)
                .distinct()
                .flatMap(target -> Consumers.foundIn(target, source, tables).stream())
                .toList();
    }

    private static Stream<DataSource> targetOf(CdcConsumer consumer) {
        if (consumer instanceof CdcControl control) {
            return Stream.of(control.job().states());
        }
        return consumer instanceof Sync sync ? Stream.of(sync.target()) : Stream.empty();
    }
}
