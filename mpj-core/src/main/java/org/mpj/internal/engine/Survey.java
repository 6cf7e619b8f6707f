package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.report.ReportLine;

/** Finds a rank's {@link RankSnapshot}. It reads what the engine and the JVM know anyway, so a rank pays only when asked. */
public final class Survey {
    private static final Duration PATIENCE = Duration.ofMillis(200);
    private static final Duration REST = Duration.ofMillis(50);
    private static final int MOST_LINES = 3;
    private static final int MOST_AWAITED = 64;

    private final Engine engine;
    private final List<Progress.Waiter> waiters;
    private final Set<Thread> crew;
    private final List<Need> needs = new ArrayList<>();
    private final List<ReportLine> doings = new ArrayList<>();

    private Survey(Engine engine) {
        this.engine = engine;
        this.waiters = engine.progress.waiters();
        this.crew = engine.crew.threads();
    }

    /**
     * Called without the lock.
     *
     * @param thorough whether to say what the rank is doing even if it is plainly not stuck
     */
    public static RankSnapshot of(Engine engine, boolean thorough) {
        if (!engine.progress.tryLock(PATIENCE)) {
            return RankSnapshot.of(
                    RankSnapshot.State.BUSY,
                    new Pose(engine.crew.joiner, true).describe().stream().toList());
        }
        try {
            return engine.isStopped() ? RankSnapshot.LEFT : new Survey(engine).take(thorough);
        } finally {
            engine.progress.unlock();
        }
    }

    private RankSnapshot take(boolean thorough) {
        List<Thread> others = new ArrayList<>(crew);
        waiters.forEach(waiter -> others.remove(waiter.thread));
        boolean busy = isEngineBusy() || others.stream().anyMatch(Survey::isPlainlyRunning);
        if (busy && !thorough) {
            return RankSnapshot.of(RankSnapshot.State.BUSY, List.of());
        }
        List<Pose> poses = others.stream().map(Pose::new).toList();
        waiters.forEach(waiter -> describe(waiter.goal.needs(), CallLocation.of(waiter.thread.getStackTrace())));
        poses.forEach(pose -> pose.describe().ifPresent(doings::add));
        describe(
                engine.promised.stream()
                        .flatMap(operation -> operation.needs().stream())
                        .toList(),
                new CallLocation("future", ""));
        if (doings.isEmpty()) {
            doings.add(ReportLine.of("is in none of the program's code"));
        }
        return new RankSnapshot(
                engine.self().id().toString(),
                !busy && areStuck(poses) ? RankSnapshot.State.STUCK : RankSnapshot.State.BUSY,
                engine.progress.changes()
                        + engine.crew.calls
                        + poses.stream().mapToLong(Pose::wakings).sum(),
                doings.stream()
                        .distinct()
                        .sorted(Comparator.comparing(ReportLine::before))
                        .toList(),
                unreceived(),
                needs.stream()
                        .flatMap(this::awaited)
                        .distinct()
                        .limit(MOST_AWAITED)
                        .map(Survey::id)
                        .toList(),
                engine.peers().stream()
                        .filter(peer -> peer.inbound != null && peer.outbound != null && !peer.outbound.hasEnded())
                        .map(peer -> new RankSnapshot.Traffic(
                                id(peer), requireNonNull(peer.outbound).frames, requireNonNull(peer.inbound).frames))
                        .toList(),
                engine.contexts.all().stream()
                        .flatMap(context -> IntStream.range(0, context.size()).mapToObj(context::peer))
                        .filter(peer -> peer.foreign && peer.gone == null)
                        .distinct()
                        .map(Survey::id)
                        .toList());
    }

    /** A wait that the engine is going to end by itself, with an error of its own, counts too. */
    private boolean isEngineBusy() {
        waiters.forEach(waiter -> waiter.goal.review());
        engine.promised.forEach(Goal::review);
        return waiters.stream().anyMatch(waiter -> waiter.limited || waiter.goal.reached())
                || (!waiters.isEmpty() && waiters.stream().allMatch(waiter -> waiter.goal.deserted()))
                || engine.progress.wasBusyWithin(REST)
                || engine.loop.hasDeferredWork()
                || engine.peers().stream().anyMatch(peer -> peer.outbound != null && peer.outbound.isInMotion());
    }

    /** The JVM's thread that waits for the program's end looks as if it ran. */
    private static boolean isPlainlyRunning(Thread thread) {
        return thread.getState() == Thread.State.RUNNABLE && !thread.getName().equals("DestroyJavaVM");
    }

    /**
     * A thread that waits outside the library may wait for a stranger. That is ruled out if the JVM names whom it waits
     * for, and taken to be so if the rank has a wait in the library, or if it waits on a future and has one of the library's.
     */
    private boolean areStuck(List<Pose> poses) {
        if (poses.stream().anyMatch(Pose::mayAct)
                || Crew.shared().stream().map(Pose::new).anyMatch(Pose::mayAct)) {
            return false;
        }
        List<Pose> waiting =
                poses.stream().filter(pose -> pose.kind == Pose.Kind.WAITING).toList();
        return !waiters.isEmpty()
                || (!waiting.isEmpty()
                        && waiting.stream()
                                .allMatch(pose ->
                                        (pose.waitsOnAFuture() && !needs.isEmpty()) || pose.waitsForOneOf(crew)));
    }

    private void describe(List<Need> lacking, CallLocation site) {
        needs.addAll(lacking);
        addFew(lacking.stream().map(need -> need.describe(site)).toList(), site.call() + ", and for ", doings);
    }

    private static void addFew(List<ReportLine> lines, String beforeTheRest, List<ReportLine> target) {
        lines.stream().limit(MOST_LINES).forEach(target::add);
        if (lines.size() > MOST_LINES) {
            target.add(ReportLine.of(beforeTheRest + (lines.size() - MOST_LINES) + " more"));
        }
    }

    private Stream<Peer> awaited(Need need) {
        Context context = need.context();
        return need.peer() == Context.ANY_SOURCE
                ? IntStream.range(0, context.size()).mapToObj(context::peer).filter(peer -> peer != engine.self())
                : need.from().stream().map(context::peer);
    }

    /** Those that nearly match come first. */
    private List<ReportLine> unreceived() {
        List<Need> receives = needs.stream().limit(MOST_AWAITED).toList();
        List<ReportLine> near = new ArrayList<>();
        List<ReportLine> far = new ArrayList<>();
        for (Context context : engine.contexts.all()) {
            for (Arrival message : context.matcher(0).arrivals()) {
                String miss = receives.stream()
                        .map(need -> need.nearMiss(context, message))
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
