package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.Send;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.reduce.Combiner;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Step;

/** Carries out a schedule's send, or its receive with or without a reduction. It serves round after round. */
final class MessageStep implements Operation.Listener {
    /** The next that its executor has. */
    @Nullable
    MessageStep next;

    private final ScheduleExecutor executor;

    /** By element type, since calls on any type share a schedule. */
    private final @Nullable Combiner[] combiners = new Combiner[Primitive.values().length];

    private @Nullable Send send;
    private @Nullable Receive receive;
    private @Nullable Combiner combiner;
    private int peer;
    private boolean sending;
    private boolean reducing;
    private boolean writesScratch;

    MessageStep(ScheduleExecutor executor) {
        this.executor = executor;
    }

    void send(Step step, long callSignature) {
        Areas areas = executor.areas;
        if (send == null || send.isDetached()) {
            send = new Send(executor.context);
            send.setListener(this);
        }
        peer = step.peer();
        sending = true;
        send.set(
                peer,
                executor.call().tag,
                callSignature,
                areas.get(step.sourceArea()),
                areas.values[step.sourceAt()],
                areas.values[step.bytes()]);
        send.start();
        if (step.action() == Step.Action.SEND_VOLATILE) {
            send.detach();
        }
    }

    void receive(Step step, long callSignature) {
        Areas areas = executor.areas;
        CollectiveCall call = executor.call();
        if (receive == null) {
            receive = new Receive(executor.context);
            receive.setListener(this);
        }
        peer = step.peer();
        sending = false;
        writesScratch = step.writesScratch();
        Data target = areas.get(step.targetArea());
        long at = areas.values[step.targetAt()];
        long bytes = areas.values[step.bytes()];
        reducing = step.action() != Step.Action.RECEIVE && bytes > 0;
        if (reducing) {
            Reduction reduction = executor.reduction();
            combiner = combiners[reduction.element().ordinal()];
            if (combiner == null || !combiner.serves(reduction, bytes)) {
                combiner = new Combiner(reduction, 2 * bytes);
                combiners[reduction.element().ordinal()] = combiner;
            }
            boolean incomingIsLeft = step.action() == Step.Action.RECEIVE_LEFT;
            target = combiner.prepare(
                    reduction,
                    areas.get(step.sourceArea()),
                    areas.values[step.sourceAt()],
                    target,
                    at,
                    bytes,
                    incomingIsLeft);
            at = 0;
        }
        receive.set(peer, call.tag, callSignature, target, at, bytes);
        receive.start();
    }

    @Override
    public void completed(Operation operation) {
        Fault fault = sending ? operation.fault() : checkReceived((Receive) operation);
        if (fault == null) {
            executor.stepSucceeded();
        } else {
            executor.stepFailed(fault, !sending && Signature.isNotice(((Receive) operation).signature()));
        }
    }

    private @Nullable Fault checkReceived(Receive received) {
        CollectiveCall own = executor.call();
        Fault fault = received.fault();
        if (fault != null) {
            return fault.kind() == Fault.Kind.TYPE_MISMATCH && !Signature.isNotice(received.signature())
                    ? explain(fault, received, own)
                    : fault;
        }
        Throwable thrown = reducing ? requireNonNull(combiner).thrown() : null;
        if (thrown != null) {
            return Fault.causedBy("the reduction operation threw", thrown);
        }
        // In a scatter, a rank's own block comes with those that it forwards, whose scratch memory takes any type.
        if (own.collective == Collective.SCATTER && !Signature.mayContain(received.signature(), own.typeSignature)) {
            return CallSignature.disagreement(
                    peer, CallSignature.describe(own.tag, received.callSignature(), received.signature(), 0), own);
        }
        if (writesScratch && received.bytes() > 0) {
            executor.areas.noteTypes(
                    own, reducing ? requireNonNull(combiner).signature(0, received.bytes()) : received.signature());
        }
        return null;
    }

    /** Adds both ranks' calls to a mismatch. */
    private Fault explain(Fault mismatch, Receive received, CollectiveCall own) {
        String theirs =
                CallSignature.describe(own.tag, received.callSignature(), received.signature(), received.bytes());
        if (!mismatch.equals(Receive.OTHER_CALL)) {
            return mismatch.plus(
                    "; " + CallSignature.disagreement(peer, theirs, own).text());
        }
        boolean sameCall = CallSignature.isSameCall(own.callSignature, received.callSignature());
        return CallSignature.disagreement(peer, sameCall ? theirs + " with other block sizes" : theirs, own);
    }

    int peer() {
        return peer;
    }

    boolean isPending() {
        return !requireNonNull(sending ? send : receive).isMet();
    }

    /** Whether it still waits for the peer to send or to take its message. */
    boolean isUnmatched() {
        return isPending()
                && (sending
                        ? requireNonNull(send).awaitsAnswer()
                        : requireNonNull(receive).isUnmatched());
    }

    /** Lets the step end by itself, without the memory that it was given. */
    void abandon() {
        if (send != null) {
            send.setListener(null);
            send.detach();
        }
        if (receive != null) {
            receive.abandon();
        }
    }
}
