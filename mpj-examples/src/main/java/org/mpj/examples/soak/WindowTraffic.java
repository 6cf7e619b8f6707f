package org.mpj.examples.soak;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.Request;
import org.mpj.rma.Window;

/**
 * One thread's operations on windows. As in {@link Traffic}, the same thread of every rank draws the same random numbers.
 *
 * <p>In each, a rank fills a range of its own part, makes calls on that range of other parts, and then checks its own.
 */
public final class WindowTraffic {
    private static final int MAX_STRIDE = 3;
    private static final int MAX_OFFSET = 64;
    private static final int MAX_ATOMIC_CALLS = 8;
    private static final int MAX_PIECES = 200;

    private enum Memory {
        ALLOCATED,
        ARRAY,
        DIRECT,
        ATTACHED
    }

    private record Reduction(Op<Object> op, LongBinaryOperator model) {}

    private static final List<Reduction> REDUCTIONS = List.of(
            new Reduction(Op.SUM, Long::sum),
            new Reduction(Op.MAX, Math::max),
            new Reduction(Op.BXOR, (left, right) -> left ^ right));

    private final Communicator own;
    private final int rank;
    private final int size;
    private final SplittableRandom random;
    private final List<Window<long[]>> shared;
    private final List<Window<long[]>> longLived;

    /** Collective. The shared windows are those of {@link #openShared}. */
    WindowTraffic(Communicator own, List<Window<long[]>> shared, SplittableRandom random, int maxCount) {
        this.own = own;
        this.rank = own.rank();
        this.size = own.size();
        this.random = random;
        this.shared = shared;
        this.longLived = Arrays.stream(Memory.values())
                .map(memory -> open(own, memory, maxCount))
                .toList();
    }

    /** Opens the windows that all threads use at once. Collective. */
    public static List<Window<long[]>> openShared(Communicator world) {
        return List.of(open(world, Memory.ALLOCATED, 1), open(world, Memory.ARRAY, 1));
    }

    /** Each part has room for so many values in any layout. No two parts have the same length. */
    private static Window<long[]> open(Communicator comm, Memory memory, int count) {
        int length = MAX_OFFSET + span(count) + comm.rank();
        Window<long[]> window = switch (memory) {
            case ALLOCATED -> Window.allocate(comm, Datatype.LONG, length);
            case ARRAY -> Window.over(comm, Buf.of(new long[length]));
            case DIRECT ->
                Window.over(
                        comm,
                        Buf.of(ByteBuffer.allocateDirect(Long.BYTES * length)
                                .order(ByteOrder.nativeOrder())
                                .asLongBuffer()));
            case ATTACHED -> Window.dynamic(comm, Datatype.LONG);
        };
        if (memory == Memory.ATTACHED) {
            window.attach(Buf.of(new long[length]), 0);
        }
        window.setName(memory.name());
        return window;
    }

    /** The length of the range that is checked. It is more than any layout needs, so that a write past the end shows. */
    private static int span(int count) {
        return MAX_STRIDE * count + 2;
    }

    void onLongLived(Values values, int count) {
        new Operation(any(longLived), values, count).run();
    }

    void onNew(Values values, int count) {
        try (Window<long[]> window = open(own, any(List.of(Memory.values())), count)) {
            new Operation(window, values, count).run();
        }
    }

    /**
     * All threads of all ranks count in two elements of a shared window, plainly in one and atomically in the other. The two are equal
     * whenever a lock is granted.
     */
    void onShared(Values values) {
        Window<long[]> window = any(shared);
        int target = random.nextInt(size);
        boolean writes = rank % 3 != random.nextInt(3);
        Window.Lock lock = writes ? window.lock(target) : window.lockShared(target);
        try (lock) {
            long plain = window.getLong(target, 0);
            values.check("lock on " + window, new long[] {window.getAndAdd(writes ? 1 : 0, target, 1)}, plain);
            if (writes) {
                Request unused = window.iput(Buf.of(new long[] {plain + 1}), target, 0);
            }
        }
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** One operation. A rank calls on its target, and is called on by its origin. */
    private final class Operation {
        private final int step = random.nextInt(size);
        private final int target = (rank + step) % size;
        private final int origin = Math.floorMod(rank - step, size);
        private final int offset = random.nextInt(MAX_OFFSET);
        private final int stride = 1 + random.nextInt(MAX_STRIDE);
        private final Window<long[]> window;
        private final Values values;
        private final int count;

        /** Value {@code i} lies at {@code offset + stride * i}. */
        private final Datatype<long[]> layout;

        /** What this rank's range must hold. */
        private final long[] expected;

        Operation(Window<long[]> window, Values values, int count) {
            this.window = window;
            this.values = values;
            this.count = count;
            this.layout = switch (count == 0 ? 0 : random.nextInt(3)) {
                case 0 -> Datatype.LONG.resized(0, (long) Long.BYTES * stride);
                case 1 -> Datatype.LONG.vector(count, 1, stride);
                default ->
                    Datatype.LONG.indexed(Values.array(count, i -> 1), Values.array(count, i -> (long) stride * i));
            };
            this.expected = Values.array(span(count), i -> initial(rank, i));
        }

        void run() {
            window.put(Buf.of(expected), rank, offset);
            any(List.<Runnable>of(this::put, this::putPieces, this::get, this::accumulate, this::swap, this::atomics))
                    .run();
        }

        private void put() {
            Buf<long[]> data = Buf.of(values.block(rank, count));
            betweenPairs(peer -> inAnyForm(
                    () -> window.put(data, peer, offset, layout), () -> window.iput(data, peer, offset, layout)));
            combine(origin, (old, value) -> value);
            checkRange("put");
        }

        /** Many small calls are pending at once, with no layout. */
        private void putPieces() {
            Buf<long[]> data = Buf.of(values.block(rank, count));
            int piece = 1 + count / MAX_PIECES;
            betweenPairs(peer -> {
                for (int start = 0; start < count; start += piece) {
                    Request unused =
                            window.iput(data.slice(start, Math.min(piece, count - start)), peer, (long) offset + start);
                }
            });
            System.arraycopy(values.block(origin, count), 0, expected, 0, count);
            checkRange("put in pieces");
        }

        private void get() {
            long[] got = new long[count];
            Buf<long[]> into = Buf.of(got);
            betweenPairs(peer -> inAnyForm(
                    () -> window.get(into, peer, offset, layout), () -> window.iget(into, peer, offset, layout)));
            checkFetched("get", got);
            checkRange("get");
        }

        /** Every rank combines its values into the same elements of one root. */
        private void accumulate() {
            Reduction reduction = any(REDUCTIONS);
            Buf<long[]> data = Buf.of(values.block(rank, count));
            int[] origins = betweenAllAndRoot(root -> inAnyForm(
                    () -> window.accumulate(data, root, offset, reduction.op, layout),
                    () -> window.iaccumulate(data, root, offset, reduction.op, layout)));
            for (int each : origins) {
                combine(each, reduction.model);
            }
            checkRange("accumulate with " + reduction.op);
        }

        private void swap() {
            long[] got = values.block(rank, count);
            Buf<long[]> old = Buf.of(got);
            Buf<long[]> data = random.nextBoolean() ? old : Buf.of(got.clone());
            betweenPairs(peer -> inAnyForm(
                    () -> window.getAndAccumulate(data, old, peer, offset, Op.REPLACE, layout),
                    () -> window.igetAndAccumulate(data, old, peer, offset, Op.REPLACE, layout)));
            checkFetched("swap", got);
            combine(origin, (before, value) -> value);
            checkRange("swap");
        }

        /** All ranks draw tickets from one element of a root, in two ways. Each ticket must go to one rank. */
        private void atomics() {
            long[] tickets = new long[1 + count % MAX_ATOMIC_CALLS];
            int[] origins = betweenAllAndRoot(root -> Arrays.setAll(
                    tickets,
                    i -> ((rank + i) % 2 == 0 ? window.getAndAdd(1, root, offset) : incrementByExchange(root))
                            - initial(root, 0)));
            long[] all = own.allgatherv(Buf.of(tickets)).array();
            Arrays.sort(all);
            values.check("tickets of " + window, all, Values.array(size * tickets.length, i -> i));
            expected[0] += (long) origins.length * tickets.length;
            checkRange("atomics");
        }

        private long incrementByExchange(int root) {
            long guess = initial(root, 0);
            for (long found; (found = window.compareAndExchange(guess, guess + 1, root, offset)) != guess; ) {
                guess = found;
            }
            return guess;
        }

        /** The call is blocking, or its request is awaited, or its request is dropped. */
        private void inAnyForm(Runnable blocking, Supplier<Request> nonblocking) {
            switch (random.nextInt(3)) {
                case 0 -> blocking.run();
                case 1 -> nonblocking.get().await();
                default -> {
                    Request unused = nonblocking.get();
                }
            }
        }

        private void betweenPairs(IntConsumer calls) {
            synchronize(new int[] {origin}, target, calls);
        }

        /** Returns the ranks that have called on this one. */
        private int[] betweenAllAndRoot(IntConsumer calls) {
            int root = random.nextInt(size);
            int[] origins = IntStream.range(0, rank == root ? size : 0).toArray();
            synchronize(origins, root, calls);
            return origins;
        }

        /** Makes the calls once the peer has filled its range. It returns when they are complete, and so are those of the origins. */
        private void synchronize(int[] origins, int peer, IntConsumer calls) {
            switch (random.nextInt(4)) {
                case 0 -> {
                    window.fence();
                    calls.accept(peer);
                    window.fence();
                }
                case 1 -> {
                    Window.Exposure exposure = window.expose(origins);
                    Window.Access access = window.access(peer);
                    try (exposure;
                            access) {
                        calls.accept(peer);
                    }
                }
                case 2 -> {
                    own.barrier();
                    Window.Lock lock = random.nextBoolean() ? window.lock(peer) : window.lockShared(peer);
                    try (lock) {
                        calls.accept(peer);
                    }
                    own.barrier();
                }
                default -> {
                    own.barrier();
                    calls.accept(peer);
                    any(List.<Runnable>of(window::flush, () -> window.flush(peer)))
                            .run();
                    own.barrier();
                }
            }
        }

        /** What a rank fills its range with. It differs from what any rank sends. */
        private long initial(int owner, int index) {
            return values.at(size + owner, index);
        }

        private void combine(int sender, LongBinaryOperator model) {
            for (int i = 0; i < count; i++) {
                expected[stride * i] = model.applyAsLong(expected[stride * i], values.at(sender, i));
            }
        }

        private void checkFetched(String kind, long[] got) {
            values.check(kind + " from " + window, got, Values.array(count, i -> initial(target, stride * i)));
        }

        private void checkRange(String kind) {
            long[] got = new long[expected.length];
            window.get(Buf.of(got), rank, offset);
            values.check(kind + " on " + window, got, expected);
        }
    }
}
