import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;

/** A 1000 x 1000 {@code double[][]} beside a flat array, on two ranks. Each call makes its views anew, as programs do. */
public final class Nested {
    private static final int N = 1000;

    public static void main(String[] args) {
        Mpj.run(world -> {
            double[] flat = new double[N * N];
            double[] flatSum = new double[N * N];
            double[][] nested = new double[N][N];
            double[][] nestedSum = new double[N][N];
            Turns.compare(
                    world,
                    "ping-pong",
                    new Turns.Way("flat", () -> pingPong(world, Buf.of(flat))),
                    new Turns.Way("nested", () -> pingPong(world, Buf.of(nested))));
            Turns.compare(
                    world,
                    "allreduce",
                    new Turns.Way("flat", () -> world.allreduce(Buf.of(flat), Buf.of(flatSum), Op.SUM)),
                    new Turns.Way("nested", () -> world.allreduce(Buf.of(nested), Buf.of(nestedSum), Op.SUM)));
            Turns.compare(
                    world,
                    "allreduce in place",
                    new Turns.Way("flat", () -> world.allreduce(Buf.of(flat), Op.SUM)),
                    new Turns.Way("nested", () -> world.allreduce(Buf.of(nested), Op.SUM)));
        });
    }

    private static void pingPong(Communicator world, Buf<double[]> data) {
        if (world.rank() == 0) {
            world.send(data, 1, 0);
            world.recv(data, 1, 0);
        } else {
            world.recv(data, 0, 0);
            world.send(data, 0, 0);
        }
    }
}
