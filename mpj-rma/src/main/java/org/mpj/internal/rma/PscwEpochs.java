package org.mpj.internal.rma;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Request;
import org.mpj.SendMode;

/** MPI's post, start, complete and wait (PSCW), as empty messages on the window's own communicator. */
public final class PscwEpochs {
    private static final int EXPOSED_TAG = 0;
    private static final int ACCESSED_TAG = 1;
    private static final Buf<byte[]> NOTHING = Buf.of(new byte[0]);

    private final WindowState<?> window;
    private final Communicator own;

    PscwEpochs(WindowState<?> window, Communicator own) {
        this.window = window;
        this.own = own;
    }

    /** Tells the origins that this rank's part is ready. The requests complete when they have ended their access. */
    public List<Request> expose(int... given) {
        int[] origins = checked("expose", "origin", given);
        VarHandle.fullFence();
        List<Request> requests = new ArrayList<>();
        for (int origin : origins) {
            requests.add(own.irecv(NOTHING, origin, ACCESSED_TAG));
            tell(origin, EXPOSED_TAG);
        }
        return requests;
    }

    /** Waits until the targets have exposed their parts. Returns what ends the access. */
    public Runnable access(int... given) {
        int[] targets = checked("access", "target", given);
        for (int target : targets) {
            own.recv(NOTHING, target, EXPOSED_TAG);
        }
        AtomicBoolean ended = new AtomicBoolean();
        return () -> {
            if (ended.getAndSet(true) || window.lifecycle.isClosed()) {
                return;
            }
            try {
                window.completeCalls();
            } finally {
                for (int target : targets) {
                    tell(target, ACCESSED_TAG);
                }
            }
        };
    }

    /** The send is buffered, since in strict mode a standard one would wait for its receive. */
    private void tell(int rank, int tag) {
        own.send(NOTHING, rank, tag, SendMode.BUFFERED);
    }

    /** Checks the ranks, and returns them in order, without {@link Comm#PROC_NULL}. */
    private int[] checked(String call, String role, int[] ranks) {
        window.checkOpen(call);
        BitSet seen = new BitSet();
        for (int rank : ranks) {
            if (rank == Comm.PROC_NULL) {
                continue;
            }
            window.comm.checkRank(call, role, rank);
            if (seen.get(rank)) {
                throw window.comm.badArgument(call, "the " + role + " " + rank + " is named twice");
            }
            seen.set(rank);
        }
        return seen.stream().toArray();
    }
}
