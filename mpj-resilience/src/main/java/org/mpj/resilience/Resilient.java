package org.mpj.resilience;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.MpjException;

/**
 * Runs a job whose dead ranks are replaced, and which goes on from its last {@link Checkpoint}.
 *
 * <pre>{@code
 * Resilient.run(Path.of("checkpoints"), (world, checkpoint) -> {
 *     double[][] u = initial(world);
 *     int[] step = {0};
 *     checkpoint.restore(Buf.of(u), Buf.of(step));
 *     while (step[0] < steps) {
 *         advance(world, u);
 *         if (++step[0] % 100 == 0) {
 *             checkpoint.save(Buf.of(u), Buf.of(step));
 *         }
 *     }
 * });
 * }</pre>
 */
public final class Resilient {
    /** What one rank does. It may be run several times, each time with a new world. */
    @FunctionalInterface
    public interface Body {
        /** Does this rank's part. It should restore its state first, and keep none outside itself. */
        void run(Communicator world, Checkpoint checkpoint) throws Exception;
    }

    private Resilient() {}

    /**
     * In place of {@link Mpj#run}: joins the job, runs the body, and leaves.
     *
     * <p><b>After a death</b> the launcher starts a replacement, which runs {@code main} from its start, with no standard input. On the
     * other ranks the next call of the library throws an {@link MpjException}, which the body must not swallow. The body then runs again on all
     * ranks, with a world of the same size and numbering. So whatever it has done since the last checkpoint happens again, output too. After
     * 5 restarts with no new checkpoint, another death ends the job. An exception that follows no death ends the job, as in {@link Mpj#run}.
     *
     * <p>Ranks are replaced only under {@code mpjrun} and in an in-process job, and only in a JVM's first job. Elsewhere this warns that a
     * death ends the job.
     *
     * <p><b>If the whole job is killed,</b> the same command goes on from the last checkpoint. When the body has ended on all ranks, the
     * checkpoint is removed, and nothing else in the directory.
     *
     * @param directory where the checkpoints go. It is made if need be. All ranks must see it, and its file system must have locks
     * @throws MpjException on every rank, if another job is using the directory, or if it holds a checkpoint of another main class, other
     *     arguments or another number of ranks. That checkpoint stays as it is
     */
    public static void run(Path directory, Body body) {
        new ResilientRank(requireNonNull(directory, "directory"), requireNonNull(body, "body")).run();
    }
}
