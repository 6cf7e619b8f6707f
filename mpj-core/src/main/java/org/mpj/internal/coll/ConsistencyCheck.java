package org.mpj.internal.coll;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.CallSummary.Kind;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.p2p.CollectiveMonitor;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.UnexpectedMessage;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Task;

/**
 * Finds ranks that disagree on a collective, where no receive gets a message with the wrong {@link CallSignature}. There are three cases.
 *
 * <ul>
 *   <li>A message comes that no receive takes. It is found when a later collective ends, or else when it is discarded.
 *   <li>A message never comes, or is never taken. A rank that has waited long sends a {@link CallSummary} to those it waits for,
 *       and each compares that with its own call.
 *   <li>A rank refuses a call's arguments. It cannot know whether the program will repeat the call or leave it out, so it moves to
 *       new tags and tells all ranks. Unless they all refuse that call, the ranks are <em>out of step</em>, and every collective fails.
 * </ul>
 */
final class ConsistencyCheck implements CollectiveMonitor {
    private static final String EARLIER = "the ranks disagreed on an earlier collective: ";

    private record Pending(int source, CallSummary summary) {}

    private final Context context;
    private final CallHistory history;
    private final CollectiveContext.LateFaults lateFaults;

    /** The summaries of calls that this rank has yet to make, or to learn enough about. */
    private List<Pending> early = new ArrayList<>();

    /** For each call that this rank has refused, how many other ranks have yet to refuse it. */
    private final Map<Long, Integer> refusals = new HashMap<>();

    private String lastRefusal = "";
    private @Nullable Fault outOfStep;

    /** A disagreement over a call that had ended well, until a later call throws for it. */
    private @Nullable String unreported;

    /** The fault of a call that has missed a member, or has found the communicator revoked. It explains any later trouble. */
    private @Nullable Fault deathOrRevocation;

    private boolean anyCallFailed;
    private boolean closed;

    ConsistencyCheck(Context context, CallHistory history, CollectiveContext.LateFaults lateFaults) {
        this.context = context;
        this.history = history;
        this.lateFaults = lateFaults;
    }

    /** Why no collective can run any more, or null. */
    @Nullable
    Fault outOfStep() {
        return outOfStep;
    }

    boolean hasSeenNoFailure() {
        return !anyCallFailed && outOfStep == null && refusals.isEmpty();
    }

    /** Notes that a call has begun, or has learned the rest of its sizes. */
    void begun(CollectiveCall call) {
        history.activate(call);
        if (!early.isEmpty()) {
            context.progress.defer(Task.of(this::answerEarly));
        }
    }

    /** Notes the end of a call. Returns its fault, or else that of an earlier one. */
    @Nullable
    Fault ended(CollectiveCall call, @Nullable Fault outcome) {
        call.executor = null;
        call.failed |= outcome != null;
        if (outcome != null) {
            noteFailure(outcome);
        }
        if (!early.isEmpty()) {
            answerEarly();
        }
        history.deactivate(call);
        boolean wasClean = !call.failed && unreported == null;
        UnexpectedMessage oldest = context.oldestUnexpectedInCollectives();
        if (oldest != null && history.isOver(oldest.tag())) {
            dropUnmatched();
        }
        if (outcome != null && outcome.kind() == Fault.Kind.PEER_FAILED && !refusals.isEmpty()) {
            String text =
                    outcome.text() + "; the ranks may be out of step, since this one has not made a collective call ("
                            + lastRefusal + ")";
            return new Fault(outcome.kind(), text, outcome.worldRank(), outcome.cause());
        }
        boolean foundInThisCall = wasClean && call.failed;
        return outcome != null ? outcome : takeUnreported(!foundInThisCall);
    }

    void noteFailure(Fault fault) {
        anyCallFailed = true;
        if (refusals.isEmpty() && fault.isDeathOrRevocation()) {
            deathOrRevocation = fault;
        }
    }

    /** Returns a disagreement that no call has thrown for. Any that is found later goes to {@link CollectiveContext.LateFaults}. */
    @Nullable
    Fault close() {
        if (!closed) {
            context.unexpectedInCollectives().stream()
                    .filter(message -> Context.isCollectiveTag(message.tag()))
                    .forEach(this::discarded);
        }
        closed = true;
        return takeUnreported(true);
    }

    private @Nullable Fault takeUnreported(boolean earlier) {
        String text = unreported;
        unreported = null;
        return text == null ? null : Fault.of(Fault.Kind.TYPE_MISMATCH, earlier ? EARLIER + text : text);
    }

    private void dropUnmatched() {
        List<UnexpectedMessage> unmatched = context.unexpectedInCollectives().stream()
                .filter(message -> history.isOver(message.tag()))
                .toList();
        // Those whose call is remembered make the better report.
        unmatched.stream()
                .filter(message -> history.withTag(message.tag()) != null)
                .forEach(this::discarded);
        for (UnexpectedMessage message : unmatched) {
            discarded(message);
            new Receive(context).set(message.source(), message.tag(), null).start();
        }
    }

    @Override
    public void discarded(UnexpectedMessage message) {
        if (outOfStep != null
                || Signature.isNotice(message.signature())
                || message.callSignature() == CollectiveArgumentCheck.CALL_SIGNATURE) {
            return;
        }
        CollectiveCall own = history.withTag(message.tag());
        String theirs = CallSignature.describe(message);
        if (own == null) {
            if (!anyCallFailed && refusals.isEmpty()) {
                unknown(message, theirs);
            }
        } else if (!own.failed
                && !(own.active
                        && (own.schedule == null
                                || CallSignature.isSameCall(own.callSignature, message.callSignature())))) {
            disagree(own, message.source(), theirs);
        }
    }

    private void unknown(UnexpectedMessage message, String theirs) {
        String call = "rank " + message.source() + " called " + theirs;
        if (history.isOver(message.tag())) {
            report(call + ", but this rank's call, which it finished long ago, did not take that message");
        } else if (!CallSignature.collective(message.callSignature()).waitsForAll()) { // else that rank fails by itself
            lateFaults
                    .neverCalled()
                    .accept(Fault.of(Fault.Kind.TYPE_MISMATCH, call + ", but this rank never made that call"));
        }
    }

    @Override
    public void review() {
        CollectiveCall oldest = history.oldestActive();
        if (oldest != null && oldest.executor != null) {
            oldest.executor.review();
        }
    }

    /** Asks a peer that a call has waited long for whether it has made the same call. */
    void ask(CollectiveCall own, int peer) {
        if (peer != context.rank()) {
            byte[] question = CallSummary.waiting(own, peer).encode();
            context.progress.defer(Task.of(() -> context.sendControl(peer, question)));
        }
    }

    /** Notes that this rank does not make its next call. */
    void refuse(String reason) {
        if (outOfStep != null || context.size() == 1) {
            return;
        }
        long number = history.nextNumber();
        if (deathOrRevocation != null) {
            giveUp(reason, number);
            return;
        }
        history.skip();
        lastRefusal = reason;
        refusals.put(number, context.size() - 1);
        tellAll(CallSummary.of(Kind.REFUSED, number, reason));
        answerEarly();
    }

    /** Makes the collectives from this number on fail, on all ranks. */
    void giveUp(String reason, long number) {
        if (outOfStep == null) {
            Fault fault = deathOrRevocation != null ? deathOrRevocation : outOfStepFault(reason);
            fallOutOfStep(fault);
            tellAll(CallSummary.outOfStep(number, fault));
        }
    }

    private void tellAll(CallSummary summary) {
        byte[] message = summary.encode();
        for (int peer = 0; peer < context.size(); peer++) {
            if (peer != context.rank()) {
                context.sendControl(peer, message);
            }
        }
    }

    private static Fault outOfStepFault(String reason) {
        return Fault.of(
                Fault.Kind.OTHER,
                "the ranks are out of step, since one has not made a collective call that others have (" + reason
                        + "); no collective on this communicator can succeed any more");
    }

    @Override
    public void control(int source, byte[] message) {
        Pending pending = new Pending(source, CallSummary.decode(message));
        if (!take(pending)) {
            early.add(pending);
        }
    }

    private void answerEarly() {
        List<Pending> all = early;
        early = new ArrayList<>();
        for (Pending pending : all) {
            if (!take(pending)) {
                early.add(pending);
            }
        }
    }

    /** Returns false if this rank cannot judge the summary yet. */
    private boolean take(Pending pending) {
        CallSummary theirs = pending.summary;
        boolean asks = theirs.kind() == Kind.WAITING || theirs.kind() == Kind.REFUSED;
        if (outOfStep == null) {
            if (asks && theirs.number() >= history.nextNumber()) {
                return false;
            }
            switch (theirs.kind()) {
                case WAITING -> {
                    return compare(pending.source, theirs);
                }
                case DIFFERENT, FORGOTTEN -> answered(pending.source, theirs);
                case REFUSED -> refusedThere(theirs);
                case OUT_OF_STEP -> {
                    if (theirs.number() >= history.nextNumber()) {
                        return false; // the calls before that one may yet succeed
                    }
                    Fault told = theirs.fault();
                    fallOutOfStep(context.peer(pending.source).isForeign() ? Fault.of(told.kind(), told.text()) : told);
                }
            }
        }
        if (outOfStep != null && asks) {
            context.sendControl(
                    pending.source,
                    CallSummary.outOfStep(theirs.number(), outOfStep).encode());
        }
        return true;
    }

    private boolean compare(int peer, CallSummary theirs) {
        CollectiveCall own = history.withNumber(theirs.number());
        if (own == null) {
            boolean persistent =
                    CollectiveCall.isPersistent(theirs.tag()); // if so, it is found again when it next runs
            if (!persistent && refusals.isEmpty()) {
                answer(peer, Kind.FORGOTTEN, theirs, "a collective that it finished long ago");
            }
            return !persistent;
        }
        if (own.schedule == null && own.active) {
            return false;
        }
        CallSummary mine = own.schedule == null ? null : CallSummary.waiting(own, peer);
        if (mine == null || mine.contradicts(theirs)) {
            answer(peer, Kind.DIFFERENT, theirs, own.describe(peer));
            disagree(own, peer, theirs.text());
            return true;
        }
        return mine.sends() != CallSummary.UNKNOWN || own.failed;
    }

    private void answer(int peer, Kind kind, CallSummary question, String text) {
        context.sendControl(peer, CallSummary.of(kind, question.number(), text).encode());
    }

    /** An answer comes after all messages of a call that its sender has forgotten. So a receive that is unmatched now stays so. */
    private void answered(int peer, CallSummary answer) {
        CollectiveCall own = history.withNumber(answer.number());
        if (own != null
                && (answer.kind() == Kind.DIFFERENT || (own.executor != null && own.executor.isUnmatchedWith(peer)))) {
            disagree(own, peer, answer.text());
        }
    }

    private void refusedThere(CallSummary theirs) {
        if (refusals.containsKey(theirs.number())) {
            refusals.computeIfPresent(theirs.number(), (number, missing) -> missing == 1 ? null : missing - 1);
        } else {
            fallOutOfStep(outOfStepFault(theirs.text()));
        }
    }

    /** Fails the collectives that are under way, and all later ones. */
    void fallOutOfStep(Fault fault) {
        outOfStep = fault;
        for (CollectiveCall call : history.allActive()) {
            if (call.executor != null) {
                call.executor.fail(fault);
            }
        }
        context.failCollectiveReceives(fault);
    }

    private void disagree(CollectiveCall own, int peer, String theirs) {
        Fault fault = CallSignature.disagreement(peer, theirs, own);
        if (own.executor != null && context.messenger.ended() == null) {
            own.executor.fail(fault);
        } else if (!own.failed) {
            own.failed = true;
            anyCallFailed = true;
            report(fault.text());
        }
    }

    private void report(String disagreement) {
        if (closed) {
            lateFaults.disagreed().accept(Fault.of(Fault.Kind.TYPE_MISMATCH, EARLIER + disagreement));
        } else if (unreported == null) {
            unreported = disagreement;
        }
    }
}
