import org.mpj.*;

/**
 * What a cold link costs, between two ranks. It prints rows of "name value": the seconds that the first message takes, and then what
 * the argument names. That is "bytes" for the MB that 1 MiB messages carry in each of the first three seconds, or "trips" for the mean
 * microseconds of half a round trip of 8 bytes in them.
 */
public class FirstSecond {
    public static void main(String[] args) {
        Mpj.run(world -> {
            double start = Mpj.wtime();
            world.barrier();
            print(world, "first-message", Mpj.wtime() - start);
            boolean bulk = args[0].equals("bytes");
            byte[] message = new byte[bulk ? 1 << 20 : 8];
            for (int second = 1; second <= 3; second++) {
                start = Mpj.wtime();
                long count = 0;
                do {
                    if (world.rank() == 0) {
                        message[0] = (byte) (Mpj.wtime() - start < 1 ? 0 : 1); // the last of this second
                        world.send(Buf.of(message), 1, 0);
                        world.recv(Buf.of(message), 1, 0);
                    } else {
                        world.recv(Buf.of(message), 0, 0);
                        world.send(Buf.of(message).slice(0, 8), 0, 0);
                    }
                    count++;
                } while (message[0] == 0);
                double seconds = Mpj.wtime() - start;
                print(world, args[0] + "-" + second, bulk ? count * message.length / 1e6 / seconds : seconds * 1e6 / 2 / count);
            }
        });
    }

    static void print(Communicator world, String name, double value) {
        if (world.rank() == 0) {
            System.out.println(name + " " + value);
        }
    }
}
