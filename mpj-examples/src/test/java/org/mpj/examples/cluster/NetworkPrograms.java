package org.mpj.examples.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.Port;
import org.mpj.spi.Handshake;

/** What {@link NetworkIT} runs. */
final class NetworkPrograms {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private NetworkPrograms() {}

    static final class NeverJoins {
        public static void main(String[] args) {
            System.out.println("alone");
        }
    }

    static final class Counts {
        public static void main(String[] args) {
            Mpj.run(world -> System.out.println(world.allreduce(1, Op.SUM)));
        }
    }

    /** Each rank talks, opens a port, and stays until the file that the argument names exists. */
    static final class Listens {
        public static void main(String[] args) {
            Mpj.run(world -> listen(world, args[0]));
        }
    }

    /** Sets its interface at run time, and spawns on host b a rank that listens. */
    static final class SpawnsListener {
        public static void main(String[] args) {
            System.setProperty("mpj.interface", "10.77.0.0/24");
            Mpj.run(world -> {
                InterCommunicator child =
                        world.spawn(Launch.of(Listener.class).hosts("b").args(args), 0);
                listen(child.merge(false), args[0]);
            });
        }

        static final class Listener {
            public static void main(String[] args) {
                Mpj.run(world -> listen(world.job().parent().orElseThrow().merge(true), args[0]));
            }
        }
    }

    private static void listen(Communicator comm, String file) throws InterruptedException {
        try (Port port = comm.job().openPort()) {
            comm.barrier();
            System.out.println("rank " + comm.rank() + " listens at " + port.name());
            while (!Files.exists(Path.of(file))) {
                Thread.sleep(10);
            }
        }
    }

    /** Accepts, or connects to the port that the argument names. Prints a sum over both, and how many shared files it has mapped. */
    static final class Meets {
        public static void main(String[] args) {
            Mpj.run(world -> {
                try (Port port = world.job().openPort()) {
                    System.out.println(args.length == 0 ? "port " + port.name() : "calling");
                    InterCommunicator other =
                            args.length == 0 ? world.accept(port, 0, LIMIT) : world.connect(args[0], 0, LIMIT);
                    Communicator both = other.merge(args.length > 0);
                    int sum = both.allreduce(both.rank() + 1, Op.SUM);
                    long files = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                            .filter(line -> line.contains("/dev/shm/mpj-"))
                            .map(line -> line.substring(line.indexOf("/dev/shm/mpj-")))
                            .distinct()
                            .count();
                    System.out.println("sum " + sum + " files " + files);
                }
            });
        }
    }

    /** Rank 0 waits for rank 1, which makes no call. */
    static final class Calls {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.rank() == 1) {
                    Thread.sleep(Long.MAX_VALUE);
                }
                world.recv(Buf.of(new int[1]), 1, 0);
            });
        }
    }

    /**
     * The rank that the argument names sends rank 1 a result and leaves. Rank 1 takes it from any source, and the third rank
     * waits for rank 1. Rank 0 sends only once rank 1 has called it, as a wait for any source does.
     */
    static final class Collects {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Buf<int[]> note = Buf.of(new int[1]);
                if (world.rank() == 1) {
                    world.recv(note, Comm.ANY_SOURCE, 0);
                } else if (world.rank() == Integer.parseInt(args[0])) {
                    while (world.rank() == 0 && connections() < 2) {
                        Thread.sleep(10);
                    }
                    world.send(note, 1, 0);
                } else {
                    world.recv(note, 1, 0);
                }
            });
        }

        /** Those on which host b has called this one, and proved the secret. */
        private static long connections() throws Exception {
            Process ss = new ProcessBuilder("ss", "-Htni", "dst", "10.77.0.3").start();
            return ss.inputReader()
                    .lines()
                    .filter(line -> line.contains("bytes_received:" + Handshake.RESPONSE_BYTES + " "))
                    .count();
        }
    }
}
