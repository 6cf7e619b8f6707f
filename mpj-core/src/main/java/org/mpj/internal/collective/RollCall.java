package org.mpj.internal.collective;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
import org.mpj.internal.schedule.Sides;

/**
 * A collective in strict mode. Every rank first gives every other its {@link Declaration}. So none finishes before all
 * have begun, and a disagreement shows even where the algorithm would have sent no message to reveal it.
 */
final class RollCall extends Operation {
    private final Context context;
    private final @Nullable Sides sides;
    private final Run run;
    private final Invocation invocation;
    private final int tag;
    private final int runTag;
    private final Site site = Site.here();
    private final Map<Integer, Receive> answers = new TreeMap<>();
    private final Map<Integer, byte[]> heard = new HashMap<>();
    private int unheard;

    RollCall(Context context, @Nullable Sides sides, Run run, Invocation invocation, int tag, int runTag) {
        super(context.engine());
        this.context = context;
        this.sides = sides;
        this.run = run;
        this.invocation = invocation;
        this.tag = tag;
        this.runTag = runTag;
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
        for (int peer = 0; peer < context.size(); peer++) {
            if (peer != context.rank()) {
                Data own = Data.of(declare(peer).encode());
                new Send(context).set(peer, tag, own, 0, own.bytes(), false).start();
                listenTo(peer);
            }
        }
        answered();
    }

    private Declaration declare(int peer) {
        return Declaration.of(invocation, context.rank(), peer, sides, site);
    }

    private void listenTo(int peer) {
        Receive answer = new Receive(context).set(peer, tag, (signature, bytes) -> {
            byte[] room = new byte[(int) bytes];
            heard.put(peer, room);
            return Data.of(room);
        });
        answers.put(peer, answer);
        answer.listen(done -> answered());
        answer.start();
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
        for (Map.Entry<Integer, Receive> answer : answers.entrySet()) {
            int peer = answer.getKey();
            if (answer.getValue().fault() != null) {
                return answer.getValue().fault();
            }
            String conflict = declare(peer).conflict(peer, Declaration.decode(requireNonNull(heard.get(peer))));
            if (conflict != null) {
                return Fault.of(Fault.Kind.TYPE_MISMATCH, conflict);
            }
        }
        return invocation.output() instanceof Concatenation blocks && blocks.overlapsItself()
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
                : List.of(run.need(answers.keySet().stream()
                        .filter(peer -> !requireNonNull(answers.get(peer)).reached())
                        .toList()));
    }
}
