package io.typedcdc.connect;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.CdcTable;
import io.typedcdc.Lsn;
import io.typedcdc.Position;
import io.typedcdc.StartPoint;
import io.typedcdc.internal.engine.Checkpoint;
import io.typedcdc.internal.engine.Clock;
import io.typedcdc.internal.engine.Destination;
import io.typedcdc.internal.engine.DestinationState;
import io.typedcdc.internal.engine.Destinations;
import io.typedcdc.internal.engine.Identity;
import io.typedcdc.internal.engine.LoadedRows;
import io.typedcdc.internal.engine.ReloadRequest;
import io.typedcdc.internal.engine.Sink;
import io.typedcdc.internal.engine.Start;
import io.typedcdc.internal.model.TableSpec;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.CapturedTable;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.PageSize;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.RawChange;
import io.typedcdc.internal.source.TableIdentity;
import io.typedcdc.internal.source.Timeline;
import io.typedcdc.internal.sync.StartPoints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.jspecify.annotations.Nullable;

/**
 * One database's records and offset. A commit is done once its records are in the outbox: the worker stores an offset only with all
 * the records before it, and a task whose records fail to arrive is replaced by one that begins from what is stored.
 */
final class KafkaSink implements Sink {
    /** A window ends at the next commit once its raw rows weigh this much, and goes out in pieces at twice that. */
    private static final long FULL = PageSize.BUDGET;

    private static final Schema HEARTBEAT_KEY = SchemaBuilder.struct()
            .name("io.debezium.connector.common.ServerNameKey")
            .version(1)
            .field("serverName", Schema.STRING_SCHEMA)
            .build();
    private static final Schema HEARTBEAT_VALUE = SchemaBuilder.struct()
            .name("io.debezium.connector.common.Heartbeat")
            .version(1)
            .field("ts_ms", Schema.INT64_SCHEMA)
            .build();

    private final Settings settings;
    private final String database;
    private final Outbox outbox;
    private final Map<String, String> partition;
    private final SourceBlocks sourceBlocks;
    private final @Nullable Lsn start;
    private Patterns reload;
    private Checkpoint checkpoint;
    private final Map<Integer, Position> sent;
    private final Map<Integer, String> keys;
    private List<CapturedTable<?, ?>> described = List.of();

    /** The last that went out, which the records inside a piece repeat. */
    private Map<String, ?> offset;

    private Checkpoint published = Checkpoint.none(List.of());
    private long publishedAt;
    private List<ReleasableRecord> piece = new ArrayList<>();
    private final Map<Integer, Position> inPiece = new HashMap<>();
    private long weight;
    private boolean split;
    private BooleanSupplier isOutdated = () -> false;
    private Runnable onOpen = () -> {};

    KafkaSink(Settings settings, String database, @Nullable Map<String, ?> stored, Outbox outbox) {
        Offset read = Offset.read(settings.syncName(database), stored);
        this.settings = settings;
        this.database = database;
        this.outbox = outbox;
        this.partition = Offset.partition(settings, database);
        this.sourceBlocks = new SourceBlocks(settings.getString(Settings.PREFIX), database);
        this.start = read.start();
        this.reload = read.reload();
        this.checkpoint = read.checkpoint();
        this.sent = new HashMap<>(read.sent());
        this.keys = new HashMap<>(read.keys());
        this.offset = stored == null ? Map.of() : stored;
    }

    /** The engine tells a sink when it has described the tables anew, and asks it once a minute whether to. */
    void watch(Runnable opened, BooleanSupplier outdated) {
        onOpen = opened;
        isOutdated = outdated;
    }

    SourceBlocks sourceBlocks() {
        return sourceBlocks;
    }

    /** A position that an offset gave holds for the tables that the connector begins with, and not for those that join later. */
    Start start() {
        return new Start() {
            @Override
            public boolean loads() {
                return settings.loads() && (start == null || checkpoint.hasBegun());
            }

            @Override
            public Optional<Point> find(Poll.Commit head, Timeline timeline, Gaps gaps) {
                return new StartPoints(start == null ? StartPoint.now() : StartPoint.after(start))
                        .find(head, timeline, gaps);
            }
        };
    }

    TableChoice.Stored stored() {
        TableChoice.Stored stored = new TableChoice.Stored(new HashMap<>(), new HashMap<>());
        checkpoint.states().forEach((id, state) -> {
            TableIdentity table = state.identity().source();
            stored.positions().put(table.name(), checkpoint.positionOf(id).lsn());
            Optional.ofNullable(keys.get(table.objectId()))
                    .ifPresent(key -> stored.keys().put(table.name(), key));
        });
        return stored;
    }

    @Override
    public Checkpoint read() {
        return checkpoint;
    }

    @Override
    public Destinations open(Map<CdcTable<?, ?>, CapturedTable<?, ?>> tables) {
        onOpen.run();
        described = List.copyOf(tables.values());
        described.forEach(this::admit);
        requestReloads(tables.values().stream().map(CapturedTable::spec).toList());
        return new Topics(
                tables.values().stream().<Destination>map(Topic::new).toList(),
                () -> split || weight >= FULL,
                isOutdated);
    }

    private void admit(CapturedTable<?, ?> table) {
        int id = table.identity().objectId();
        for (DestinationState state : checkpoint.states().values()) {
            if (state.identity().source().objectId() == id) {
                TopicChecks.requireNothingRevealed(
                        table, state.identity().source().name(), settings);
                TopicChecks.requireSameKey(
                        table, reload.match(table.spec().table().toString()) ? null : keys.get(id));
            }
        }
        keys.put(id, TopicChecks.keyOf(table));
    }

    /** A table that joins without a load was captured before it was noticed, so it begins with the oldest change that there is. */
    private Checkpoint withEarlyStarts(Checkpoint from, Checkpoint next) {
        if (!from.hasBegun() || from.states().keySet().containsAll(next.states().keySet())) {
            return next;
        }
        Map<String, DestinationState> states = new HashMap<>(next.states());
        states.replaceAll((id, state) -> from.states().containsKey(id) || state.isLoading()
                ? state
                : described.stream()
                        .filter(table -> table.identity().objectId()
                                == state.identity().source().objectId())
                        .flatMap(table -> table.floor().stream())
                        .findFirst()
                        .map(floor -> state.at(new Bookmark(floor.previous(), null)))
                        .orElse(state));
        return next.withStates(states);
    }

    private void requestReloads(List<TableSpec> specs) {
        reload.unmatched(specs.stream().map(spec -> spec.table().toString()).toList())
                .forEach(pattern -> {
                    throw new CdcException(
                            Code.INVALID_ARGUMENT,
                            "The offset asks to reload " + pattern
                                    + ", and the connector follows no such schema.table. Correct the offset.");
                });
        List<ReloadRequest> requests = new ArrayList<>(checkpoint.requests());
        specs.stream()
                .filter(spec -> reload.match(spec.table().toString()))
                .forEach(spec -> requests.add(ReloadRequest.forEntity(spec.entity(), spec.table())));
        checkpoint = new Checkpoint(
                checkpoint.revision(), checkpoint.position(), "", checkpoint.states(), requests, checkpoint.redo());
        reload = new Patterns(List.of());
    }

    @Override
    public Checkpoint commit(Checkpoint from, Supplier<Checkpoint> work) {
        sourceBlocks.restart();
        try {
            checkpoint = withEarlyStarts(from, work.get()).withRevision(from.revision() + 1);
            // A table that loads, or that has got past its mark, has no more use for it.
            sent.entrySet()
                    .removeIf(mark -> positionOf(state -> !state.isLoading()
                                    && state.identity().source().objectId() == mark.getKey())
                            .filter(mark.getValue().commitLsn()::isAfter)
                            .isEmpty());
            if (!piece.isEmpty() || split || !checkpoint.states().equals(published.states())) {
                publish();
            }
            return checkpoint;
        } finally {
            outbox.abandon(this);
            split = false;
            clearPiece();
        }
    }

    /** Stores how far an idle database has been read, so that cleanup does not overtake its offset. */
    void heartbeatIfDue() {
        if (checkpoint.hasBegun()
                && !checkpoint.position().equals(published.position())
                && published.hasBegun()
                && Clock.SYSTEM.since(publishedAt).compareTo(settings.duration(Settings.HEARTBEAT)) >= 0) {
            publish();
        }
    }

    private void publish() {
        send(true);
        published = checkpoint;
        publishedAt = Clock.SYSTEM.now();
    }

    /** A Kafka transaction that is aborted still stores its offsets, so there they must not say that anything was sent. */
    private void sendIfFull() {
        if (weight >= 2 * FULL) {
            if (!outbox.canAbort()) {
                sent.putAll(inPiece);
            }
            split = true;
            send(false);
        }
    }

    /**
     * Connect stores an offset only with a record that it sends. Where a transformation may drop the last one, a heartbeat follows
     * it; and where the piece commits as a whole, every record has the offset, in case that is dropped too.
     */
    private void send(boolean whole) {
        offset = Offset.write(settings.syncName(database), checkpoint, sent, keys);
        boolean mayDrop = settings.mayDropRecords();
        int first = mayDrop && whole && outbox.canAbort() ? 0 : Math.max(0, piece.size() - 1);
        piece.subList(first, piece.size()).replaceAll(record -> record.withOffset(offset));
        if (piece.isEmpty() || mayDrop) {
            String server = settings.getString(Settings.PREFIX);
            add(
                    settings.getString(Settings.HEARTBEAT_PREFIX) + "." + server,
                    new Struct(HEARTBEAT_KEY).put("serverName", server),
                    new Struct(HEARTBEAT_VALUE).put("ts_ms", System.currentTimeMillis()),
                    new ConnectHeaders());
        }
        // Even heartbeats must not pile up while the task is paused.
        outbox.put(this, piece, weight + offset.toString().length(), whole);
        clearPiece();
    }

    private void clearPiece() {
        piece = new ArrayList<>();
        inPiece.clear();
        weight = 0;
    }

    private void add(String topic, @Nullable Struct key, @Nullable Struct value, ConnectHeaders headers) {
        piece.add(new ReleasableRecord(partition, offset, topic, key, value, headers));
    }

    private Optional<Lsn> positionOf(Predicate<DestinationState> table) {
        return checkpoint.states().entrySet().stream()
                .filter(state -> table.test(state.getValue()))
                .map(state -> checkpoint.positionOf(state.getKey()).lsn())
                .findFirst();
    }

    /** Connect runs one task for a database, and fences those before it. */
    @Override
    public void takeLease(String lease) {}

    @Override
    public void abort() {}

    @Override
    public void close() {}

    /** One table's way into the sink. */
    private final class Topic implements Destination {
        private final CapturedTable<?, ?> table;
        private final Identity identity;
        private final Integer id;
        private final TableRecords records;

        Topic(CapturedTable<?, ?> table) {
            this.table = table;
            this.identity = new Identity(table.identity(), table.spec().entity(), null);
            this.id = table.identity().objectId();
            this.records = new TableRecords(table.source(), database, settings);
        }

        @Override
        public Identity identity() {
            return identity;
        }

        @Override
        public CapturedTable<?, ?> source() {
            return table;
        }

        /** No offset could say that a part of a chunk was sent, so a chunk stays in one piece. */
        @Override
        public void load(LoadedRows chunk) {
            sendIfFull();
            chunk.rows()
                    .forEach(row -> write(row, sourceBlocks.of(table.identity().name(), row)));
        }

        @Override
        public void accept(RawChange<?, ?> change, boolean reprocessing) {
            Struct origin = sourceBlocks.of(table.identity().name(), change);
            Position mark = sent.get(id);
            if (mark == null || change.position().compareTo(mark) > 0) {
                sendIfFull();
                write(change, origin);
                inPiece.put(id, change.position());
            }
        }

        private void write(RawChange<?, ?> change, Struct origin) {
            records.write(change, origin, KafkaSink.this::add);
            weight += PageSize.weighRows(change);
        }
    }
}
