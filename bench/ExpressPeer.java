import java.util.Locale;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/** The kernels of org.mpj.examples.Benchmark, for MPJ Express. Each argument is "kernel=bytes,bytes,...". */
public final class ExpressPeer {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.Rank();
    private final int ranks = world.Size();
    private int root;

    public static void main(String[] args) {
        for (String choice : MPI.Init(args)) {
            String[] words = choice.split("[=,]");
            for (int i = 1; i < words.length; i++) {
                new ExpressPeer().report(words[0], Integer.parseInt(words[i]));
            }
        }
        MPI.Finalize();
    }

    private Runnable callOf(String kernel, int n) {
        byte[] source = new byte[n * ranks];
        byte[] target = new byte[n * ranks];
        double[] reals = new double[kernel.equals("column") ? n / 8 * 512 : n / 8];
        double[] sums = new double[n / 8];
        int[] lengths = IntStream.range(0, ranks).map(peer -> n).toArray();
        int[] starts = IntStream.range(0, ranks).map(peer -> peer * n).toArray();
        return switch (kernel) {
            case "pingpong" -> bounce(target, n, MPI.BYTE);
            case "column" -> {
                Datatype column = Datatype.Vector(n / 8, 1, 512, MPI.DOUBLE);
                column.Commit();
                yield bounce(reals, 1, column);
            }
            case "stream" -> () -> flood(target, n);
            case "barrier" -> world::Barrier;
            case "bcast" -> () -> world.Bcast(nextRoot() == rank ? source : target, 0, n, MPI.BYTE, root);
            case "gather" -> () -> world.Gather(source, 0, n, MPI.BYTE, target, 0, n, MPI.BYTE, nextRoot());
            case "allreduce" -> () -> world.Allreduce(reals, 0, sums, 0, n / 8, MPI.DOUBLE, MPI.SUM);
            case "allgather" -> () -> world.Allgather(source, 0, n, MPI.BYTE, target, 0, n, MPI.BYTE);
            default -> () -> world.Alltoallv(source, 0, lengths, starts, MPI.BYTE, target, 0, lengths, starts, MPI.BYTE);
        };
    }

    private int nextRoot() {
        root = (root + 1) % ranks;
        return root;
    }

    private Runnable bounce(Object ball, int count, Datatype type) {
        return () -> {
            for (int sender = 0; sender < 2 && rank < 2; sender++) {
                if (rank == sender) {
                    world.Send(ball, 0, count, type, 1 - sender, 0);
                } else {
                    world.Recv(ball, 0, count, type, sender, 0);
                }
            }
        };
    }

    private void flood(byte[] data, int n) {
        Request[] pending = new Request[64];
        for (int i = 0; i < pending.length; i++) {
            pending[i] = rank == 0 ? world.Isend(data, 0, n, MPI.BYTE, 1, 0) : world.Irecv(data, 0, n, MPI.BYTE, 0, 0);
        }
        Request.Waitall(pending);
        if (rank == 0) {
            world.Recv(data, 0, 0, MPI.BYTE, 1, 1);
        } else {
            world.Send(data, 0, 0, MPI.BYTE, 0, 1);
        }
    }

    private void report(String kernel, int bytes) {
        Runnable call = callOf(kernel, bytes);
        callsThatLast(0.25, call); // for the JIT compiler
        int calls = callsThatLast(0.03, call);
        double least = IntStream.range(0, 7).mapToDouble(round -> timed(call, calls)).min().orElseThrow();
        int operations = kernel.equals("stream") ? 64 : kernel.equals("pingpong") || kernel.equals("column") ? 2 : 1;
        if (rank == 0) {
            System.out.printf(Locale.ROOT, "%s %d %.3f%n", kernel, bytes, 1e6 * least / calls / operations);
        }
    }

    private int callsThatLast(double seconds, Runnable call) {
        int calls = 2;
        while (timed(call, calls) < seconds) {
            calls *= 2;
        }
        return calls;
    }

    /** The slowest rank's time for this many calls. */
    private double timed(Runnable call, int calls) {
        world.Barrier();
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) {
            call.run();
        }
        double[] own = {(System.nanoTime() - start) / 1e9};
        double[] slowest = new double[1];
        world.Allreduce(own, 0, slowest, 0, 1, MPI.DOUBLE, MPI.MAX);
        return slowest[0];
    }
}
