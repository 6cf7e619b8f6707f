package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Need;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Receive;
import org.mpj.internal.engine.Send;
import org.mpj.internal.reduce.Combiner;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Step;

/** Carries out a send, or a receive with or without a reduction. It serves round after round. */
final class Transfer {
    private final Context context;
    private final Consumer<Operation> listener;
    private @Nullable Send send;
    private @Nullable Receive receive;
    private @Nullable Combiner combiner;

    private @Nullable Operation operation;
    private long stamp;
    private boolean reducing;
    private Span target = Span.EMPTY;

    Transfer(Context context, Consumer<Operation> listener) {
        this.context = context;
        this.listener = listener;
    }

    /** The listener hears of the step's end. */
    void start(Step step, int tag, long stamp, Data source, Areas areas, Invocation invocation) {
        long sourceAt = Areas.at(step.source());
        this.stamp = Stamp.withDigest(stamp, step.digest());
        operation = null;
        target = step.target();
        reducing = !step.action().sends() && step.action() != Step.Action.RECEIVE;
        if (step.action().sends()) {
            Send next = send();
            operation = next;
            next.stamped(this.stamp)
                    .set(step.peer(), tag, source, sourceAt, step.source().bytes(), false)
                    .start();
            if (step.action() == Step.Action.SEND_VOLATILE) {
                next.detach();
            }
        } else if (!reducing) {
            receive(step.peer(), tag, areas.data(target), Areas.at(target));
        } else {
            boolean incomingIsLeft = step.action() != Step.Action.RECEIVE_RIGHT;
            Combiner into = combiner(invocation)
                    .aim(source, sourceAt, areas.data(target), Areas.at(target), target.bytes(), incomingIsLeft);
            receive(step.peer(), tag, into, 0);
        }
    }

    private Send send() {
        if (send == null || send.detached()) {
            send = new Send(context);
            send.listen(listener);
        }
        return send;
    }

    private void receive(int peer, int tag, Data into, long at) {
        if (receive == null) {
            receive = new Receive(context);
            receive.listen(listener);
        }
        operation = receive;
        receive.expecting(stamp).set(peer, tag, into, at, target.bytes(), true).start();
    }

    private Combiner combiner(Invocation invocation) {
        Reduction reduction = requireNonNull(invocation.reduction());
        if (combiner == null || !combiner.serves(reduction)) {
            combiner = new Combiner(reduction, invocation.call().inputBytes());
        }
        return combiner;
    }

    @Nullable
    Fault fault(CallRecord own) {
        Throwable thrown = reducing && combiner != null ? combiner.thrown() : null;
        if (thrown != null) {
            return Fault.causedBy("the reduction operation threw", thrown);
        }
        Fault fault = operation == null ? null : operation.fault();
        if (fault == null && operation instanceof Receive received && lacksOwnBlock(received, own)) {
            return Stamp.disagreement(received.source(), Stamp.describe(own.tag, stamp, received.signature(), 0), own);
        }
        if (fault == null
                || fault.kind() != Fault.Kind.TYPE_MISMATCH
                || !(operation instanceof Receive received)
                || wasNotice()) {
            return fault;
        }
        int peer = received.source();
        String theirs = Stamp.describe(own.tag, received.stamp(), received.signature(), received.bytes());
        if (fault.equals(Receive.OTHER_CALL)) {
            return Stamp.disagreement(
                    peer,
                    Stamp.isSameCall(own.stamp, received.stamp()) ? theirs + " with other block sizes" : theirs,
                    own);
        }
        return Fault.of(
                fault.kind(),
                fault.text() + "; " + Stamp.disagreement(peer, theirs, own).text());
    }

    /** In a scatter, a rank's own block comes with those that it forwards, whose scratch memory takes any type. */
    private static boolean lacksOwnBlock(Receive received, CallRecord own) {
        return requireNonNull(own.call).collective() == Collective.SCATTER
                && received.reached()
                && !Signature.mayContain(received.signature(), own.signature);
    }

    /** Whether it still waits for the peer to send or to take its message. */
    boolean isUnmatchedWith(int peer) {
        return operation != null && operation.isUnmatched() && awaited().anyMatch(awaited -> awaited == peer);
    }

    /** The peer, until the step is done. */
    Stream<Integer> awaited() {
        return operation == null ? Stream.empty() : operation.needs().stream().map(Need::peer);
    }

    /** Whether its fault came from another rank. */
    boolean wasNotice() {
        return operation instanceof Receive received && Signature.isNotice(received.signature());
    }

    void noteTypes(Areas areas) {
        if (reducing) {
            areas.noteTypes(target, requireNonNull(combiner).signature(0, target.bytes()));
        } else if (operation instanceof Receive received && received.bytes() > 0) {
            areas.noteTypes(target, received.signature());
        }
    }

    /** Lets the step end by itself, without the memory that it was given. */
    void abandon() {
        if (operation instanceof Send pending) {
            pending.listen(null);
            pending.detach();
        } else if (operation instanceof Receive pending) {
            pending.abandon();
        }
    }
}
