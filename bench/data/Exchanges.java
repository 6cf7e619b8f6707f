import java.util.HashMap;
import java.util.Map;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Mpj;

/** A sparse exchange of 800 bytes with two neighbours, beside the allocating alltoallv. With an argument, so many ranks run in this JVM. */
public final class Exchanges {
    public static void main(String[] args) {
        if (args.length > 0) {
            Mpj.runInProcess(Integer.parseInt(args[0]), Exchanges::measure);
        } else {
            Mpj.run(Exchanges::measure);
        }
    }

    private static void measure(Communicator world) {
        Map<Integer, Buf<double[]>> out = new HashMap<>();
        int[] counts = new int[world.size()];
        for (int step : new int[] {-1, 1}) {
            int peer = Math.floorMod(world.rank() + step, world.size());
            out.put(peer, Buf.of(new double[100]));
            counts[peer] = 100;
        }
        Buf<double[]> all = Buf.of(new double[200]);
        Turns.compare(
                world,
                "exchange on " + world.size() + " ranks",
                new Turns.Way("alltoallv", () -> world.alltoallv(all.blocks(counts))),
                new Turns.Way(System.getProperty("mpj.collective.exchange", "exchange"), () -> world.exchange(out, Datatype.DOUBLE)));
    }
}
