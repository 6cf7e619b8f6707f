package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.Send;
import org.mpj.internal.p2p.UnexpectedMessage;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Task;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Step;

/**
 * Plays a schedule: it starts a round's steps, and goes on to the next round when they are complete.
 *
 * <p>If a step fails, the rank still plays out its part, so that no other hangs: it sends the fault in place of each remaining
 * message, and throws away what it was still to receive.
 */
final class ScheduleExecutor extends CollectiveOperation {
    /** How long a round waits before it asks its peers whether they are in the same call. */
    private static final long ASK_PEERS_AFTER_NANOS = 200_000_000;

    final Areas areas;

    private final CollectiveContext owner;
    private final ScheduleCache.Entry entry;
    private final Step[] steps;

    private final Task advance = new Task() {
        @Override
        protected int run() {
            advance();
            return 1;
        }
    };

    /** A placeholder before the messages. The present round uses those up to {@link #lastInRound}; the rest are from earlier rounds. */
    private final MessageStep head = new MessageStep(this);

    private MessageStep lastInRound = head;
    private @Nullable CollectiveCall call;

    // The program's objects. The call does not keep them, since the history keeps the call.
    private Data input = ArrayData.EMPTY;
    private Data output = ArrayData.EMPTY;
    private @Nullable Reduction reduction;

    /** For a persistent call into nested arrays: whether no two of its blocks overlapped when it was set up. */
    private boolean hadDisjointOutput;

    private int nextStep;
    private int unfinished;

    /** Whether {@link #advance()} is running. */
    private boolean advancing;

    private @Nullable Fault failure;

    /** Whether {@link #failure} came from another rank. */
    private boolean failureIsRemote;

    /** When a review first saw the present round; or 0. */
    private long waitingSince;

    private boolean askedPeers;

    ScheduleExecutor(CollectiveContext owner, ScheduleCache.Entry entry) {
        super(owner.context);
        this.owner = owner;
        this.entry = entry;
        this.steps = entry.schedule().steps;
        this.areas = new Areas(entry.schedule(), context.contexts.scratchPool);
    }

    /** Makes it serve a call, unless the call's counts need another schedule. */
    boolean bind(CollectiveCall bound) {
        if (!areas.evaluate(bound)) {
            return false;
        }
        call = bound;
        bound.schedule = entry.schedule();
        CallSignature.compute(bound);
        input = bound.input;
        output = bound.output;
        reduction = bound.reduction;
        hadDisjointOutput = bound.isPersistent() && output.isNested() && !output.overlapsItself();
        bound.dropProgramObjects();
        return true;
    }

    Reduction reduction() {
        return requireNonNull(reduction);
    }

    @Override
    public CollectiveCall call() {
        return requireNonNull(call);
    }

    @Override
    public void start() {
        start(null);
    }

    /** With a fault, it only tells the ranks that would wait for this one. */
    void start(@Nullable Fault known) {
        CollectiveCall own = call();
        begin();
        context.hold();
        nextStep = 0;
        failureIsRemote = false;
        own.executor = this;
        own.failed = false;
        owner.check.begun(own);
        if (owner.check.outOfStep() != null) {
            finish(owner.check.outOfStep());
            return;
        }
        if (entry.schedule().numbers > 0) {
            areas.resetNumbers(own);
        }
        Fault ended = context.messenger.ended();
        failure = ended != null ? ended : own.localFault != null ? own.localFault : known;
        try {
            if (failure == null) {
                areas.open(input, output, own.isPersistent() ? checkRows(own) : own.overlapping);
            }
        } catch (OutOfMemoryError e) {
            failure = Fault.causedBy("there is no memory for the collective's own buffers", e);
        } catch (RuntimeException e) {
            failure = Fault.causedBy("cannot use the buffers", e);
        }
        advance();
    }

    /** The program may have replaced rows of a nested array since it set up a persistent call. Returns whether the two sides may overlap now. */
    private boolean checkRows(CollectiveCall own) {
        if (!input.isNested() && !output.isNested()) {
            return own.overlapping;
        }
        if (own.collective != Collective.BCAST || own.root != context.rank()) {
            output.writable();
            if (hadDisjointOutput && output.overlapsItself()) {
                throw new IllegalArgumentException("two of the blocks that it receives into now share a row");
            }
        }
        return !own.inPlace && input.bytes() > 0 && input.mayOverlap(output);
    }

    /** Starts round after round, until one has to wait or the schedule is over. */
    private void advance() {
        if (isMet()) {
            return;
        }
        CollectiveCall own = call();
        long[] values = areas.values;
        advancing = true;
        try {
            while (failure == null && unfinished == 0 && nextStep < steps.length) {
                lastInRound = head;
                waitingSince = 0;
                askedPeers = false;
                while (true) {
                    Step step = steps[nextStep++];
                    Step.Action action = step.action();
                    if (action == Step.Action.AWAIT) {
                        break;
                    } else if (step.isLeftOut(values)) {
                        continue;
                    }
                    long callSignature = CallSignature.withDigest(own.callSignature, values[step.digest()]);
                    if (action.sends()) {
                        owner.sentMinusReceived++;
                        Data source = areas.get(step.sourceArea());
                        if (!context.trySend(
                                step.peer(),
                                own.tag,
                                callSignature,
                                source,
                                values[step.sourceAt()],
                                values[step.bytes()])) {
                            nextMessage().send(step, callSignature);
                        }
                    } else if (action.receives()) {
                        owner.sentMinusReceived--;
                        nextMessage().receive(step, callSignature);
                    } else if (action == Step.Action.COPY) {
                        if (!copy(step, own)) {
                            break; // a later step of the round may send what it was to write
                        }
                    } else {
                        areas.resize(own);
                        owner.check.begun(own);
                    }
                }
            }
        } catch (RuntimeException e) {
            context.messenger.breakDown(e); // a step is half done, so its peer can only be told by ending the link
            failure = requireNonNull(context.messenger.ended());
        }
        advancing = false;
        if (failure != null) {
            abort(failure);
        } else if (unfinished == 0) {
            finish(null);
        }
    }

    private boolean copy(Step step, CollectiveCall own) {
        try {
            areas.copy(step, own);
            return true;
        } catch (RuntimeException e) {
            fail(Fault.causedBy("cannot copy between this rank's buffers", e));
            return false;
        }
    }

    private MessageStep nextMessage() {
        if (lastInRound.next == null) {
            lastInRound.next = new MessageStep(this);
        }
        lastInRound = lastInRound.next;
        unfinished++;
        return lastInRound;
    }

    void stepSucceeded() {
        if (--unfinished == 0 && !advancing) {
            progress.defer(advance);
        }
    }

    /** @param isNotice whether the fault has come from another rank, in place of a message */
    void stepFailed(Fault fault, boolean isNotice) {
        if (failure != null) {
            return;
        }
        boolean peerGone = fault.kind() == Fault.Kind.PEER_FAILED;
        // A peer may have left only because its call was another, and shorter. It may not even have sent this rank
        // anything.
        Fault disagreement = peerGone ? findDisagreement() : null;
        if (disagreement != null) {
            fail(disagreement);
        } else {
            failureIsRemote = isNotice;
            fail(
                    peerGone && !isNotice && !call().collective.waitsForAll()
                            ? fault.plus("; this rank called " + call().describe(0))
                            : fault);
        }
    }

    /** Makes it fail soon. It writes to no link. */
    void fail(Fault why) {
        failure = failure != null ? failure : why;
        if (!advancing) {
            progress.defer(advance);
        }
    }

    private void abort(Fault fault) {
        round().forEach(MessageStep::abandon);
        head.next = null;
        unfinished = 0;
        Fault forwarded = failureIsRemote || fault.kind() == Fault.Kind.PEER_FAILED
                ? fault
                : Fault.of(
                        fault.kind(),
                        "it failed on rank " + context.rank() + ", which reports: \"" + fault.text() + "\"");
        for (; nextStep < steps.length; nextStep++) {
            Step step = steps[nextStep];
            if (step.action().sends() && !step.isLeftOut(areas.values)) {
                new Send(context)
                        .setNotice(step.peer(), call().tag, 0, forwarded)
                        .start();
            } else if (step.action().receives() && !step.isLeftOut(areas.values)) {
                new Receive(context).set(step.peer(), call().tag, null).start();
            }
        }
        finish(fault);
    }

    private void finish(@Nullable Fault outcome) {
        lastInRound = head;
        areas.close();
        Fault reported = owner.check.ended(call(), outcome);
        context.release();
        complete(reported);
    }

    /** A persistent call keeps its executor and its memory. */
    @Override
    public void recycle() {
        if (!call().isPersistent()) {
            input = ArrayData.EMPTY;
            output = ArrayData.EMPTY;
            reduction = null;
            setListener(null);
            entry.spares().add(this);
        }
    }

    @Override
    public void review() {
        if (isMet() || advancing || unfinished == 0 || failure != null) {
            return;
        }
        Fault disagreement = findDisagreement();
        long now = System.nanoTime();
        if (disagreement != null) {
            fail(disagreement);
        } else if (waitingSince == 0) {
            waitingSince = now;
        } else if (!askedPeers && now - waitingSince >= ASK_PEERS_AFTER_NANOS) {
            askedPeers = true;
            for (int peer : new TreeSet<>(awaitedRanks())) {
                owner.check.ask(call(), peer);
            }
        }
    }

    /** A rank that has called something else may have sent a message that no step here is going to take. */
    private @Nullable Fault findDisagreement() {
        CollectiveCall own = call();
        for (UnexpectedMessage message : context.unexpectedInCollectives()) {
            if (message.tag() == own.tag
                    && !Signature.isNotice(message.signature())
                    && !CallSignature.isSameCall(own.callSignature, message.callSignature())) {
                return CallSignature.disagreement(message.source(), CallSignature.describe(message), own);
            }
        }
        return null;
    }

    @Override
    public boolean mayEndByItself() {
        return !askedPeers;
    }

    boolean isUnmatchedWith(int peer) {
        return round().stream().anyMatch(message -> message.peer() == peer && message.isUnmatched());
    }

    @Override
    public List<Integer> awaitedRanks() {
        return round().stream()
                .filter(MessageStep::isPending)
                .map(MessageStep::peer)
                .toList();
    }

    private List<MessageStep> round() {
        List<MessageStep> round = new ArrayList<>();
        for (MessageStep message = head; message != lastInRound; round.add(message)) {
            message = requireNonNull(message.next);
        }
        return round;
    }
}
