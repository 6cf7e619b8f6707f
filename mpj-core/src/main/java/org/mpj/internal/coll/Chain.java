package org.mpj.internal.coll;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Need;
import org.mpj.internal.engine.Operation;

/** Two nonblocking collectives as one operation, where the arguments of the second depend on the result of the first. It runs once. */
final class Chain extends Operation {
    private final Team team;
    private final Supplier<Invocation> second;
    private final Team.Slot slot;
    private Operation current;

    /** The second collective has its place in the communicator's order from the start. */
    Chain(Team team, Operation first, Team.Slot slot, Supplier<Invocation> second) {
        super(team.context.engine());
        this.team = team;
        this.current = first;
        this.slot = slot;
        this.second = second;
    }

    @Override
    public void start() {
        begin();
        team.context.hold();
        team.check.begun(slot.record());
        current.listen(done -> engine.defer(this::proceed));
        current.start();
    }

    private void proceed() {
        Fault fault = current.fault();
        if (fault == null) {
            try {
                current = team.prepare(second.get(), slot);
            } catch (RuntimeException e) {
                fault = Fault.causedBy("its arguments do not fit the other ranks'", e);
            }
        }
        if (fault != null) {
            finish(team.check.ended(slot.record(), fault));
        } else {
            current.listen(done -> finish(done.fault()));
            current.start();
        }
    }

    private void finish(@Nullable Fault outcome) {
        team.context.release();
        complete(outcome);
    }

    @Override
    public void review() {
        current.review();
    }

    @Override
    public List<Need> needs() {
        return current.needs();
    }
}
