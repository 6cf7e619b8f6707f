package org.mpj.io;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.RevokedException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.Problems;

/**
 * Keeps the ranks in step through one file's collective calls. A call is a series of <em>steps</em>: local work, and then an
 * allreduce that is alike in all calls. It tells every rank which method the others are in, and whether their work has failed. So
 * all ranks go on, or all throw, and the next call finds them together.
 *
 * <p>If that is in doubt, because two threads were in calls at once or a call has failed between two steps, every later
 * step throws.
 */
final class Lockstep {
    private static final List<String> CALLS = List.of(
            "open", "setSize", "setAtomic", "sync", "readAll", "readAtAll", "readFullyAll", "writeAll", "writeAtAll");

    // The allreduce takes the maximum of each of these. A caller is a call's index times the number of ranks, plus a
    // rank.
    private static final int HIGHEST_CALLER = 0;
    private static final int NEGATED_LOWEST_CALLER = 1;
    private static final int OVERLAPPED = 2;
    private static final int FAILED = 3;
    private static final int ANSWER = 4;

    private final Communicator comm;
    private final AtomicBoolean inCall = new AtomicBoolean();
    private volatile boolean overlapped;

    /** Whether the current call has ended on all ranks, with the exception of a step. */
    private boolean failedTogether;

    private @Nullable String outOfStep;

    Lockstep(Communicator comm) {
        this.comm = comm;
    }

    interface Work {
        void run() throws IOException;
    }

    interface Question {
        boolean answer() throws IOException;
    }

    /** Runs a collective call, whose first communication must be a step. */
    <T> T call(String call, Supplier<T> steps) {
        if (!inCall.compareAndSet(false, true)) {
            overlapped = true;
            throw new IllegalStateException(message(
                    call, "another thread is in a collective call on this file; open the file once for each thread"));
        }
        try {
            failedTogether = false;
            return steps.get();
        } catch (Throwable e) {
            if (!failedTogether && outOfStep == null) {
                // After a death or a revocation, later steps fail by themselves, and say why.
                if (!(e instanceof PeerFailedException || e instanceof RevokedException)) {
                    outOfStep = "an earlier " + call + " was cut short on this rank";
                }
                Handles.state(comm).collectives.refuse(call, e); // the others would wait for its next step
            }
            throw e;
        } finally {
            inCall.set(false);
        }
    }

    /** If the work fails on any rank, all throw: that rank its own exception, and the others one that quotes it. */
    void step(String call, Work work) {
        anyRank(call, () -> {
            work.run();
            return false;
        });
    }

    /** A {@link #step} that also returns whether any rank's answer is true. */
    boolean anyRank(String call, Question question) {
        requireInStep(call);
        Exception failure = null;
        boolean answer = false;
        try {
            answer = question.answer();
        } catch (IOException | RuntimeException e) {
            failure = e;
        }
        long caller = (long) CALLS.indexOf(call) * comm.size() + comm.rank();
        long[] all = {caller, -caller, overlapped ? comm.rank() : -1, failure != null ? 1 : 0, answer ? 1 : 0};
        comm.allreduce(Buf.of(all), Op.MAX);

        if (all[OVERLAPPED] >= 0) {
            outOfStep = "two threads of rank " + all[OVERLAPPED] + " were in collective calls on this file at once";
            requireInStep(call);
        }
        String problem = mismatch(-all[NEGATED_LOWEST_CALLER], all[HIGHEST_CALLER]);
        if (problem == null && all[FAILED] != 0) {
            problem = Problems.firstProblem(
                    Handles.state(comm), failure == null ? null : "it failed on rank " + comm.rank() + ": " + failure);
        }
        if (problem == null) {
            return all[ANSWER] != 0;
        }
        failedTogether = true;
        if (failure instanceof RuntimeException refusal) {
            throw refusal;
        }
        throw failure == null
                ? new MpjException(message(call, problem))
                : new MpjException(message(call, failure.toString()), failure);
    }

    private @Nullable String mismatch(long oneCaller, long otherCaller) {
        String one = CALLS.get((int) (oneCaller / comm.size()));
        String other = CALLS.get((int) (otherCaller / comm.size()));
        if (one.equals(other)) {
            return null;
        }
        return "rank " + oneCaller % comm.size() + " called " + one + ", but rank " + otherCaller % comm.size()
                + " called " + other
                + (one.startsWith("read") && other.startsWith("write") ? ": some ranks read while others write" : "");
    }

    private void requireInStep(String call) {
        if (outOfStep != null) {
            throw new MpjException(
                    message(call, outOfStep + ", so the ranks may be out of step; close the file and open it again"));
        }
    }

    private String message(String call, String problem) {
        return Handles.state(comm).message(call, problem);
    }
}
