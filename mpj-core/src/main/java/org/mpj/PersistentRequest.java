package org.mpj;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.engine.Operation;

/**
 * A request that is set up once and started many times. It reads its send buffer anew at each start. Before the first
 * start it counts as complete, with the empty status.
 */
public final class PersistentRequest extends Handle implements Request {
    private final Data sent;
    private final Supplier<Operation> starter;

    /**
     * @param idle an operation that is done
     * @param sent the memory that must not change during a run
     */
    PersistentRequest(Scope scope, Label label, Operation idle, Data sent, Supplier<Operation> starter) {
        super(scope, label, idle);
        this.sent = sent;
        this.starter = starter;
        this.reported = true;
    }

    /**
     * Starts the operation ({@code MPI_Start}).
     *
     * @throws IllegalStateException if its last run is not complete
     */
    public void start() {
        scope.enter("start");
        try {
            checkComplete();
            restart(starter.get());
            noteStart(sent);
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
    }

    /** Starts each in turn ({@code MPI_Startall}). If one of them is still running, it starts none. */
    public static void startAll(PersistentRequest... requests) {
        startAll(Arrays.asList(requests));
    }

    /** As {@link #startAll(PersistentRequest...)}. */
    public static void startAll(List<PersistentRequest> requests) {
        requests.forEach(PersistentRequest::checkComplete);
        requests.forEach(PersistentRequest::start);
    }

    private void checkComplete() {
        if (!operation.done()) {
            throw new IllegalStateException(scope.message(label.toString(), "the request is still running"));
        }
    }
}
