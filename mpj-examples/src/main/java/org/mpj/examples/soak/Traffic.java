package org.mpj.examples.soak;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Collectives;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Message;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.SendMode;
import org.mpj.Status;
import org.mpj.rma.Window;

/**
 * One thread's operations. The same thread of every rank draws the same random numbers, so each knows what the others
 * do, and what each value must be.
 */
public final class Traffic {
    /** The longest block has 512 KiB, well past the eager limit. */
    private static final int MAX_BITS = 16;

    private static final int OPERATIONS_BETWEEN_CLOCKS = 16;

    private final Communicator shared;
    private final Communicator own;
    private final int tag;
    private final int rank;
    private final int size;
    private final SplittableRandom random;
    private final WindowTraffic windows;
    private final LongBuffer direct =
            ByteBuffer.allocateDirect(Long.BYTES << MAX_BITS).asLongBuffer();
    private final List<IntConsumer> kinds = List.of(
            this::shift,
            this::strided,
            this::wildcards,
            this::bcast,
            this::allreduce,
            this::scan,
            this::gatherv,
            this::alltoallv,
            this::objects,
            this::split,
            this::longLivedWindow,
            this::newWindow,
            count -> sharedWindow());
    private long operations;
    private Values values = new Values(0, 0, 0);

    /** Collective. The tag sets this thread's messages apart on the communicator that all threads share. */
    public Traffic(Communicator shared, List<Window<long[]>> sharedWindows, int tag, long seed) {
        this.shared = shared;
        this.own = shared.dup();
        this.tag = tag;
        this.rank = shared.rank();
        this.size = shared.size();
        this.random = new SplittableRandom(31 * seed + tag);
        this.windows = new WindowTraffic(own, sharedWindows, random, 1 << MAX_BITS);
    }

    /** The number done so far. */
    public long operations() {
        return operations;
    }

    /** Goes on until this time has passed on rank 0. */
    public void run(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        do {
            for (int i = 0; i < OPERATIONS_BETWEEN_CLOCKS; i++) {
                values = new Values(random.nextLong(), tag, operations);
                kinds.get(random.nextInt(kinds.size())).accept(random.nextInt(1 << random.nextInt(MAX_BITS + 1)));
                operations++;
            }
        } while (own.bcast(System.nanoTime() - end < 0, 0));
    }

    private void shift(int count) {
        int step = random.nextInt(size);
        int source = Math.floorMod(rank - step, size);
        SendMode mode = SendMode.values()[random.nextInt(SendMode.values().length)];
        Request send = shared.isend(Buf.of(values.block(rank, count)), (rank + step) % size, tag, mode);
        Status status = shared.recv(Buf.of(direct), source, tag);
        send.toFuture().join();
        long[] got = new long[(int) (status.bytes() / Long.BYTES)];
        direct.get(0, got);
        values.check("shift", got, values.block(source, count));
    }

    private void strided(int count) {
        int source = Math.floorMod(rank - 1, size);
        long[] got = new long[2 * count];
        shared.sendrecv(
                Buf.of(values.block(rank, count)),
                (rank + 1) % size,
                tag,
                Buf.of(got).asOne(Datatype.LONG.vector(count, 1, 2)),
                source,
                tag);
        values.check("strided", got, Values.array(2 * count, i -> i % 2 == 0 ? values.at(source, i / 2) : 0));
    }

    private void wildcards(int count) {
        int root = random.nextInt(size);
        if (rank != root) {
            own.send(Buf.of(values.block(rank, count + rank)), root, rank);
        }
        for (int left = rank == root ? size - 1 : 0; left > 0; left--) {
            Message message = own.mprobe(Comm.ANY_SOURCE, Comm.ANY_TAG);
            values.check(
                    "wildcards",
                    message.recv(Datatype.LONG),
                    values.block(
                            message.status().source(), count + message.status().tag()));
        }
        own.barrier(); // or a later message could be taken for one of these
    }

    private void bcast(int count) {
        int root = random.nextInt(size);
        long[] data = values.block(rank, count);
        inAnyForm(form -> form.bcast(Buf.of(data), root));
        values.check("bcast", data, values.block(root, count));
    }

    private void allreduce(int count) {
        long[] data = values.block(rank, count);
        inAnyForm(form -> form.allreduce(Buf.of(data), Op.SUM));
        values.check("allreduce", data, values.sum(size, count));
    }

    private void scan(int count) {
        long[] result = new long[count];
        inAnyForm(form -> form.scan(Buf.of(values.block(rank, count)), Buf.of(result), Op.SUM));
        values.check("scan", result, values.sum(rank + 1, count));
    }

    private void gatherv(int count) {
        int root = random.nextInt(size);
        Buf<long[]> mine = Buf.of(values.block(rank, count / (rank + 1)));
        boolean toAll = random.nextBoolean();
        Blocks<long[]> all = toAll ? own.allgatherv(mine) : own.gatherv(mine, root);
        values.check(
                "gatherv",
                all.array(),
                joined(toAll || rank == root ? size : 0, source -> values.block(source, count / (source + 1))));
    }

    private void alltoallv(int count) {
        IntUnaryOperator length = peer -> count * ((rank + peer) % 3) / size;
        int[] counts = IntStream.range(0, size).map(length).toArray();
        long[] out = joined(size, dest -> values.block(rank * size + dest, counts[dest]));
        long[] in = new long[out.length];
        inAnyForm(form -> form.alltoallv(Buf.of(out).blocks(counts), Buf.of(in).blocks(counts)));
        values.check("alltoallv", in, joined(size, source -> values.block(source * size + rank, counts[source])));
    }

    private void objects(int count) {
        List<long[]> all = own.objects(Codec.serializable(long[].class)).allgather(values.block(rank, count / size));
        values.check("objects", joined(size, all::get), joined(size, source -> values.block(source, count / size)));
    }

    private void split(int count) {
        int cut = random.nextInt(size);
        try (Communicator part = own.split(rank < cut ? 0 : 1, rank)) {
            long[] data = values.block(rank, count);
            part.bcast(Buf.of(data), 0);
            values.check("split", data, values.block(rank < cut ? 0 : cut, count));
        }
    }

    private void longLivedWindow(int count) {
        windows.onLongLived(values, count);
    }

    private void newWindow(int count) {
        windows.onNew(values, count);
    }

    private void sharedWindow() {
        windows.onShared(values);
    }

    private void inAnyForm(Function<Collectives<?>, Request> call) {
        Request request = call.apply(
                List.of(own.blocking(), own.async(), own.persistent()).get(random.nextInt(3)));
        if (request instanceof PersistentRequest persistent) {
            persistent.start();
        }
        request.await();
    }

    private static long[] joined(int blocks, IntFunction<long[]> block) {
        List<long[]> parts = IntStream.range(0, blocks).mapToObj(block).toList();
        LongBuffer all =
                LongBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
        parts.forEach(all::put);
        return all.array();
    }
}
