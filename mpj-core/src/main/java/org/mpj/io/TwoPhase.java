package org.mpj.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Concatenation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.schedule.Collective;

/**
 * One collective read or write of ranges that interleave in the file. It goes in rounds. In each, the next part of the file
 * is cut into one <em>window</em> for each rank, which alone reads or writes there; the ranks tell each other which pieces
 * of each window are theirs, and exchange the data.
 *
 * <pre>
 * whose data     0 1 0 1 0 1 0 1 | 2 3 2 3 2 3 2 3 | ...
 * whose window          0        |        1        |
 * </pre>
 */
final class TwoPhase {
    private static final int WINDOW = Buffers.BYTES;
    /** A stretch travels as its start in the window, the length of its pieces, their stride and their count. */
    private static final int FIELDS = 4;

    private final Communicator comm;
    private final String call;
    private final Disk disk;
    private final View.Range range;
    private final Data data;
    private final boolean writing;
    private final ByteBuffer buffer = Buffers.take();
    private final Storage window = Storage.ofBuffer(Primitive.BYTE, buffer);

    /** How much of the range earlier rounds have moved. */
    private long done;

    private @Nullable IOException failure;

    TwoPhase(Communicator comm, String call, Disk disk, View.Range range, Data data, boolean writing) {
        this.comm = comm;
        this.call = call;
        this.disk = disk;
        this.range = range;
        this.data = data;
        this.writing = writing;
    }

    /** Whether a rank's pieces are so small that it pays to merge them. */
    static boolean isWorthwhile(View.Range range, long smallPieceBytes) {
        long[] pieces = {0};
        range.forEachStretch(0, Math.min(range.bytes(), WINDOW), (start, bytes, stride, count) -> pieces[0] += count);
        return pieces[0] > 2 && Math.min(range.bytes(), WINDOW) / pieces[0] < smallPieceBytes;
    }

    /** Returns this rank's failure of the disk or of some rank's memory, if any. Once there is one on any rank, all stop after that round. */
    @Nullable
    IOException run() {
        while (true) {
            long start = comm.allreduce(failure != null ? -1 : range.offsetOf(done), Op.MIN);
            if (start < 0 || start == Long.MAX_VALUE) {
                // Not after an exception, since a receive may then still be writing to it.
                if (failure == null) {
                    Buffers.giveBack(buffer);
                }
                return failure;
            }
            round(start - start % WINDOW);
        }
    }

    private void round(long start) {
        int ranks = comm.size();
        long first = done;
        long[] mine = new long[ranks];
        List<Buf<int[]>> wishes = new ArrayList<>();
        for (int owner = 0; owner < ranks; owner++) {
            long windowStart = start + (long) owner * WINDOW;
            mine[owner] = range.bytesBefore(windowStart + WINDOW) - done;
            wishes.add(Buf.of(describe(done, mine[owner], windowStart)));
            done += mine[owner];
        }
        Blocks<int[]> asked = comm.alltoallv(Blocks.of(wishes));

        BitSet covered = new BitSet();
        int[] fields = asked.array();
        List<Layout> layouts = IntStream.range(0, ranks)
                .mapToObj(peer -> layout(fields, (int) asked.offset(peer), (int) asked.count(peer), covered))
                .toList();
        long[] theirs = layouts.stream().mapToLong(Layout::size).toArray();
        Data inWindow = Data.of(window, 0, Layout.sequence(layouts), 0, 1);
        Data inMemory = Concatenation.range(data, first, done - first);

        long ownStart = start + (long) comm.rank() * WINDOW;
        if (writing) {
            if (exchange(inMemory, mine, inWindow, theirs)) {
                useDisk(ownStart, covered);
            }
        } else {
            useDisk(ownStart, covered);
            exchange(inWindow, theirs, inMemory, mine);
        }
    }

    private int[] describe(long from, long bytes, long windowStart) {
        IntStream.Builder fields = IntStream.builder();
        range.forEachStretch(
                from,
                bytes,
                (start, length, stride, count) -> fields.add((int) (start - windowStart))
                        .add((int) length)
                        .add(count == 1 ? 0 : (int) stride)
                        .add((int) count));
        return fields.build().toArray();
    }

    /** Where a peer's pieces lie in this rank's window. They are also marked as covered. */
    private static Layout layout(int[] fields, int first, int count, BitSet covered) {
        List<Layout> stretches = new ArrayList<>();
        for (int at = first; at < first + count; at += FIELDS) {
            int start = fields[at];
            int length = fields[at + 1];
            int stride = fields[at + 2];
            int pieces = fields[at + 3];
            stretches.add(
                    Layout.of(Primitive.BYTE, length).repeat(pieces, stride).shift(start));
            for (int i = 0; i < pieces; i++) {
                covered.set(start + i * stride, start + i * stride + length);
            }
        }
        return Layout.sequence(stretches);
    }

    /** Says whether it has succeeded. The program's memory may throw, as that of a closed arena does. */
    private boolean exchange(Data out, long[] sent, Data in, long[] received) {
        try {
            Handles.state(comm)
                    .collectives
                    .run(
                            call,
                            alltoallv -> alltoallv
                                    .set(Collective.ALLTOALLV, 0, out, in)
                                    .inBlocks(BlockList.startsOf(sent), BlockList.startsOf(received)));
            return true;
        } catch (PeerFailedException e) {
            throw e;
        } catch (MpjException e) {
            failure = failure != null ? failure : new IOException(e.getMessage(), e);
            return false;
        }
    }

    /** A read takes the gaps along. A write must leave them alone, since they may be another program's. */
    private void useDisk(long windowStart, BitSet covered) {
        try {
            for (int from = covered.nextSetBit(0), to; from >= 0; from = covered.nextSetBit(to)) {
                to = writing ? covered.nextClearBit(from) : covered.length();
                disk.transfer(windowStart + from, buffer.slice(from, to - from), writing);
            }
        } catch (IOException e) {
            failure = e;
        }
    }
}
