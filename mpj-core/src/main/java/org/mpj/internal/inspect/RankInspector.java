package org.mpj.internal.inspect;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mpj.internal.coll.CollectiveOperation;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Contexts;
import org.mpj.internal.p2p.UnexpectedMessage;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.WaitCondition;
import org.mpj.internal.progress.Waiters;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.report.ReportLine;

/** Finds a rank's {@link RankSnapshot}. It reads what the engine and the JVM know anyway, so a rank pays only when asked. */
public final class RankInspector {
    private static final Duration PATIENCE = Duration.ofMillis(200);
    private static final Duration REST = Duration.ofMillis(50);
    private static final int MOST_LINES = 3;
    private static final int MOST_AWAITED = 64;

    private final Contexts contexts;
    private final Messenger messenger;
    private final RankThreads rankThreads;
    private final Collection<? extends WaitCondition> withFutures;
    private final List<Waiters.Waiter> waiters;
    private final Set<Thread> threads;
    private final List<AwaitedOperation> awaited = new ArrayList<>();
    private final List<ReportLine> activities = new ArrayList<>();

    private RankInspector(Contexts contexts, RankThreads rankThreads, Collection<? extends WaitCondition> withFutures) {
        this.contexts = contexts;
        this.messenger = contexts.messenger;
        this.rankThreads = rankThreads;
        this.withFutures = withFutures;
        this.waiters = messenger.progress.waiters.all();
        this.threads = rankThreads.threads();
    }

    /**
     * Called without the lock.
     *
     * @param withFutures the requests that futures stand for
     * @param held describes what the rank holds that others may wait for
     * @param thorough whether to say what the rank is doing even if it is plainly not stuck
     */
    public static RankSnapshot of(
            Contexts contexts,
            RankThreads threads,
            Collection<? extends WaitCondition> withFutures,
            Supplier<List<ReportLine>> held,
            boolean thorough) {
        Progress progress = contexts.messenger.progress;
        if (!progress.tryLock(PATIENCE)) {
            return RankSnapshot.of(
                    RankSnapshot.State.BUSY,
                    new ThreadState(threads.joiner, true).describe().stream().toList());
        }
        try {
            return contexts.messenger.isStopped()
                    ? RankSnapshot.LEFT
                    : new RankInspector(contexts, threads, withFutures).take(held, thorough);
        } finally {
            progress.unlock();
        }
    }

    private RankSnapshot take(Supplier<List<ReportLine>> held, boolean thorough) {
        List<Thread> others = new ArrayList<>(threads);
        waiters.forEach(waiter -> others.remove(waiter.thread));
        boolean busy = isEngineBusy() || others.stream().anyMatch(RankInspector::isPlainlyRunning);
        if (busy && !thorough) {
            return RankSnapshot.of(RankSnapshot.State.BUSY, List.of());
        }
        List<ThreadState> states = others.stream().map(ThreadState::new).toList();
        waiters.forEach(waiter ->
                describe(AwaitedOperation.of(waiter.condition), CallLocation.of(waiter.thread.getStackTrace())));
        states.forEach(state -> state.describe().ifPresent(activities::add));
        describe(
                withFutures.stream()
                        .flatMap(request -> AwaitedOperation.of(request).stream())
                        .toList(),
                new CallLocation("future", ""));
        if (activities.isEmpty()) {
            activities.add(ReportLine.of("is in none of the program's code"));
        }
        addFew(held.get(), "holds ", activities);
        return new RankSnapshot(
                messenger.self().id().toString(),
                !busy && areStuck(states) ? RankSnapshot.State.STUCK : RankSnapshot.State.BUSY,
                messenger.progress.events
                        + rankThreads.calls
                        + states.stream().mapToLong(ThreadState::wakings).sum(),
                activities.stream()
                        .distinct()
                        .sorted(Comparator.comparing(ReportLine::before))
                        .toList(),
                unreceived(),
                awaited.stream()
                        .flatMap(this::peersOf)
                        .distinct()
                        .limit(MOST_AWAITED)
                        .map(RankInspector::id)
                        .toList(),
                messenger.peers.connections().stream()
                        .filter(Connection::isOpen)
                        .map(connection -> new RankSnapshot.Traffic(
                                id(connection.peer), connection.framesSent(), connection.framesReceived()))
                        .toList(),
                contexts.all().stream()
                        .flatMap(context -> IntStream.range(0, context.size()).mapToObj(context::peer))
                        .filter(peer -> peer.isForeign() && peer.gone() == null)
                        .distinct()
                        .map(RankInspector::id)
                        .toList());
    }

    /** A wait that the engine is going to end by itself, with an error of its own, counts too. */
    private boolean isEngineBusy() {
        return waiters.stream().anyMatch(waiter -> waiter.limited || waiter.condition.isMet())
                || Stream.concat(waiters.stream().map(waiter -> waiter.condition), withFutures.stream())
                        .flatMap(condition -> condition.pending().stream())
                        .anyMatch(part -> part instanceof CollectiveOperation collective && collective.mayEndByItself())
                || messenger.progress.waiters.wasBusyWithin(REST)
                || messenger.progress.hasDeferredTasks()
                || messenger.peers.connections().stream().anyMatch(Connection::isActive);
    }

    /** The JVM's thread that waits for the program's end looks as if it ran. */
    private static boolean isPlainlyRunning(Thread thread) {
        return thread.getState() == Thread.State.RUNNABLE && !thread.getName().equals("DestroyJavaVM");
    }

    /**
     * A thread that waits outside the library may wait for a stranger. That is ruled out if the JVM names whom it waits
     * for, and taken to be so if the rank has a wait in the library, or if it waits on a future and has one of the library's.
     */
    private boolean areStuck(List<ThreadState> states) {
        if (states.stream().anyMatch(ThreadState::mayAct)
                || RankThreads.shared().stream().map(ThreadState::new).anyMatch(ThreadState::mayAct)) {
            return false;
        }
        List<ThreadState> waiting = states.stream()
                .filter(state -> state.kind == ThreadState.Kind.WAITING)
                .toList();
        return !waiters.isEmpty()
                || (!waiting.isEmpty()
                        && waiting.stream()
                                .allMatch(state -> (state.waitsOnAFuture() && !awaited.isEmpty())
                                        || state.waitsForOneOf(threads)));
    }

    private void describe(List<AwaitedOperation> operations, CallLocation site) {
        awaited.addAll(operations);
        addFew(
                operations.stream().map(operation -> operation.describe(site)).toList(),
                site.call() + ", and for ",
                activities);
    }

    private static void addFew(List<ReportLine> lines, String beforeTheRest, List<ReportLine> target) {
        lines.stream().limit(MOST_LINES).forEach(target::add);
        if (lines.size() > MOST_LINES) {
            target.add(ReportLine.of(beforeTheRest + (lines.size() - MOST_LINES) + " more"));
        }
    }

    private Stream<Peer> peersOf(AwaitedOperation operation) {
        Context context = operation.context();
        return operation.peer() == Context.ANY_SOURCE
                ? IntStream.range(0, context.size()).mapToObj(context::peer).filter(peer -> peer != messenger.self())
                : operation.from().stream().map(context::peer);
    }

    /** Those that nearly match come first. */
    private List<ReportLine> unreceived() {
        List<AwaitedOperation> receives = awaited.stream().limit(MOST_AWAITED).toList();
        List<ReportLine> near = new ArrayList<>();
        List<ReportLine> far = new ArrayList<>();
        for (Context context : contexts.all()) {
            for (UnexpectedMessage message : context.unexpected()) {
                String miss = receives.stream()
                        .map(operation -> operation.nearMiss(context, message))
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse("");
                (miss.isEmpty() ? far : near).add(message.describe(context, miss));
            }
        }
        near.addAll(far);
        List<ReportLine> lines = new ArrayList<>();
        addFew(near, "and ", lines);
        return lines;
    }

    private static String id(Peer peer) {
        return peer.id().toString();
    }
}
