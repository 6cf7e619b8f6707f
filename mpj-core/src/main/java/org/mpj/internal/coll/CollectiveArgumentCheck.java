package org.mpj.internal.coll;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.job.Records;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.Send;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Task;
import org.mpj.internal.progress.WaitCondition;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.schedule.Call;

/**
 * A collective in strict mode. Every rank first gives every other its {@link Declaration}. So none finishes before all have begun,
 * and a disagreement shows even where the algorithm would have sent no message to reveal it.
 */
final class CollectiveArgumentCheck extends CollectiveOperation {
    /** The call signature of its messages, which no collective has. */
    static final long CALL_SIGNATURE = -1;

    /** One peer's part. */
    private final class Answer {
        final int peer;
        final Declaration own;
        final Receive receive = new Receive(context);
        byte[] heard = {};

        Answer(int peer, CallLocation site) {
            this.peer = peer;
            this.own = Declaration.of(call, context.rank(), peer, owner.sides, site);
            receive.setListener(done -> answered());
        }

        void ask() {
            Data declared = Data.of(Records.UNSEALED.encode(Declaration.class, own));
            new Send(context)
                    .set(peer, call.checkTag, CALL_SIGNATURE, declared, 0, declared.bytes())
                    .start();
            receive.set(peer, call.checkTag, CALL_SIGNATURE, bytes -> {
                heard = new byte[(int) bytes];
                return Data.of(heard);
            });
            receive.start();
        }

        @Nullable
        Fault fault() {
            String conflict = receive.fault() != null
                    ? null
                    : own.conflict(
                            peer,
                            Records.UNSEALED.decode(Declaration.class, heard).get(0));
            return conflict != null ? Fault.of(Fault.Kind.TYPE_MISMATCH, conflict) : receive.fault();
        }
    }

    private final CollectiveContext owner;
    private final ScheduleExecutor executor;
    private final CollectiveCall call;
    private final List<Answer> answers = new ArrayList<>();
    private int unheard;

    CollectiveArgumentCheck(CollectiveContext owner, ScheduleExecutor executor, CollectiveCall call) {
        super(owner.context);
        this.owner = owner;
        this.executor = executor;
        this.call = call;
        CallLocation site = CallLocation.here();
        for (int peer = 0; peer < context.size(); peer++) {
            if (peer != context.rank()) {
                answers.add(new Answer(peer, site));
            }
        }
        executor.setListener(done -> {
            context.release();
            complete(done.fault());
        });
    }

    @Override
    public void start() {
        begin();
        context.hold();
        owner.check.begun(call);
        boolean inStep = owner.check.outOfStep() == null;
        unheard = inStep ? context.size() : 1;
        if (inStep) {
            answers.forEach(Answer::ask);
        }
        answered();
    }

    /** A rank that has found a fault still plays out its part, since others may have found none. */
    private void answered() {
        if (--unheard == 0) {
            progress.defer(Task.of(() -> executor.start(owner.check.outOfStep() == null ? firstFault() : null)));
        }
    }

    private @Nullable Fault firstFault() {
        return answers.stream()
                .map(Answer::fault)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    public void recycle() {
        executor.recycle();
    }

    @Override
    public List<? extends WaitCondition> pending() {
        return unheard == 0 && !isMet() ? executor.pending() : super.pending();
    }

    @Override
    public Call call() {
        return call;
    }

    @Override
    public List<Integer> awaitedRanks() {
        return answers.stream()
                .filter(answer -> !answer.receive.isMet())
                .map(answer -> answer.peer)
                .toList();
    }
}
