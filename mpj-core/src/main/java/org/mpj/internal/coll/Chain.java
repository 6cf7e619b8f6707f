package org.mpj.internal.coll;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Task;
import org.mpj.internal.progress.WaitCondition;

/** Two nonblocking collectives as one operation, where the arguments of the second depend on the result of the first. It runs once. */
final class Chain extends Operation {
    private final CollectiveContext owner;
    private final CollectiveCall second;
    private final Consumer<CollectiveCall> secondArguments;
    private Operation current;

    /** The second collective has its place in the communicator's order from the start. */
    Chain(CollectiveContext owner, Operation first, CollectiveCall second, Consumer<CollectiveCall> secondArguments) {
        super(owner.context.progress);
        this.owner = owner;
        this.current = first;
        this.second = second;
        this.secondArguments = secondArguments;
    }

    @Override
    public void start() {
        begin();
        owner.context.hold();
        owner.check.begun(second);
        current.setListener(first -> progress.defer(Task.of(this::startSecond)));
        current.start();
    }

    private void startSecond() {
        Fault fault = current.fault();
        current.recycle();
        if (fault == null) {
            try {
                secondArguments.accept(second);
                current = owner.operationFor(second);
            } catch (RuntimeException e) {
                fault = Fault.causedBy("its arguments do not fit the other ranks'", e);
            }
        }
        if (fault != null) {
            finish(owner.check.ended(second, fault));
            return;
        }
        current.setListener(last -> {
            last.recycle();
            finish(last.fault());
        });
        current.start();
    }

    private void finish(@Nullable Fault outcome) {
        owner.context.release();
        complete(outcome);
    }

    @Override
    public List<? extends WaitCondition> pending() {
        return isMet() ? List.of() : current.pending();
    }
}
