package org.mpj.internal.collective;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.diagnosis.Site;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Need;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Receive;
import org.mpj.internal.engine.Send;
import org.mpj.internal.memory.Concatenation;
import org.mpj.internal.memory.Data;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Sides;

/**
 * A collective in strict mode. Every rank first gives every other its {@link Declaration}. So none finishes before all
 * have begun, and a disagreement shows even where the algorithm would have sent no message to reveal it.
 */
final class RollCall extends Operation {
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
                    .set(peer, tag, declared, 0, declared.bytes(), false)
                    .start();
            receive.set(peer, tag, bytes -> {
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

    private final Context context;
    private final @Nullable Sides sides;
    private final Run run;
    private final Invocation invocation;
    private final int tag;
    private final int runTag;
    private final Site site = Site.here();
    private final List<Answer> answers = new ArrayList<>();
    private int unheard;

    RollCall(Context context, @Nullable Sides sides, Run run, Invocation invocation, int tag, int runTag) {
        super(context.engine());
        this.context = context;
        this.sides = sides;
        this.run = run;
        this.invocation = invocation;
        this.tag = tag;
        this.runTag = runTag;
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
        unheard = context.size();
        answers.forEach(Answer::ask);
        answered();
    }

    private void answered() {
        if (--unheard == 0) {
            engine.defer(this::proceed);
        }
    }

    /** A rank that has found a fault still plays out its part, since others may have found none. */
    private void proceed() {
        Fault fault = firstFault();
        run.bind(
                        fault == null || invocation.doom() != null
                                ? invocation
                                : Invocation.doomed(invocation.call(), fault),
                        runTag)
                .start();
    }

    private @Nullable Fault firstFault() {
        for (Answer answer : answers) {
            Fault fault = answer.fault();
            if (fault != null) {
                return fault;
            }
        }
        // The blocks of neighbours that are not there are never written, and may well be one.
        return invocation.call().collective() != Collective.NEIGHBORS
                        && invocation.output() instanceof Concatenation blocks
                        && blocks.overlapsItself()
                ? Fault.of(Fault.Kind.OTHER, "two of the blocks that it receives into overlap")
                : null;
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
