package org.mpj.compat.shared;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Request;
import org.mpj.internal.access.Handles;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.schedule.Collective;

/**
 * One rank's part in a collective that moves data, on the old libraries' terms. A <em>room</em> is the memory that a receiver
 * names for one block. It may be longer than the block, and rooms may overlap. The library's collectives allow neither, so an
 * exchange takes three steps.
 *
 * <ol>
 *   <li>The {@link Headers} tell each receiver the true lengths, and carry short blocks.
 *   <li>The other blocks go straight into their rooms. One that cannot goes to a staging buffer: it overlaps another, ends
 *       within an item, or does not fit.
 *   <li>{@link #deliver} copies the inline and the staged blocks into their rooms.
 * </ol>
 *
 * A block that does not fit fails only the last step, which is local, so the ranks stay in step.
 */
public final class Exchange {
    private static final Buf<?> EMPTY = Buf.of(new byte[0]);

    /** The arguments of one of the two collectives. */
    private record Step(Collective kind, Data in, Data out) {}

    private final Comm comm;
    private final ExchangePattern pattern;
    private final List<Buf<?>> out;
    private final List<Buf<?>> rooms;
    private final Headers sent;
    private final Headers received;
    private final @Nullable Buf<?>[] staged;

    /** {@code rooms} has the memory that the program names for each block that it receives. Short blocks are read now. */
    public Exchange(Comm comm, ExchangePattern pattern, List<Buf<?>> out, List<Buf<?>> rooms) {
        this.comm = comm;
        this.pattern = pattern;
        this.out = out;
        this.rooms = rooms;
        this.sent = Headers.of(out);
        this.received = new Headers(rooms.size());
        this.staged = new Buf<?>[rooms.size()];
    }

    /** Takes the first two steps. The second is left out if every rank knows that all blocks were inline. */
    public Exchange run() {
        run(headerStep());
        if (!(pattern.allHearEachSender()
                && comm instanceof Communicator
                && sent.allInline()
                && received.allInline())) {
            run(blockStep());
        }
        return this;
    }

    /** Starts the first two steps. */
    public Request start() {
        return Handles.form(comm.async())
                .startChain(pattern.name(), call -> set(call, headerStep()), call -> set(call, blockStep()));
    }

    private void run(Step step) {
        Handles.state(comm).collectives.run(pattern.name(), step.kind(), step.in(), step.out(), null, pattern.root());
    }

    private void set(CollectiveCall call, Step step) {
        Handles.state(comm)
                .collectives
                .checkAndSet(call, pattern.name(), step.kind(), step.in(), step.out(), pattern.root());
    }

    private Step headerStep() {
        boolean isRootOfBcast = pattern.headers() == Collective.BCAST && sent.size() > 0;
        return new Step(pattern.headers(), sent.data(), (isRootOfBcast ? sent : received).data());
    }

    /** One method, too long for the JIT compiler to copy into each of its callers. */
    private Step blockStep() {
        List<Buf<?>> in = new ArrayList<>(rooms.size());
        for (int block = 0; block < rooms.size(); block++) {
            in.add(filled(block));
        }
        BlockList straight = Handles.data(Blocks.of(in));
        boolean overlap = !received.allInline() && straight.overlapsItself();
        boolean allStraight = true;
        for (int block = 0; block < rooms.size(); block++) {
            long bytes = received.lengthBytes(block);
            if (received.isInline(block)) {
                in.set(block, EMPTY);
                allStraight = false;
            } else if (overlap || in.get(block).sizeBytes() != bytes || !fits(block)) {
                Buf<?> copy = Buf.of(new byte[Math.toIntExact(bytes)]);
                staged[block] = copy;
                in.set(block, copy);
                allStraight = false;
            }
        }
        Collective kind = pattern.blocks();
        List<Buf<?>> unsent = sent.allInline() ? Collections.nCopies(out.size(), EMPTY) : out;
        Data source = kind == Collective.BCAST || kind == Collective.GATHERV || kind == Collective.ALLGATHERV
                ? only(unsent)
                : Handles.data(Blocks.of(unsent));
        if (kind == Collective.BCAST || kind == Collective.SCATTERV) {
            return new Step(kind, source, only(kind == Collective.BCAST && !out.isEmpty() ? unsent : in));
        }
        return new Step(kind, source, allStraight ? straight : Handles.data(Blocks.of(in)));
    }

    private static Data only(List<Buf<?>> blocks) {
        return Handles.data(blocks.isEmpty() ? EMPTY : blocks.get(0));
    }

    /** The fewest items of a room that hold its block, or all if there are too few. */
    private Buf<?> filled(int block) {
        Buf<?> room = rooms.get(block);
        long bytes = received.lengthBytes(block);
        long itemBytes = room.type().sizeBytes();
        return bytes >= room.sizeBytes() ? room : room.slice(0, (bytes + itemBytes - 1) / itemBytes);
    }

    private boolean fits(int block) {
        long bytes = received.lengthBytes(block);
        Data room = Handles.data(rooms.get(block));
        return bytes == 0
                || (bytes <= room.bytes() && Signature.fits(received.signature(block), room.expected(0, bytes)));
    }

    /** Takes the last step, in the order of the rooms. */
    public void deliver() {
        deliver(IntUnaryOperator.identity());
    }

    /**
     * Takes the last step. {@code order} gives the block to copy first, second and so on; where blocks overlap, the later wins.
     *
     * @throws MismatchException if a block does not fit its room
     */
    public void deliver(IntUnaryOperator order) {
        for (int turn = 0; turn < rooms.size(); turn++) {
            int block = order.applyAsInt(turn);
            if (!fits(block)) {
                throw mismatch(block);
            }
            Buf<?> copy = staged[block];
            if (copy != null) {
                Handles.data(copy).copyTo(0, writable(block), 0, copy.sizeBytes());
            } else if (received.isInline(block) && received.lengthBytes(block) > 0) {
                received.copy(block, writable(block));
            }
        }
    }

    private Data writable(int block) {
        return Handles.data(rooms.get(block)).writable();
    }

    private MismatchException mismatch(int block) {
        long bytes = received.lengthBytes(block);
        Data room = Handles.data(rooms.get(block));
        boolean tooLong = bytes > room.bytes();
        return new MismatchException(
                "rank " + comm.rank() + ": " + pattern.name() + " on \"" + comm.name() + "\": "
                        + (rooms.size() == 1 ? "the message" : "block " + block) + " holds "
                        + Signature.describe(received.signature(block), bytes) + " but its buffer holds "
                        + (room.bytes() == 0
                                ? "nothing"
                                : Signature.describe(room.signature(0, room.bytes()), room.bytes()))
                        + (tooLong && rooms.size() > 1
                                ? "; a count is that of one block, and a block ends where the array does"
                                : ""),
                tooLong);
    }
}
