package org.mpj.examples.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;

/** What the tests of clusters run. */
final class Programs {
    private Programs() {}

    static String command(Class<?> main) {
        return " -cp " + Cluster.PROGRAMS + " '" + main.getName() + "' ";
    }

    /** Prints each rank's host, and how many files of shared memory it has mapped once all have talked to all. */
    static final class Census {
        public static void main(String[] args) {
            Mpj.run(world -> {
                int block = 1 << 16;
                world.alltoall(Buf.of(new int[block * world.size()]), Buf.of(new int[block * world.size()]));
                long files = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                        .filter(line -> line.contains("/dev/shm/mpj-"))
                        .map(line -> line.substring(line.indexOf("/dev/shm/mpj-")))
                        .distinct()
                        .count();
                List<String> all =
                        world.objects(Codec.utf8()).gather(world.job().hostName() + ":" + files, 0);
                if (world.rank() == 0) {
                    System.out.println(String.join(" ", all));
                }
            });
        }
    }

    /** Prints each rank's host, and the CPUs and GPUs of its Slurm step. */
    static final class Granted {
        public static void main(String[] args) {
            Mpj.run(world -> {
                String own = world.job().hostName() + ":" + System.getenv("SLURM_CPUS_ON_NODE") + ":"
                        + System.getenv().getOrDefault("CUDA_VISIBLE_DEVICES", "none");
                List<String> all = world.objects(Codec.utf8()).gather(own, 0);
                if (world.rank() == 0) {
                    System.out.println(String.join(" ", all));
                }
            });
        }
    }

    /** Talks without a break, until the file that the argument names exists. */
    static final class Chatter {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Buf<int[]> load = Buf.of(new int[100_000]);
                world.allreduce(load, Op.MAX);
                System.out.println("rank " + world.rank() + " is process "
                        + ProcessHandle.current().pid());
                while (!world.allreduce(Files.exists(Path.of(args[0])), Op.LOR)) {
                    world.allreduce(load, Op.MAX);
                }
            });
        }
    }

    /** Two ranks wait for each other. The one on host b is the first to give up on a link. */
    static final class Waits {
        public static void main(String[] args) throws IOException {
            bePatientOn("a");
            Mpj.run(world -> {
                world.barrier();
                announceLink(world);
                world.recv(Buf.of(new int[1]), 1 - world.rank(), 0);
            });
        }
    }

    /**
     * Once the file that the argument names exists, rank 1 sends more than TCP lets out without a receipt, and then
     * makes no call. Rank 0 waits for it. The one on host b is the first to give up on a link.
     */
    static final class SendsAndRests {
        public static void main(String[] args) throws IOException {
            bePatientOn("a");
            Mpj.run(world -> {
                world.barrier();
                announceLink(world);
                if (world.rank() == 0) {
                    world.recv(Buf.of(new int[1]), 1, 1);
                    return;
                }
                awaitFile(args[0]);
                for (int i = 0; i < 40; i++) {
                    world.isend(Buf.of(new int[2000]), 0, 0);
                }
                Thread.sleep(Long.MAX_VALUE);
            });
        }
    }

    /**
     * Rank 1 gives rank 0 a task, and takes a result from any source. Rank 0 sends one once the file that the argument
     * names exists, and leaves. The other ranks wait for rank 1.
     */
    static final class Farm {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Buf<int[]> note = Buf.of(new int[1]);
                if (world.rank() == 1) {
                    world.send(note, 0, 0);
                    announceLink(world);
                    world.recv(note, Comm.ANY_SOURCE, 0);
                    return;
                }
                world.recv(note, 1, 0);
                announceLink(world);
                awaitFile(args[0]);
                world.send(note, 1, 0);
            });
        }
    }

    private static void awaitFile(String name) throws InterruptedException {
        while (!Files.exists(Path.of(name))) {
            Thread.sleep(10);
        }
    }

    /** Lets the ranks of one host bear a silence that outlasts any test. */
    private static void bePatientOn(String host) throws IOException {
        if (InetAddress.getLocalHost().getHostName().equals(host)) {
            System.setProperty("mpj.silence.timeout", "3600");
        }
    }

    private static void announceLink(Communicator world) {
        System.out.println("rank " + world.rank() + " is linked, as process "
                + ProcessHandle.current().pid());
    }

    static final class Throws {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.rank() == 1) {
                    throw new IllegalStateException("boom");
                }
                world.barrier();
            });
        }
    }

    /** Swaps 64 MiB with every other rank, and checks every byte. */
    static final class Flood {
        public static void main(String[] args) {
            Mpj.run(world -> {
                int block = 8 << 20;
                long[] out = new long[block * world.size()];
                long[] in = new long[out.length];
                Arrays.setAll(out, i -> (long) i * world.size() + world.rank());
                world.alltoall(Buf.of(out), Buf.of(in));
                boolean right = IntStream.range(0, in.length)
                        .allMatch(i -> in[i] == ((long) world.rank() * block + i % block) * world.size() + i / block);
                System.out.println(world.job().hostName() + " " + right);
            });
        }
    }

    /** Spawns a rank on each of the hosts that its arguments name, and prints the hosts of all. */
    static final class Grows {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Optional<InterCommunicator> parent = world.job().parent();
                Communicator all = parent.orElseGet(() -> world.spawn(
                                Launch.of(Grows.class).ranks(args.length).hosts(args), 0))
                        .merge(parent.isPresent());
                List<String> hosts = all.objects(Codec.utf8())
                        .alltoall(Collections.nCopies(all.size(), world.job().hostName()));
                if (all.rank() == 0) {
                    System.out.println(hosts);
                }
            });
        }
    }
}
