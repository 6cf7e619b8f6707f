package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Concatenation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.schedule.Collective;

/**
 * One exchange of messages among ranks that do not know who will send to them. It begins with a collective that finds a rank in another
 * call, and tells all ranks if one has failed to make its messages. Among few ranks that is an alltoall of the lengths, which an
 * alltoallv follows. Among many it is a barrier, which {@link org.mpj.internal.coll.Nbx} follows.
 *
 * @param <D> the memory that a message is received into
 */
public final class SparseExchange<D extends Data> {
    public static final String CALL = "exchange";

    /** As a length: there is no message. */
    private static final long NONE = -1;

    private final CommState comm;
    private final Collective kind;
    private final CollectiveCalls calls;
    private final LongFunction<D> allocator;
    private final SortedMap<Integer, D> in = new TreeMap<>();
    private Map<Integer, Data> out = Map.of();

    /** Why this rank cannot take part, or cannot take a message. */
    private @Nullable Fault localFault;

    private SparseExchange(CommState comm, Collective kind, LongFunction<D> allocator) {
        this.comm = comm.everyone;
        this.kind = kind;
        this.calls = comm.everyone.collectives;
        this.allocator = allocator;
    }

    /**
     * Returns the messages by source. Between two groups, the ranks are those of {@link CommState#everyone}.
     *
     * @param kind tells the exchanges apart whose messages must not meet
     * @param messages makes them, by destination. If it throws, so does every rank
     * @param allocator makes the memory for a number of bytes, or for fewer if they are no whole values
     */
    public static <D extends Data> SortedMap<Integer, D> run(
            CommState comm, Collective kind, Supplier<Map<Integer, Data>> messages, LongFunction<D> allocator) {
        SparseExchange<D> exchange = new SparseExchange<>(comm, kind, allocator);
        try {
            exchange.out = messages.get();
        } catch (RuntimeException | Error e) {
            exchange.localFault = Fault.of(
                    e instanceof IllegalArgumentException ? Fault.Kind.BAD_ARGUMENT : Fault.Kind.OTHER, e.toString());
            try {
                comm.collectives.exclusive(CALL, exchange::run);
            } catch (RuntimeException expected) {
                // It has told the other ranks, and only repeats the exception.
            }
            throw e;
        }
        return comm.collectives.exclusive(CALL, exchange::run);
    }

    private SortedMap<Integer, D> run() {
        if (comm.config.planner().exchangesByNbx(comm.size())) {
            begin(ArrayData.EMPTY, ArrayData.EMPTY);
            try {
                calls.runNbx(CALL, out, this::allocate);
            } catch (RuntimeException e) {
                throw localFault != null ? comm.failure(CALL, localFault) : e;
            }
        } else {
            runAlltoall();
        }
        return in;
    }

    private void begin(Data sentLengths, Data receivedLengths) {
        calls.runEarlierStep(CALL, call -> call.set(kind, 0, sentLengths, receivedLengths).localFault = localFault);
    }

    private void runAlltoall() {
        long[] sent = new long[comm.size()];
        long[] received = new long[comm.size()];
        Arrays.fill(sent, NONE);
        out.forEach((dest, data) -> sent[dest] = data.bytes());
        begin(Data.of(sent), Data.of(received));
        for (int source = 0; source < received.length && localFault == null; source++) {
            try {
                if (received[source] != NONE) {
                    allocate(source, received[source]);
                }
            } catch (IllegalArgumentException | OutOfMemoryError e) {
                in.clear();
            }
        }
        long[] sentStarts = startsOf(sent);
        long[] receivedStarts = startsOf(received);
        calls.run(CALL, call -> {
            call.set(Collective.ALLTOALLV, 0, new ByRank(out, sentStarts), new ByRank(in, receivedStarts))
                    .inBlocks(sentStarts, receivedStarts);
            call.localFault = localFault;
        });
    }

    /** If it throws, it has set the {@link #localFault}. */
    private Data allocate(int source, long bytes) {
        D room;
        try {
            room = allocator.apply(bytes);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            localFault = Fault.causedBy("cannot make room for the " + bytes + " bytes from rank " + source, e);
            throw e;
        }
        if (room.bytes() != bytes) {
            throw misfit(
                    "rank " + source + " sent " + bytes + " bytes, which are no whole number of this rank's elements");
        }
        Data own = source == comm.rank() && bytes > 0 ? out.get(source) : null;
        if (own != null && !Signature.fits(own.signature(0, bytes), room.expected(0, bytes))) {
            throw misfit("this rank sends itself " + own.describe() + " but expects " + room.describe());
        }
        in.put(source, room);
        return room;
    }

    private IllegalArgumentException misfit(String problem) {
        localFault = Fault.of(Fault.Kind.TYPE_MISMATCH, problem);
        return new IllegalArgumentException(problem);
    }

    private static long[] startsOf(long[] lengths) {
        long[] sizes = new long[lengths.length];
        Arrays.setAll(sizes, rank -> Math.max(0, lengths[rank]));
        return BlockList.startsOf(sizes);
    }

    /** The messages in the order of their ranks. */
    private static final class ByRank extends Concatenation {
        private final Map<Integer, ? extends Data> messages;
        private final long[] starts;

        ByRank(Map<Integer, ? extends Data> messages, long[] starts) {
            this.messages = messages;
            this.starts = starts;
        }

        @Override
        protected int parts() {
            return starts.length - 1;
        }

        @Override
        protected Data source(int rank) {
            return requireNonNull(messages.get(rank));
        }

        @Override
        protected long offset(int rank) {
            return 0;
        }

        @Override
        protected long start(int rank) {
            return starts[rank];
        }
    }
}
