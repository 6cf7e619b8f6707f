package org.mpj.internal.comm;

import org.mpj.internal.datatype.Data;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.progress.Operation;

/** A request that is set up once and started many times. */
public final class PersistentState extends RequestState {
    private Runnable starter = () -> {};

    public PersistentState(CommState comm, String call) {
        super(comm, call);
        reported = true;
    }

    void setUp(Runnable starter) {
        this.starter = starter;
    }

    public void start() {
        starter.run();
    }

    /** Starts an operation that it keeps. {@code sent} is the memory that must not change during a run, and a profile counts {@code bytes}. */
    void start(Operation operation, Data sent, long bytes) {
        comm.enter("start");
        try {
            checkComplete();
            Profiler.addBytes(bytes);
            operation.start();
            follow(operation, sent);
        } catch (Error e) {
            comm.progress.fatalError = e;
            throw e;
        } finally {
            comm.progress.exit();
        }
    }
}
