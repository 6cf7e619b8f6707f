package org.mpj.collectives;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Planner;
import org.mpj.internal.schedule.Sides;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * The collectives of an intercommunicator. Whatever can be combined or shared within a group is, by the usual algorithms,
 * so that it crosses to the other group once, from one leader to the other. A group's leader is its rank 0.
 */
final class TwoGroups implements Planner {
    private final Dispatch dispatch;
    private final Sides sides;

    TwoGroups(Dispatch dispatch, Sides sides) {
        this.dispatch = dispatch;
        this.sides = sides;
    }

    @Override
    public void plan(Call call, Steps steps) {
        if (call.root() == Sides.NOBODY) {
            return;
        }
        Steps local = steps.among(sides.localSize(), sides.localRank(), sides::local);
        switch (call.collective()) {
            case BARRIER -> dispatch.plan(call, steps);
            case BCAST -> dispatch.bcast(withRoot(steps, call.root()), steps.output(), 0);
            case GATHERV ->
                DirectGather.write(
                        withRoot(steps, call.root()), steps.input(), afterRoot(steps.output(), call.received()), 0);
            case SCATTERV ->
                DirectScatter.write(
                        withRoot(steps, call.root()), afterRoot(steps.input(), call.sent()), steps.output(), 0);
            case ALLGATHER_ACROSS ->
                allgather(steps, local.checking(call.received()), Parts.sized(steps.output(), call.received()));
            case ALLTOALLV ->
                PairsAlltoall.pairsWithData(
                        steps, remoteOnly(steps.input(), call.sent()), remoteOnly(steps.output(), call.received()));
            case REDUCE -> reduce(steps, local, call);
            case ALLREDUCE -> {
                swapResults(steps, local, call, steps.output());
                dispatch.bcast(local, steps.output(), 0);
            }
            case REDUCE_SCATTER -> {
                Span whole = leadersScratch(local, call);
                swapResults(steps, local, call, whole);
                DirectScatter.write(local.checking(call.sent()), Parts.sized(whole, call.sent()), steps.output(), 0);
            }
            default -> throw new IllegalArgumentException(call.collective() + " has no meaning between two groups");
        }
    }

    /** The root as rank 0, and after it the group that it serves. */
    private Steps withRoot(Steps steps, int root) {
        return root == sides.self()
                ? steps.among(1 + sides.remoteSize(), 0, member -> member == 0 ? root : sides.remote(member - 1))
                : steps.among(
                        1 + sides.localSize(),
                        1 + sides.localRank(),
                        member -> member == 0 ? root : sides.local(member - 1));
    }

    /** The root's blocks, after an empty one for itself. */
    private static Parts afterRoot(Span whole, long[] blockBytes) {
        return Parts.sized(
                whole,
                LongStream.concat(LongStream.of(0), Arrays.stream(blockBytes)).toArray());
    }

    private IntFunction<Span> remoteOnly(Span whole, long[] blockBytes) {
        Parts blocks = Parts.sized(whole, blockBytes);
        return member ->
                (member < sides.firstSize()) == sides.isFirst() ? Span.EMPTY : blocks.get(member - sides.remote(0));
    }

    /** Only the other group knows the sizes of this one's blocks, so its leader gathers them. */
    private void allgather(Steps steps, Steps local, Parts all) {
        steps.send(sides.remote(0), steps.input());
        for (int rank = 0; local.rank() == 0 && rank < sides.remoteSize(); rank++) {
            steps.receive(sides.remote(rank), all.get(rank));
        }
        steps.await();
        dispatch.bcast(local, all.whole(), 0);
    }

    private void reduce(Steps steps, Steps local, Call call) {
        if (call.root() == sides.self()) {
            steps.receive(sides.remote(0), steps.output());
            return;
        }
        Span result = reduceLocally(local, call);
        if (local.rank() == 0) {
            steps.send(call.root(), result);
        }
    }

    /** Gives each leader the other group's result. */
    private void swapResults(Steps steps, Steps local, Call call, Span theirs) {
        Span ours = reduceLocally(local, call);
        if (local.rank() == 0) {
            steps.send(sides.remote(0), ours);
            steps.receive(sides.remote(0), theirs);
            steps.await();
        }
    }

    private Span reduceLocally(Steps local, Call call) {
        Span result = leadersScratch(local, call);
        dispatch.reduce(local, new Vector(local.input(), result, call.itemBytes(), call.commutative()), 0);
        return result;
    }

    private static Span leadersScratch(Steps local, Call call) {
        return local.rank() == 0 ? local.scratch(call.inputBytes()) : Span.EMPTY;
    }
}
