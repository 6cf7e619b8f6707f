package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.SharedSlots.State;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Task;
import org.mpj.internal.progress.WaitCondition;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.reduce.TreeReduction;
import org.mpj.internal.schedule.Collective;

/**
 * A short, blocking barrier, allreduce or allgather within a host, with no messages. Each rank publishes its input in its
 * {@link SharedSlots}, and computes the result from the inputs of all. The object serves one call after another.
 *
 * <p>It succeeds only if all ranks publish the same call, which they then all see. If one rank declines, all fall back to the
 * call's schedule, which finds and reports whatever is wrong. From then on the communicator uses only messages.
 */
final class SlotCollective extends CollectiveOperation {
    private final CollectiveContext owner;
    private final SharedSlots slots;
    private final @Nullable TreeReduction[] reductions = new TreeReduction[Primitive.values().length];
    private final Task poll = new Task() {
        @Override
        protected int run() {
            return advance();
        }
    };

    private @Nullable CollectiveCall call;

    /** The ranks before this one can be read. No input is published before all can, since this rank might yet decline. */
    private int ranksConnected;

    private boolean published;

    /** Whether a call by messages has come since the last call through the slots. */
    private boolean followsMessages;

    /** The ranks before this one have published the present call. */
    private int ranksArrived;

    /** Null until the ranks have fallen back to messages. */
    private @Nullable Operation fallback;

    SlotCollective(CollectiveContext owner, SharedSlots slots) {
        super(owner.context);
        this.owner = owner;
        this.slots = slots;
    }

    /** Makes it serve a call, if it can. */
    boolean tryBind(CollectiveCall next) {
        Reduction reduction = next.reduction;
        boolean hasSlots = next.collective == Collective.BARRIER
                || next.collective == Collective.ALLGATHER
                || (next.collective == Collective.ALLREDUCE
                        && requireNonNull(reduction).builtIn() != null);
        if (!hasSlots || fallback != null || next.inputBytes > SharedSlots.MAX_DATA_BYTES || next.localFault != null) {
            return false;
        }
        CallSignature.compute(next);
        call = next;
        // With other types in some block of the output, only a receive can check them.
        return next.outputBytes == 0 || next.typeSignature == next.output.signature(0, next.outputBytes);
    }

    /** Tells the other ranks that this one makes a call by messages. */
    void decline(CollectiveCall byMessages) {
        if (fallback == null) {
            slots.decline(byMessages.number);
            followsMessages = true;
        }
    }

    @Override
    public void start() {
        begin();
        context.hold();
        owner.check.begun(call());
        published = false;
        ranksArrived = 0;
        advance();
    }

    /** Returns 1 if the call has ended or fallen back. Otherwise the next poll calls it again. */
    private int advance() {
        try {
            return tryToFinish() ? 1 : 0;
        } catch (RuntimeException e) {
            context.messenger.breakDown(e); // as for a step of a schedule
            if (!isMet()) {
                finish(owner.check.ended(call(), context.messenger.ended()));
            }
            return 1;
        }
    }

    private boolean tryToFinish() {
        CollectiveCall own = call();
        int size = context.size();
        State state =
                owner.check.outOfStep() == null && context.messenger.ended() == null ? State.READY : State.DECLINED;
        while (state == State.READY
                && ranksConnected < size
                && (state = slots.connect(ranksConnected)) == State.READY) {
            ranksConnected++;
        }
        boolean publishes = state == State.READY && !published;
        if (publishes) {
            published = tryToPublish(own);
            state = published ? state : State.DECLINED;
        }
        // It looks past a rank that is pending, since one that has died must fail the call at once.
        for (int rank = ranksArrived; published && state != State.DECLINED && rank < size; rank++) {
            State theirs = slots.state(rank, own);
            ranksArrived += theirs == State.READY && rank == ranksArrived ? 1 : 0;
            state = theirs == State.READY ? state : theirs;
        }
        if (state == State.DECLINED) {
            fallBack();
        } else if (state == State.PENDING) {
            progress.deferToNextPoll(poll);
            return false;
        } else {
            if (publishes) {
                slots.wakeAll(); // this rank has come last
            }
            int bytes = (int) own.inputBytes;
            Reduction reduction = own.reduction;
            TreeReduction tree = reduction == null ? null : treeFor(reduction.element());
            Fault fault = null;
            try {
                for (int rank = 0; bytes > 0 && rank < size; rank++) {
                    slots.read(
                            rank,
                            tree == null ? own.output : tree.operand(rank),
                            tree == null ? (long) rank * bytes : 0,
                            bytes);
                }
                if (tree != null) {
                    tree.reduce(requireNonNull(reduction), bytes)
                            .copyTo(0, own.output, 0, bytes, context.contexts.scratchPool.staging);
                }
            } catch (RuntimeException e) {
                fault = Fault.causedBy("cannot copy the result into the buffer", e);
            }
            if (followsMessages) {
                followsMessages = false;
                progress.readFrames(); // so that the check finds any message that those calls have left
            }
            finish(owner.check.ended(own, fault));
        }
        return true;
    }

    /** If the input cannot be read, the schedule finds the same, and tells the other ranks. */
    private boolean tryToPublish(CollectiveCall own) {
        try {
            slots.publish(own);
            return true;
        } catch (RuntimeException e) {
            return false;
        }
    }

    private TreeReduction treeFor(Primitive element) {
        TreeReduction tree = reductions[element.ordinal()];
        if (tree == null) {
            tree = new TreeReduction(element, context.size(), SharedSlots.MAX_DATA_BYTES);
            reductions[element.ordinal()] = tree;
        }
        return tree;
    }

    private void fallBack() {
        slots.declineForGood();
        fallback = owner.operationFor(call());
        fallback.setListener(done -> {
            done.recycle();
            finish(done.fault());
        });
        fallback.start();
    }

    private void finish(@Nullable Fault outcome) {
        call().dropProgramObjects();
        context.release();
        complete(outcome);
    }

    @Override
    public List<? extends WaitCondition> pending() {
        return fallback != null ? fallback.pending() : super.pending();
    }

    @Override
    public CollectiveCall call() {
        return requireNonNull(call);
    }

    @Override
    public List<Integer> awaitedRanks() {
        return ranksThatAre(State.PENDING);
    }

    @Override
    public boolean mayEndByItself() {
        return awaitedRanks().isEmpty() || !ranksThatAre(State.DECLINED).isEmpty();
    }

    private List<Integer> ranksThatAre(State state) {
        return IntStream.range(0, context.size())
                .filter(rank -> published && slots.state(rank, call()) == state)
                .boxed()
                .toList();
    }
}
