package io.typedcdc.internal.engine;

import static java.util.Objects.requireNonNull;

import io.typedcdc.CdcException;
import io.typedcdc.CdcException.Code;
import io.typedcdc.SyncResult;
import io.typedcdc.SyncStatus;
import io.typedcdc.internal.source.Bookmark;
import io.typedcdc.internal.source.Gaps;
import io.typedcdc.internal.source.Poll;
import io.typedcdc.internal.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One instance of a sync. A run is a series of steps: it looks at the checkpoint and the source, gives each destination a
 * state, and does a {@link Cycle}, until nothing is left to load or to apply. One thread at a time may use it.
 */
public final class Engine {
    private static final int POLL_ATTEMPTS = 3;

    /** The window size is in changes, or loaded rows, to a commit. If windows grow, a backlog's may take more. */
    public record Settings(String name, Start start, int windowSize, boolean windowsGrow, int loadConnections) {}

    private final Sink sink;
    private final OwnRequests ownRequests;
    private final EngineContext context;
    private final Loads loads;
    private final SyncLog log;
    private Checkpoint checkpoint = Checkpoint.none(List.of());
    private @Nullable Plan plan;
    private Map<Destination, String> ids = Map.of();
    private @Nullable Cycle cycle;

    /** Whether another instance has changed the states since this one, standing by, looked for its own among them. */
    private boolean statesHaveMoved;

    private boolean standsBy;

    /** The failure that this instance has stored as one that it keeps trying after. */
    private @Nullable CdcException retried;

    /** Whether the plan was made before this run. */
    private boolean planIsOlder;

    /** A run takes requests at its start only. Otherwise a handler that asks for reloads could keep it from ending. */
    private boolean takesRequests = true;

    public Engine(
            Settings settings, Source source, Sink sink, OwnRequests ownRequests, Progress progress, Clock clock) {
        this.sink = sink;
        this.ownRequests = ownRequests;
        this.context = new EngineContext(settings, source, progress, clock);
        this.loads = new Loads(context);
        this.log = new SyncLog(settings.name());
    }

    /** Says whether somebody waits for each change from now on, so that no long piece of work may hold the others up. */
    public void setStarted(boolean started) {
        loads.setStarted(started);
    }

    public void setTurns(Turns turns) {
        loads.setTurns(turns);
    }

    /** Whether the next step begins with a poll, so that a {@link #rest} wastes little. */
    public boolean isBetweenCycles() {
        return cycle == null;
    }

    /** Drops what has been read ahead, and gives back the connections that are a pool's. It keeps what it knows of the tables. */
    public void rest() {
        disconnectOnFailure(() -> {
            cycle = null;
            loads.end();
            sink.rest(loads.turns().areLimited());
            context.source().rest(loads.turns().areLimited());
            return true;
        });
    }

    /** Checks the configuration against both databases. */
    public void check() {
        atWork(() -> {
            read(Lease.NONE);
            return poll();
        });
        planIsOlder = true;
    }

    /**
     * Does one bounded piece of work, with one commit at most. After a failure the next step begins from what is stored.
     *
     * @return how the run ended; empty if it has more to do
     */
    public Optional<SyncResult.Outcome> step(Lease lease) {
        try {
            return stepOrDisconnect(lease);
        } catch (Redo e) {
            return Optional.empty();
        }
    }

    private Optional<SyncResult.Outcome> stepOrDisconnect(Lease lease) {
        return atWork(() -> {
            // A swap holds its locks until it is committed, so the rest of the cycle waits for the next poll.
            cycle = loads.swaps().isReady() ? null : cycle;
            Optional<SyncResult.Outcome> outcome =
                    cycle != null ? unlessStale(() -> work(requireNonNull(cycle), lease)) : look(lease);
            takesRequests |= outcome.isPresent();
            planIsOlder |= outcome.isPresent();
            return outcome;
        });
    }

    /** Lets an instance that stands by take over at once. What this one kept trying after has now stopped it. */
    public void release(Lease lease) {
        if (retried != null) {
            storeStop(retried, false);
        }
        Checkpoint stored = sink.read();
        if (lease.isHeldIn(stored.lease())) {
            sink.commit(stored, () -> stored.withLease(""));
        }
    }

    /** For after a step has failed. It leaves no connection open. */
    public void storeStop(CdcException cause, boolean retrying) {
        retried = retrying ? cause : null;
        try {
            sink.storeStop(cause, retrying);
        } finally {
            sink.close();
        }
    }

    /** Breaks off the step that another thread is taking. */
    public void abort() {
        loads.swaps().abort();
        context.source().abort();
        sink.abort();
    }

    /** Gives the connections back, and forgets all that was read through them. */
    public void disconnect() {
        cycle = null;
        loads.swaps().cancel();
        loads.end();
        plan = null;
        takesRequests = true;
        context.source().close();
        sink.close();
    }

    private <T> T atWork(Supplier<T> work) {
        return disconnectOnFailure(() -> {
            context.progress().requireOpen();
            context.progress().began();
            return work.get();
        });
    }

    private <T> T disconnectOnFailure(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            disconnect();
            throw e;
        }
    }

    /** What looks like a gap, or like foreign rows, may be the work of another instance since the checkpoint was read. */
    private <T> T unlessStale(Supplier<T> work) {
        try {
            return work.get();
        } catch (CdcException e) {
            if (e.code() == Code.VALUE_REJECTED && planIsOlder) {
                // The target's column may have been widened since.
                throw new TryAgain(e.code(), String.valueOf(e.getMessage()), e.getCause());
            }
            boolean verdict = e.code() == Code.GAP || e.code() == Code.TARGET_UNSUITABLE;
            throw verdict && sink.read().revision() != checkpoint.revision()
                    ? Checkpoint.superseded(context.settings().name())
                    : e;
        }
    }

    private Optional<SyncResult.Outcome> look(Lease lease) {
        long began = context.clock().now();
        read(lease);
        boolean stoodBy = standsBy;
        standsBy = !lease.isAvailable(checkpoint.lease());
        log.turned(stoodBy, standsBy);
        if (standsBy) {
            retried = null;
            loads.swaps().cancel();
            loads.end();
            if (ownRequests.open().isEmpty()) {
                // The instance that works may be a version that lacks some of these destinations.
                ids = statesHaveMoved ? Matching.of(List.copyOf(ids.keySet()), checkpoint) : ids;
                statesHaveMoved = false;
                context.progress().at(ids, checkpoint);
                checkpoint.appliedTo(ids.values()).ifPresent(context.progress()::applied);
                return Optional.of(SyncResult.Outcome.STANDING_BY);
            }
            sink.takeLease(lease.renew(checkpoint.lease()));
            return Optional.empty();
        }
        Optional<Checkpoint> swapped =
                loads.swaps().commitIfReady(checkpoint, next -> next.withLease(lease.renew(next.lease())));
        if (swapped.isPresent()) {
            checkpoint = swapped.get();
            return Optional.empty();
        }
        Poll poll = poll();
        if (loads.areUnderWay()) {
            context.progress().report();
        }
        // Another instance may have taken the lease while this one was planning.
        return lease.isAvailable(checkpoint.lease()) ? unlessStale(() -> begin(poll, lease, began)) : Optional.empty();
    }

    private Optional<SyncResult.Outcome> begin(Poll poll, Lease lease, long began) {
        Destinations destinations = requireNonNull(plan).destinations();
        Gaps gaps = new Gaps(poll, context.source().timeline());
        if (gaps.lagsBehind(checkpoint.position())
                || checkpoint.states().keySet().stream()
                        .map(checkpoint::positionOf)
                        .anyMatch(gaps::lagsBehind)) {
            context.progress()
                    .warn(
                            "waits for its source, which is read-only and has not reached the checkpoint. A secondary that lags will. If it is a restored copy instead, connect to the primary.");
            return end(SyncResult.Outcome.CAPTURE_NOT_READY, lease);
        }
        Start.Point start = poll.readyHead()
                .flatMap(head -> checkpoint.hasBegun()
                        ? Optional.of(new Start.Point(Bookmark.of(head), null))
                        : context.settings().start().find(head, context.source().timeline(), gaps))
                .orElse(null);
        if (start == null) {
            return end(SyncResult.Outcome.CAPTURE_NOT_READY, lease);
        }
        if (reconcile(destinations, poll, gaps, start, lease)) {
            return Optional.empty();
        }
        destinations.linked().stream()
                .flatMap(List::stream)
                .forEach(copy -> copy.holdBack(stateOf(copy).holding() != null));
        boolean loading = checkpoint.anyOf(ids.values(), state -> state.isLoading() || state.isReplacing())
                || loads.swaps().arePending(destinations, ids, checkpoint);
        context.progress().entered(loading ? SyncStatus.Phase.LOADING : SyncStatus.Phase.STREAMING);

        if (!loads.turns().mayWork()) {
            return Optional.empty();
        }
        cycle = new Cycle(context, loads, destinations, ids, poll, began);
        return work(cycle, lease);
    }

    private void read(Lease lease) {
        Checkpoint stored = sink.read();
        if (!stored.states().equals(checkpoint.states())) {
            // Whoever changed them may have changed the tables too.
            plan = null;
            statesHaveMoved = true;
            ids.forEach((destination, id) -> {
                if (checkpoint.states().containsKey(id)
                        && !stored.states().containsKey(id)
                        && lease.isHeldIn(stored.lease())) {
                    throw new CdcException(
                            Code.INVALID_ARGUMENT,
                            "Sync " + context.settings().name() + " was at work on "
                                    + destination.identity().label()
                                    + ", which somebody has forgotten. Run again to have it begin anew, without its changes after "
                                    + checkpoint.positionOf(id).lsn() + ".");
                }
            });
        }
        checkpoint = stored;
        if (loads.isStarted() && !context.source().isConnected()) {
            // A source that does not answer must not cost the other syncs a connection to their target.
            sink.rest(loads.turns().areLimited());
        }
    }

    /**
     * Polls with a plan that is as new as the poll's maximum. Capture records DDL before it passes it, so a column that was
     * dropped is noticed before the NULLs that it leaves are read.
     */
    private Poll poll() {
        for (int attempt = 1; ; attempt++) {
            Plan current = plan == null || plan.isOutdated() || attempt > 1 ? replan() : plan;
            ids = current.idsIn(checkpoint);
            Bookmark earliest = checkpoint.earliest(ids.values());
            context.progress().at(ids, checkpoint);
            Optional<Poll> poll = context.source().poll(current.tables(), earliest.lsn(), attempt >= POLL_ATTEMPTS);
            if (poll.isPresent()) {
                context.progress().polled(poll.get());
                return poll.get();
            }
            context.progress().requireOpen();
        }
    }

    private Plan replan() {
        Plan made = new Plan(context.source(), sink, context.clock());
        made.tables().stream()
                .flatMap(table -> table.drift().stream())
                .forEach(finding -> context.progress().warn("goes on despite schema drift: " + finding));
        // Planning may have stored requests.
        checkpoint = sink.read();
        takesRequests = true;
        plan = made;
        planIsOlder = false;
        return made;
    }

    /** Gives every destination the state that it goes on in, and tells whether that took a commit. */
    private boolean reconcile(Destinations destinations, Poll poll, Gaps gaps, Start.Point start, Lease lease) {
        List<ReloadRequest> requests = takesRequests
                ? Stream.concat(checkpoint.requests().stream(), ownRequests.open().stream())
                        .toList()
                : List.of();
        Transitions transitions =
                new Transitions(context.settings().name(), GapCheck.of(gaps), Bookmark.of(requireNonNull(poll.head())));
        Reconciliation reconciliation = new Reconciliation(checkpoint, ids, transitions, requests);
        Checkpoint next = reconciliation.result(
                destinations.linked(),
                start,
                context.settings().start().loads(),
                checkpoint.redo() ? context.source().timeline().overlapEndingNow() : null);
        loads.swaps().cancelUnlessFor(next);
        boolean changed = !next.equals(checkpoint);
        if (changed) {
            Checkpoint before = checkpoint;
            List<TableCopy> stale = reconciliation.withStaleRows(next);
            stale.stream()
                    .filter(copy -> next.stateOf(requireNonNull(ids.get(copy))).holding() != null)
                    .forEach(TableCopy::createWorkTable);
            commit(lease, () -> {
                for (TableCopy copy : stale) {
                    copy.discardHeldRows();
                    Optional.ofNullable(checkpoint.states().get(ids.get(copy)))
                            .map(DestinationState::holding)
                            .map(DestinationState.Holding::workTable)
                            .filter(former -> !former.equals(copy.workTable()))
                            .ifPresent(copy::discardRowsOf);
                }
                return next;
            });
            log.reconciled(ids, before, checkpoint, transitions);
        }
        ownRequests.carriedOut(requests);
        takesRequests = false;
        next.states().values().stream()
                .filter(DestinationState::absent)
                .map(state -> state.identity().label())
                .forEach(label -> context.progress()
                        .warn("keeps the position of " + label
                                + ", which this program does not have, and purges wait for it. If it has gone for good, call "
                                + Remedies.forget(context.settings().name(), List.of(label)) + "."));
        return changed;
    }

    private Optional<SyncResult.Outcome> work(Cycle current, Lease lease) {
        Task task = current.task(checkpoint);
        if (task != null) {
            CommitCounts counts = new CommitCounts(context.progress(), context.clock());
            Checkpoint before = checkpoint;
            Supplier<Checkpoint> piece = task.next(checkpoint, counts);
            commit(lease, () -> {
                Checkpoint next = piece.get();
                if (counts.total() > 0) {
                    context.progress().beforeCheckpoint();
                }
                return next;
            });
            log.worked(ids, before, checkpoint);
            context.progress().advanced(counts.summary());
            clearStop();
        }
        if (current.task(checkpoint) != null) {
            return Optional.empty();
        }
        cycle = null;
        return current.outcome(checkpoint).flatMap(outcome -> {
            if (outcome != SyncResult.Outcome.LOAD_SETTLING
                    && ownRequests.open().isEmpty()) {
                context.progress().applied(checkpoint.earliest(ids.values()).lsn());
            }
            return end(outcome, lease);
        });
    }

    /** Shows instances that stand by that this one is alive, if no commit has done so lately. */
    private Optional<SyncResult.Outcome> end(SyncResult.Outcome outcome, Lease lease) {
        if (lease.isDue(checkpoint.lease())) {
            commit(lease, () -> checkpoint);
        }
        clearStop();
        return Optional.of(outcome);
    }

    private void clearStop() {
        retried = null;
        sink.clearStop();
    }

    private void commit(Lease lease, Supplier<Checkpoint> work) {
        checkpoint = sink.commit(checkpoint, () -> {
            Checkpoint next = work.get();
            context.progress().requireOpen();
            return next.withLease(lease.renew(next.lease()));
        });
        context.progress().at(ids, checkpoint);
    }

    private DestinationState stateOf(Destination destination) {
        return checkpoint.stateOf(requireNonNull(ids.get(destination)));
    }
}
