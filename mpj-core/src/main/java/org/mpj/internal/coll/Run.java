package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.engine.Arrival;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Need;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Receive;
import org.mpj.internal.engine.Send;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Schedule;
import org.mpj.internal.schedule.Step;

/**
 * A schedule in motion: it starts a round's steps, and goes on to the next when they are done.
 *
 * <p>If a step fails, the rank still plays out its part, so that no other hangs: it sends the fault in place of each
 * remaining message, and throws away what it was still to receive.
 */
final class Run extends Operation {
    /** How long a round waits before it asks its peers whether they are in the same call. */
    private static final long PATIENCE_NANOS = 200_000_000;

    final Call call;
    /** Whether a blocking call is using it. */
    boolean borrowed;

    private final Team team;
    private final Context context;
    private final Schedule first;
    private final Areas areas;
    private final Runnable advance = this::advance;
    private final Consumer<Operation> stepDone = this::stepDone;
    /** The sends and receives of the present round, and after them spare ones from earlier rounds. */
    private final List<Transfer> transfers = new ArrayList<>();

    private @Nullable Invocation invocation;
    private @Nullable CallRecord record;
    private int tag;
    private long stamp;
    private Schedule schedule;
    private int nextStep;
    private int transfersInRound;
    private int unfinished;
    /** Whether {@link #advance()} is running, or has been asked for. */
    private boolean advancing;

    /** A fault that was found outside the steps. */
    private @Nullable Fault failure;

    /** When a review first saw the present round; or 0. */
    private long waitingSince;

    private boolean askedPeers;

    Run(Team team, Call call, Schedule schedule) {
        super(team.context.engine());
        this.team = team;
        this.context = team.context;
        this.call = call;
        this.first = schedule;
        this.schedule = schedule;
        this.areas = new Areas(team.pool);
    }

    Run twin() {
        return new Run(team, call, first);
    }

    Run bind(Invocation invocation, CallRecord record) {
        this.invocation = invocation;
        this.record = record;
        this.tag = record.tag;
        this.stamp = Stamp.of(call, invocation.reduction());
        record.call = call;
        record.schedule = first;
        record.stamp = stamp;
        record.signature = Stamp.signature(invocation);
        return this;
    }

    /** Lets go of the user's memory. */
    void unbind() {
        invocation = null;
    }

    @Override
    public void start() {
        begin();
        context.hold();
        schedule = first;
        nextStep = 0;
        failure = null;
        record().run = this;
        record().failed = false;
        team.check.begun(record());
        if (team.check.outOfStep() != null) {
            finish(team.check.outOfStep());
            return;
        }
        Fault fault = engine.ended() != null
                ? engine.ended()
                : requireNonNull(invocation).doom();
        try {
            areas.open(requireNonNull(invocation));
            areas.prepare(schedule);
        } catch (OutOfMemoryError e) {
            fault = Fault.causedBy("there is no memory for the collective's own buffers", e);
        }
        if (fault != null) {
            abort(fault, false);
        } else {
            advance();
        }
    }

    private void stepDone(Operation step) {
        unfinished--;
        if (!advancing && (unfinished == 0 || step.fault() != null)) {
            advancing = true;
            engine.defer(advance);
        }
    }

    private void advance() {
        advancing = true;
        try {
            while (!reached() && roundSucceeded()) {
                if (nextStep < schedule.steps().size()) {
                    startRound();
                } else if (!beginSequel()) {
                    finish(null);
                }
            }
        } catch (RuntimeException e) {
            engine.breakDown(e); // a step is half done, so its peer can only be told by ending the link
            if (!reached()) {
                abort(requireNonNull(engine.ended()), false);
            }
        }
        advancing = false;
    }

    private CallRecord record() {
        return requireNonNull(record);
    }

    /** Makes it fail soon. It writes to no link. */
    void fail(Fault why) {
        failure = failure != null ? failure : why;
        if (!advancing) {
            advancing = true;
            engine.defer(advance);
        }
    }

    @Override
    public void review() {
        if (reached() || advancing) {
            return;
        }
        Fault disagreement = findDisagreement();
        long now = System.nanoTime();
        if (disagreement != null) {
            fail(disagreement);
        } else if (waitingSince == 0) {
            waitingSince = now;
        } else if (!askedPeers && now - waitingSince >= PATIENCE_NANOS) {
            askedPeers = true;
            CallRecord own = record();
            List<Integer> peers = awaited().stream()
                    .distinct()
                    .filter(peer -> peer != context.rank())
                    .toList();
            engine.defer(() -> peers.forEach(peer -> team.check.ask(own, peer)));
        }
    }

    /** A rank that has called something else may have sent a message that no step here is going to take. */
    private @Nullable Fault findDisagreement() {
        for (Arrival message : context.collectiveArrivals()) {
            if (message.tag() == tag
                    && !Signature.isNotice(message.signature())
                    && !Stamp.isSameCall(stamp, message.stamp())) {
                return Stamp.disagreement(message.source(), Stamp.describe(message), record());
            }
        }
        return null;
    }

    boolean isUnmatchedWith(int peer) {
        return transfers.subList(0, transfersInRound).stream().anyMatch(transfer -> transfer.isUnmatchedWith(peer));
    }

    private List<Integer> awaited() {
        return transfers.subList(0, transfersInRound).stream()
                .flatMap(Transfer::awaited)
                .toList();
    }

    @Override
    public List<Need> needs() {
        return reached() ? List.of() : List.of(need(awaited()));
    }

    Need need(List<Integer> from) {
        return Need.collective(
                context, call.collective().toString(), call.collective().hasRoot() ? call.root() : -1, from);
    }

    /** Whether the present round is over and went well. If it has failed, so has the run. */
    private boolean roundSucceeded() {
        if (failure != null) {
            abort(failure, false);
            return false;
        }
        for (int i = 0; i < transfersInRound; i++) {
            Fault fault = transfers.get(i).fault(record());
            if (fault != null) {
                // A peer may have left only because its call was another, and shorter.
                Fault cause = fault.kind() == Fault.Kind.PEER_FAILED ? findDisagreement() : null;
                boolean secondHand = cause == null && transfers.get(i).wasNotice();
                abort(cause != null ? cause : secondHand ? fault : withOwnCall(fault), secondHand);
                return false;
            }
        }
        if (unfinished > 0) {
            return false;
        }
        for (int i = 0; i < transfersInRound; i++) {
            transfers.get(i).noteTypes(areas);
        }
        transfersInRound = 0;
        return true;
    }

    /** A peer may have finished another call, and left, without a message to this rank. */
    private Fault withOwnCall(Fault fault) {
        return fault.kind() == Fault.Kind.PEER_FAILED && !call.collective().waitsForAll()
                ? new Fault(
                        fault.kind(),
                        fault.text() + "; this rank called " + record().describe(0),
                        fault.worldRank(),
                        fault.cause())
                : fault;
    }

    private void startRound() {
        waitingSince = 0;
        askedPeers = false;
        while (true) {
            Step step = schedule.steps().get(nextStep++);
            if (step.action() == Step.Action.AWAIT) {
                return;
            }
            Data source = areas.data(step.source());
            long at = Areas.at(step.source());
            long bytes = step.source().bytes();
            if (step.action() == Step.Action.COPY) {
                source.copyTo(at, areas.data(step.target()), Areas.at(step.target()), bytes);
                areas.noteTypes(step.target(), source.signature(at, bytes));
                continue;
            }
            team.surplus += step.action().sends() ? 1 : -1;
            if (!step.action().sends()
                    || !context.trySend(step.peer(), tag, Stamp.withDigest(stamp, step.digest()), source, at, bytes)) {
                unfinished++;
                nextTransfer().start(step, tag, stamp, source, areas, requireNonNull(invocation));
            }
        }
    }

    private Transfer nextTransfer() {
        if (transfersInRound == transfers.size()) {
            transfers.add(new Transfer(context, stepDone));
        }
        return transfers.get(transfersInRound++);
    }

    private boolean beginSequel() {
        Schedule.Sequel sequel = schedule.sequel();
        if (sequel == null) {
            return false;
        }
        schedule = sequel.rest().apply(areas.numbers(sequel.numbers()));
        record().sequel = schedule;
        team.check.begun(record());
        nextStep = 0;
        areas.prepare(schedule);
        return true;
    }

    private void abort(Fault fault, boolean secondHand) {
        transfers.subList(0, transfersInRound).forEach(Transfer::abandon);
        transfers.clear();
        transfersInRound = 0;
        unfinished = 0;
        Fault news = secondHand || fault.kind() == Fault.Kind.PEER_FAILED
                ? fault
                : Fault.of(fault.kind(), "it failed on rank " + context.rank() + ": " + fault.text());
        playOut(schedule.steps().subList(nextStep, schedule.steps().size()), news);
        Schedule.Sequel sequel = schedule.sequel();
        if (sequel != null) {
            long[] ones = new long[(int) (sequel.numbers().bytes() / Long.BYTES)];
            Arrays.fill(ones, 1);
            playOut(sequel.rest().apply(ones).steps(), news);
        }
        finish(fault);
    }

    private void playOut(List<Step> steps, Fault news) {
        for (Step step : steps) {
            if (step.action().sends()) {
                new Send(context).setNotice(step.peer(), tag, news).start();
            } else if (step.action().receives()) {
                new Receive(context).set(step.peer(), tag, null, 0, 0, false).start();
            }
        }
    }

    private void finish(@Nullable Fault outcome) {
        areas.close();
        Fault reported = team.check.ended(record(), outcome);
        context.release();
        complete(reported);
    }
}
