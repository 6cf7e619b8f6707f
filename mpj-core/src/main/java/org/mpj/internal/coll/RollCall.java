package org.mpj.internal.coll;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Need;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Receive;
import org.mpj.internal.engine.Send;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.schedule.Sides;

/**
 * A collective in strict mode. Every rank first gives every other its {@link Declaration}. So none finishes before all
 * have begun, and a disagreement shows even where the algorithm would have sent no message to reveal it.
 */
final class RollCall extends Operation {
    /** The stamp of its messages, which no collective has. */
    static final long STAMP = -1;

    /** One peer's part. */
    private final class Answer {
        final int peer;
        final Declaration own;
        final Receive receive = new Receive(context);
        byte[] heard = {};

        Answer(int peer) {
            this.peer = peer;
            this.own = Declaration.of(invocation, context.rank(), peer, sides, site);
            receive.listen(done -> answered());
        }

        void ask() {
            Data declared = Data.of(own.encode());
            new Send(context)
                    .stamped(STAMP)
                    .set(peer, tag, declared, 0, declared.bytes(), false)
                    .start();
            receive.expecting(STAMP)
                    .set(peer, tag, bytes -> {
                        heard = new byte[(int) bytes];
                        return Data.of(heard);
                    })
                    .start();
        }

        @Nullable
        Fault fault() {
            String conflict = receive.fault() != null ? null : own.conflict(peer, Declaration.decode(heard));
            return conflict != null ? Fault.of(Fault.Kind.TYPE_MISMATCH, conflict) : receive.fault();
        }
    }

    private final ConsistencyCheck check;
    private final Context context;
    private final @Nullable Sides sides;
    private final Run run;
    private final Invocation invocation;
    private final int tag;
    private final CallRecord record;
    private final CallLocation site = CallLocation.here();
    private final List<Answer> answers = new ArrayList<>();
    private int unheard;

    RollCall(Team team, @Nullable Sides sides, Run run, Invocation invocation, Team.Slot slot) {
        super(team.context.engine());
        this.check = team.check;
        this.context = team.context;
        this.sides = sides;
        this.run = run;
        this.invocation = invocation;
        this.tag = slot.rollCallTag();
        this.record = slot.record();
        IntStream.range(0, context.size())
                .filter(peer -> peer != context.rank())
                .forEach(peer -> answers.add(new Answer(peer)));
        run.listen(done -> {
            context.release();
            complete(done.fault());
        });
    }

    @Override
    public void start() {
        begin();
        context.hold();
        check.begun(record);
        boolean inStep = check.outOfStep() == null;
        unheard = inStep ? context.size() : 1;
        if (inStep) {
            answers.forEach(Answer::ask);
        }
        answered();
    }

    private void answered() {
        if (--unheard == 0) {
            engine.defer(this::proceed);
        }
    }

    /** A rank that has found a fault still plays out its part, since others may have found none. */
    private void proceed() {
        Fault fault = check.outOfStep() == null ? firstFault() : null;
        run.bind(
                        fault == null || invocation.doom() != null
                                ? invocation
                                : Invocation.doomed(invocation.call(), fault),
                        record)
                .start();
    }

    private @Nullable Fault firstFault() {
        for (Answer answer : answers) {
            Fault fault = answer.fault();
            if (fault != null) {
                return fault;
            }
        }
        return null;
    }

    @Override
    public void review() {
        run.review();
    }

    @Override
    public List<Need> needs() {
        return unheard == 0
                ? run.needs()
                : List.of(run.need(answers.stream()
                        .filter(answer -> !answer.receive.reached())
                        .map(answer -> answer.peer)
                        .toList()));
    }
}
