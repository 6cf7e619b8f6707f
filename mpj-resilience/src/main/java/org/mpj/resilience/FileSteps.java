package org.mpj.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Optional;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.Op;

/** Runs work on files in step on all ranks, so that one rank's failure is thrown by all. */
final class FileSteps {
    interface Action {
        void run() throws IOException;
    }

    interface Query {
        String get() throws IOException;
    }

    final Communicator comm;

    FileSteps(Communicator comm) {
        this.comm = comm;
    }

    /** Collective. Throws an {@link MpjException} on every rank if the action has thrown on any. */
    void onAll(String call, Action action) {
        Optional<MpjException> failure = tryOnAll(call, action);
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /** As {@link #onAll}, but it returns that exception. */
    Optional<MpjException> tryOnAll(String call, Action action) {
        Exception own = null;
        try {
            action.run();
        } catch (IOException | RuntimeException e) {
            own = e;
        }
        int firstFailed = comm.allreduce(own == null ? comm.size() : comm.rank(), Op.MIN);
        if (firstFailed == comm.size()) {
            return Optional.empty();
        }
        String problem =
                bcast(own == null ? "" : "rank " + comm.rank() + ": " + call + ": " + describe(own), firstFailed);
        return Optional.of(own == null ? new MpjException(problem) : new MpjException(problem, own));
    }

    /** As {@link #onAll}, with an action for rank 0 alone. */
    void onFirst(String call, Action action) {
        onAll(call, comm.rank() == 0 ? action : () -> {});
    }

    /** As {@link #onFirst}, and every rank gets the answer. */
    String askFirst(String call, Query query) {
        String[] answer = {""};
        onFirst(call, () -> answer[0] = query.get());
        return bcast(answer[0], 0);
    }

    /** {@link Codec#utf8()} would refuse an unpaired surrogate, which a message may quote from the program's arguments. */
    private String bcast(String text, int root) {
        return new String(comm.objects(Codec.bytes()).bcast(text.getBytes(UTF_8), root), UTF_8);
    }

    /** The JDK's exceptions on files often have only a path as their message. */
    private static String describe(Exception e) {
        boolean saysAll = e.getClass() == IOException.class || e instanceof RankFile.DamagedException;
        return saysAll ? String.valueOf(e.getMessage()) : e.toString();
    }
}
