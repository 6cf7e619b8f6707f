package org.mpj.examples;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.Request;
import org.mpj.rma.Window;

/**
 * Times the basic operations on plain arrays, and prints rows of "kernel bytes microseconds".
 *
 * <p>Each figure is the best of seven rounds, and each round is the slowest rank's mean time per operation over at least
 * 30 ms. Before them comes a warm-up, which lasts until the JIT compiler has nothing more to do.
 *
 * <ul>
 *   <li>{@code pingpong}: half a round trip between ranks 0 and 1; each sends back what it received.
 *   <li>{@code stream}: one of 64 messages in flight from rank 0 to rank 1, all on one buffer.
 *   <li>{@code column}: half a round trip of one column of a matrix of doubles, 512 wide.
 *   <li>{@code put}, {@code get}, {@code accumulate} (a sum of doubles), {@code fetchadd}: one blocking call of rank 0 on rank 1's part of an allocated window.
 *   <li>{@code fence}: each rank puts to the next, and then all fence. Like the other four on windows, it runs only when it is named.
 *   <li>The rest: one collective call. The bytes are what each rank gives (to each peer, for {@code alltoallv}).
 * </ul>
 */
public final class Benchmark {
    private static final int ROUNDS = 7;
    private static final double ROUND_SECONDS = 0.03;
    private static final double WARM_UP_STEP_SECONDS = 0.25;
    private static final int MAX_WARM_UP_STEPS = 80;
    private static final int WINDOW = 64;
    private static final int WIDTH = 512;
    private static final int LARGEST = 4 << 20;

    /** @param setUp makes the call to be timed, for a number of bytes */
    private record Kernel(String name, IntFunction<Runnable> setUp, int operationsPerCall, List<Integer> sizes) {}

    private final Communicator world;
    private final int rank;
    private final int size;
    private final List<Window<?>> windows = new ArrayList<>();
    private int root;

    private Benchmark(Communicator world) {
        this.world = world;
        this.rank = world.rank();
        this.size = world.size();
    }

    /** Takes the kernels to run, by default all that use no window. One may name its sizes, as in {@code pingpong=8,4096}. */
    public static void main(String[] args) {
        Mpj.run(world -> new Benchmark(world).run(List.of(args)));
    }

    private void run(List<String> wanted) {
        List<Kernel> usual = List.of(
                new Kernel("pingpong", bytes -> pingpong(bytes(bytes)), 2, List.of(8, 1024, 65536, LARGEST)),
                new Kernel("stream", this::stream, WINDOW, List.of(8, 65536, 1 << 20)),
                new Kernel("column", this::column, 2, List.of(8192)),
                new Kernel("barrier", bytes -> world::barrier, 1, List.of(0)),
                new Kernel("bcast", this::bcast, 1, List.of(8, 1 << 20)),
                new Kernel("gather", this::gather, 1, List.of(8, 1 << 20)),
                new Kernel("allreduce", this::allreduce, 1, List.of(8, 65536, LARGEST)),
                new Kernel("allgather", this::allgather, 1, List.of(8, 1 << 20)),
                new Kernel("alltoallv", this::alltoallv, 1, List.of(8, 1 << 18)));
        List<Kernel> kernels = new ArrayList<>(usual);
        kernels.add(new Kernel("put", this::put, 1, List.of(8, 1 << 20)));
        kernels.add(new Kernel("get", this::get, 1, List.of(8, 1 << 20)));
        kernels.add(new Kernel("accumulate", this::accumulate, 1, List.of(8, 65536)));
        kernels.add(new Kernel("fetchadd", bytes -> fetchadd(), 1, List.of(8)));
        kernels.add(new Kernel("fence", this::fence, 1, List.of(8)));
        List<String> names = kernels.stream().map(Kernel::name).toList();
        for (String choice : wanted.isEmpty() ? names.subList(0, usual.size()) : wanted) {
            List<String> words = List.of(choice.split("[=,]", -1));
            if (size < 2 || !names.contains(words.get(0))) {
                throw new IllegalArgumentException("the benchmark needs 2 ranks or more, and has the kernels " + names);
            }
            Kernel kernel = kernels.get(names.indexOf(words.get(0)));
            List<Integer> sizes = words.stream().skip(1).map(Integer::valueOf).toList();
            for (int bytes : sizes.isEmpty() ? kernel.sizes : sizes) {
                measure(kernel, bytes);
                windows.forEach(Window::close);
                windows.clear();
            }
        }
    }

    private void measure(Kernel kernel, int bytes) {
        Runnable call = kernel.setUp.apply(bytes);
        warmUp(call);
        int calls = callsThatLast(ROUND_SECONDS, call);
        double best = Double.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            best = Math.min(best, secondsPerCall(call, calls));
        }
        if (rank == 0) {
            System.out.printf(Locale.ROOT, "%s %d %.3f%n", kernel.name, bytes, 1e6 * best / kernel.operationsPerCall);
        }
    }

    private void warmUp(Runnable call) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        int quietSteps = 0;
        for (int step = 0; quietSteps < 2 && step < MAX_WARM_UP_STEPS; step++) {
            long compiled = compiler.getTotalCompilationTime();
            double elsewhere = secondsOfOtherThreads();
            double start = Mpj.wtime();
            callsThatLast(WARM_UP_STEP_SECONDS / 2, call);
            // A compilation counts only when it ends, and a long one on a crowded host spans several steps.
            double cores = world.allreduce(secondsOfOtherThreads() - elsewhere, Op.SUM) / (Mpj.wtime() - start);
            boolean compiling =
                    world.allreduce(compiler.getTotalCompilationTime() - compiled > 2 || cores > 0.25, Op.LOR);
            quietSteps = compiling ? 0 : quietSteps + 1;
        }
    }

    private static double secondsOfOtherThreads() {
        long all = ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .orElse(Duration.ZERO)
                .toNanos();
        return (all - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime()) / 1e9;
    }

    private int callsThatLast(double seconds, Runnable call) {
        int calls = 2;
        while (secondsPerCall(call, calls) * calls < seconds) {
            calls *= 2;
        }
        return calls;
    }

    private double secondsPerCall(Runnable call, int calls) {
        world.barrier();
        double start = Mpj.wtime();
        for (int i = 0; i < calls; i++) {
            call.run();
        }
        return world.allreduce((Mpj.wtime() - start) / calls, Op.MAX);
    }

    private Runnable pingpong(Buf<?> ball) {
        return () -> {
            if (rank == 0) {
                world.send(ball, 1, 0);
            }
            if (rank < 2) {
                world.recv(ball, 1 - rank, 0);
            }
            if (rank == 1) {
                world.send(ball, 0, 0);
            }
        };
    }

    private Runnable column(int bytes) {
        int height = bytes / Double.BYTES;
        return pingpong(Buf.of(new double[height * WIDTH]).asOne(Datatype.DOUBLE.vector(height, 1, WIDTH)));
    }

    private Runnable stream(int bytes) {
        Buf<byte[]> data = bytes(bytes);
        Buf<byte[]> nothing = bytes(0);
        Request[] requests = new Request[WINDOW];
        return () -> {
            if (rank > 1) {
                return;
            }
            for (int i = 0; i < WINDOW; i++) {
                requests[i] = rank == 0 ? world.isend(data, 1, 0) : world.irecv(data, 0, 0);
            }
            Request.awaitAll(requests);
            if (rank == 0) {
                world.recv(nothing, 1, 1);
            } else {
                world.send(nothing, 0, 1);
            }
        };
    }

    private Runnable bcast(int bytes) {
        Buf<byte[]> out = bytes(bytes);
        Buf<byte[]> in = bytes(bytes);
        return () -> world.bcast(nextRoot() == rank ? out : in, root);
    }

    private Runnable gather(int bytes) {
        Buf<byte[]> mine = bytes(bytes);
        Buf<byte[]> all = bytes(bytes * size);
        return () -> world.gather(mine, all, nextRoot());
    }

    /** The root rotates, so that it cannot run ahead of the others. */
    private int nextRoot() {
        root = (root + 1) % size;
        return root;
    }

    private Runnable allreduce(int bytes) {
        Buf<double[]> mine = Buf.of(new double[bytes / Double.BYTES]);
        Buf<double[]> sum = Buf.of(new double[bytes / Double.BYTES]);
        return () -> world.allreduce(mine, sum, Op.SUM);
    }

    private Runnable allgather(int bytes) {
        Buf<byte[]> mine = bytes(bytes);
        Buf<byte[]> all = bytes(bytes * size);
        return () -> world.allgather(mine, all);
    }

    private Runnable alltoallv(int bytes) {
        Buf<byte[]> out = bytes(bytes * size);
        Buf<byte[]> in = bytes(bytes * size);
        int[] counts = new int[size];
        int[] offsets = new int[size];
        return () -> {
            for (int peer = 0; peer < size; peer++) {
                counts[peer] = bytes;
                offsets[peer] = peer * bytes;
            }
            world.alltoallv(out.blocks(counts, offsets), in.blocks(counts, offsets));
        };
    }

    private Runnable put(int bytes) {
        Window<byte[]> window = allocate(Datatype.BYTE, bytes);
        Buf<byte[]> data = bytes(bytes);
        return rank == 0 ? () -> window.put(data, 1, 0) : () -> {};
    }

    private Runnable get(int bytes) {
        Window<byte[]> window = allocate(Datatype.BYTE, bytes);
        Buf<byte[]> into = bytes(bytes);
        return rank == 0 ? () -> window.get(into, 1, 0) : () -> {};
    }

    private Runnable accumulate(int bytes) {
        Window<double[]> window = allocate(Datatype.DOUBLE, bytes);
        Buf<double[]> terms = Buf.of(new double[bytes / Double.BYTES]);
        return rank == 0 ? () -> window.accumulate(terms, 1, 0, Op.SUM) : () -> {};
    }

    private Runnable fetchadd() {
        Window<long[]> window = allocate(Datatype.LONG, Long.BYTES);
        return rank == 0 ? () -> window.getAndAdd(1, 1, 0) : () -> {};
    }

    private Runnable fence(int bytes) {
        Window<byte[]> window = allocate(Datatype.BYTE, bytes);
        Buf<byte[]> data = bytes(bytes);
        int next = (rank + 1) % size;
        return () -> {
            window.iput(data, next, 0);
            window.fence();
        };
    }

    private <A> Window<A> allocate(Datatype<A> element, int bytes) {
        Window<A> window = Window.allocate(world, element, bytes / element.sizeBytes());
        windows.add(window);
        return window;
    }

    private static Buf<byte[]> bytes(int count) {
        return Buf.of(new byte[count]);
    }
}
