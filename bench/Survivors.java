import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.RevokedException;
import org.mpj.resilience.Checkpoint;
import org.mpj.resilience.Resilient;
import org.mpj.resilience.TaskPool;

/**
 * The jobs of bench/kills. The arguments are the kind, a directory for checkpoints, and a file.
 *
 * <p>A job prints "step N" from the moment that it tolerates failures, with N from 0 to 100, and then "answer N". Its JVMs stay until the
 * file exists, so every kill finds a live process. A resilient job waits in its body, since a death after {@code Resilient.run} ends the job.
 */
public class Survivors {
    private static final int STEPS = 100;
    private static final int TASKS_PER_STEP = 20;
    private static final int STEPS_PER_SAVE = 3;

    /** The steps take turns with these lengths of message, which are sent eagerly, in fragments and by rendezvous. */
    private static final int[] LENGTHS = {1, 1000, 40_000};

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "pool" -> Mpj.run(Survivors::pool);
            case "ulfm" -> Mpj.run(Survivors::ulfm);
            case "resilient" -> Resilient.run(Path.of(args[1]), (world, checkpoint) -> {
                resilient(world, checkpoint);
                await(Path.of(args[2]));
            });
            default -> throw new IllegalArgumentException("no such kind: " + args[0]);
        }
        await(Path.of(args[2]));
    }

    private static void await(Path file) throws InterruptedException {
        while (!Files.exists(file)) {
            Thread.sleep(5);
        }
    }

    private static void pool(Communicator world) {
        int tasks = STEPS * TASKS_PER_STEP;
        boolean[] delivered = new boolean[tasks];
        long[] sum = {0};
        int[] count = {0};
        TaskPool.of(world, Codec.of(Integer.class), Codec.of(Long.class))
                .forEach(IntStream.range(0, tasks).iterator(), Survivors::slowMix, (task, result) -> {
                    check(!delivered[task] && result == mix(task), "task " + task);
                    delivered[task] = true;
                    sum[0] += result;
                    if (count[0]++ % TASKS_PER_STEP == 0) {
                        System.out.println("step " + count[0] / TASKS_PER_STEP);
                    }
                });
        if (world.rank() == 0) {
            System.out.println("step " + STEPS);
            System.out.println("answer " + sum[0]);
        }
    }

    /** In each step the survivors divide an array among them, and put it together again. */
    private static void ulfm(Communicator world) throws InterruptedException {
        world.job().tolerateFailures();
        Communicator comm = world;
        long state = 0;
        for (int step = 0; step < STEPS; ) {
            report(comm, step);
            long[] values = new long[LENGTHS[step % LENGTHS.length]];
            for (int i = comm.rank(); i < values.length; i += comm.size()) {
                values[i] = slowMixAt(i, state);
            }
            boolean ok = true;
            try {
                comm.allreduce(Buf.of(values), Op.SUM);
                for (int i = 0; i < values.length; i++) {
                    check(values[i] == mix(state + i), "an element of the sum");
                }
            } catch (PeerFailedException | RevokedException e) {
                comm.revoke();
                ok = false;
            }
            if (allSucceeded(comm, ok)) {
                state = mix(Arrays.stream(values).sum() + ++step);
            } else {
                comm = comm.shrink();
            }
        }
        report(comm, STEPS);
        System.out.println("answer " + state);
    }

    private static boolean allSucceeded(Communicator comm, boolean ok) {
        try {
            return comm.agree(ok);
        } catch (PeerFailedException e) {
            return false;
        }
    }

    /** Each rank's state passes round a ring. It carries its own hash, which shows a torn checkpoint. */
    private static void resilient(Communicator world, Checkpoint checkpoint) throws InterruptedException {
        long[] state = new long[LENGTHS[2]];
        Arrays.fill(state, world.rank());
        int[] stepAndHash = {0, Arrays.hashCode(state)};
        checkpoint.restore(Buf.of(state), Buf.of(stepAndHash));
        check(stepAndHash[1] == Arrays.hashCode(state), "the restored state");
        int size = world.size();
        for (int step = stepAndHash[0]; step < STEPS; ) {
            report(world, step);
            check(world.allreduce(step, Op.SUM) == step * size, "the other ranks' step");
            int length = LENGTHS[step % LENGTHS.length];
            long[] incoming = new long[length];
            world.sendrecv(
                    Buf.of(Arrays.copyOf(state, length)),
                    (world.rank() + 1) % size,
                    0,
                    Buf.of(incoming),
                    (world.rank() + size - 1) % size,
                    0);
            for (int i = 0; i < length; i++) {
                state[i] += slowMixAt(i, incoming[i]);
            }
            if (++step % STEPS_PER_SAVE == 0) {
                checkpoint.save(Buf.of(state), Buf.of(new int[] {step, Arrays.hashCode(state)}));
            }
        }
        report(world, STEPS);
        System.out.println("answer " + world.allreduce(Arrays.stream(state).sum() * (world.rank() + 1), Op.SUM));
    }

    private static void report(Communicator comm, int step) {
        if (comm.rank() == 0) {
            System.out.println("step " + step);
        }
    }

    private static long slowMix(long value) throws InterruptedException {
        Thread.sleep(1);
        return mix(value);
    }

    /** An array's first element takes time, so the other ranks wait in their calls. */
    private static long slowMixAt(int index, long value) throws InterruptedException {
        return index == 0 ? slowMix(value) : mix(value + index);
    }

    private static long mix(long value) {
        long product = (value + 1) * 0x9E3779B97F4A7C15L;
        return product ^ (product >>> 29);
    }

    /** It throws an Error, since Resilient.run would take an exception after a death for that death's echo. */
    private static void check(boolean right, String what) {
        if (!right) {
            throw new AssertionError(what + " is wrong");
        }
    }
}
