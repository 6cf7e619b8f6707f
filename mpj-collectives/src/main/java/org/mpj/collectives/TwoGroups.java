package org.mpj.collectives;

import java.util.function.IntFunction;
import org.mpj.internal.schedule.Collective;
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
    public void plan(Collective collective, int root, Steps steps) {
        if (root == Sides.NOBODY) {
            return;
        }
        Steps local = steps.among(sides.localSize(), sides.localRank(), sides::local);
        switch (collective) {
            case BARRIER -> dispatch.plan(collective, root, steps);
            case BCAST -> dispatch.bcast(withRoot(steps, root), steps.output(), 0);
            case GATHERV ->
                DirectGather.write(withRoot(steps, root), steps.input(), afterRoot(Parts.received(steps.output())), 0);
            case SCATTERV ->
                DirectScatter.write(withRoot(steps, root), afterRoot(Parts.sent(steps.input())), steps.output(), 0);
            case ALLGATHER_ACROSS -> allgather(steps, local, Parts.received(steps.output()));
            case ALLTOALLV ->
                PairsAlltoall.write(
                        steps.unlessEmpty(),
                        remoteOnly(Parts.sent(steps.input())),
                        remoteOnly(Parts.received(steps.output())));
            case REDUCE -> reduce(steps, local, root);
            case ALLREDUCE -> {
                swapResults(steps, local, steps.output());
                dispatch.bcast(local, steps.output(), 0);
            }
            case REDUCE_SCATTER -> {
                Span whole = leadersScratch(local);
                swapResults(steps, local, whole);
                DirectScatter.write(
                        local.checking(Parts.sent(whole).sizes(local.size())), Parts.sent(whole), steps.output(), 0);
            }
            default -> throw new IllegalArgumentException(collective + " has no meaning between two groups");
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
    private static Parts afterRoot(Parts blocks) {
        return new Parts(blocks.whole(), block -> blocks.start().apply(Math.max(0, block - 1)));
    }

    private IntFunction<Span> remoteOnly(Parts blocks) {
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
        dispatch.bcast(local.checking(all.sizes(sides.remoteSize())), all.whole(), 0);
    }

    private void reduce(Steps steps, Steps local, int root) {
        if (root == sides.self()) {
            steps.receive(sides.remote(0), steps.output());
            return;
        }
        Span result = reduceLocally(local);
        if (local.rank() == 0) {
            steps.send(root, result);
        }
    }

    /** Gives each leader the other group's result. */
    private void swapResults(Steps steps, Steps local, Span theirs) {
        Span ours = reduceLocally(local);
        if (local.rank() == 0) {
            steps.send(sides.remote(0), ours);
            steps.receive(sides.remote(0), theirs);
            steps.await();
        }
    }

    private Span reduceLocally(Steps local) {
        Span result = leadersScratch(local);
        dispatch.reduce(local, new Vector(local.input(), result), 0);
        return result;
    }

    private static Span leadersScratch(Steps local) {
        return local.rank() == 0 ? local.scratch(local.input().bytes()) : Span.EMPTY;
    }
}
