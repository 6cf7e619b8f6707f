package org.mpj;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.PointToPoint;
import org.mpj.internal.comm.ScalarMessages;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.schedule.Collective;

/**
 * What every kind of communicator offers: messages between two ranks, and collectives on buffers.
 *
 * <p><b>Messages.</b> A receive takes the earliest message from its source that has its tag. If several receives fit a
 * message, the one that was started first gets it. Both sides need the same sequence of basic types, but not the same
 * layout; bytes match any type. A message may be shorter than the buffer that receives it.
 *
 * <p><b>Collectives.</b> All ranks call the same collectives in the same order. A buffer must have exactly the size
 * that the call needs. An argument that only the root uses may be null on the other ranks. The send buffer and the
 * receive buffer may share memory, even through different views of one array or buffer; the result is as if the send
 * buffer had been read first. Two mappings of one file count as separate memory. If the blocks that a rank receives
 * into overlap each other, the call throws.
 *
 * <p><b>Threads.</b> While one thread of a rank is in a blocking collective, another thread's collective on the same
 * communicator gets an {@link IllegalStateException}. Every later collective on that communicator then throws too. Give
 * each thread a {@link #dup()}.
 *
 * <p><b>Bad arguments.</b> A bad argument throws one of the JDK's usual exceptions before any data is sent. If a
 * collective refuses its arguments on every rank, the communicator stays usable. If it refuses them on some ranks only,
 * the ranks are out of step, and every later collective on that communicator throws.
 *
 * <p><b>Ranks that disagree.</b> If the ranks call different collectives, or pass different roots, operations or
 * counts, they get a {@link TypeMismatchException} that shows both calls. The call itself cannot always detect this,
 * for example when two ranks each take themselves for the root. The exception then comes from a later collective, from
 * {@link #close()}, or from leaving the job. If the ranks leave at the same moment, {@code mpjrun} fails the job as it
 * ends. In strict mode, the call itself always throws.
 *
 * <p><b>Other failures</b> are {@link MpjException}s. A collective may throw on some ranks and succeed on others. An
 * {@link OutOfMemoryError} or a {@link StackOverflowError} in the middle of a call may leave the rank unable to go on.
 * Its later calls then throw an {@link MpjException} that names the error, and the other ranks see it as dead.
 *
 * <p><b>Interrupts.</b> An interrupt ends a probe, or a receive that no message has matched yet, with an
 * {@link MpjException}. Any other call finishes. In both cases the thread's interrupt flag stays set.
 */
public sealed interface Comm extends AutoCloseable permits Communicator, InterCommunicator {
    /**
     * As the source of a receive or a probe: any rank ({@code MPI_ANY_SOURCE}). The call waits as long as some rank
     * could still send.
     *
     * <p><b>After a death.</b> If a member that this rank has talked to dies or is cut off, one of its messages may
     * have been lost. From then on, such a call on this communicator throws a {@link PeerFailedException} instead of
     * waiting, until {@link Communicator#acknowledgeFailures()}.
     *
     * <p><b>When all other ranks have left,</b> another thread of this rank could still send the message. So the call
     * throws a {@link PeerFailedException} only if the program has no other thread in this JVM. Otherwise it goes on
     * waiting, and a warning or a deadlock report says so.
     */
    int ANY_SOURCE = Context.ANY_SOURCE;

    /** As the tag of a receive or a probe: any tag ({@code MPI_ANY_TAG}). */
    int ANY_TAG = Context.ANY_TAG;

    /** As a source or a destination: nobody ({@code MPI_PROC_NULL}). The call completes at once, and moves no data. */
    int PROC_NULL = Context.PROC_NULL;

    /** This process's rank ({@code MPI_Comm_rank}). */
    default int rank() {
        return state().rank();
    }

    /** The number of ranks ({@code MPI_Comm_size}). */
    int size();

    /** The ranks, as a group ({@code MPI_Comm_group}). */
    Group group();

    /** The job that this communicator belongs to. */
    Job job();

    /** The name that errors show ({@code MPI_Comm_get_name}). */
    default String name() {
        return state().name();
    }

    /** Sets the name, on this rank only ({@code MPI_Comm_set_name}). */
    default void setName(String name) {
        state().setName(requireNonNull(name, "name"));
    }

    /** A communicator of the same ranks, whose messages never meet this one's ({@code MPI_Comm_dup}). Collective. */
    Comm dup();

    /** Starts a {@link #dup()} ({@code MPI_Comm_idup}). It counts among the collectives, and its value is the duplicate. */
    ObjectRequest<? extends Comm> idup();

    /**
     * Frees this rank's end ({@code MPI_Comm_free}). It is local, and a second call does nothing. Pending operations
     * finish; messages that no receive was posted for are dropped. Later calls throw, on the world too. Communicators that were made
     * from this one live on.
     *
     * @throws TypeMismatchException if the ranks disagreed on a collective, and no call has thrown for that
     */
    @Override
    default void close() {
        state().close();
    }

    /**
     * Sends a message, with any tag from 0 up ({@code MPI_Send}). It returns when the buffer may be used again, which for
     * a large message is not before the receiver has asked for it.
     */
    default void send(Buf<?> data, int dest, int tag) {
        state().pointToPoint.send(data.data, dest, tag, PointToPoint.Mode.STANDARD);
    }

    /** Sends a message in the given mode ({@code MPI_Ssend}, {@code MPI_Bsend}). */
    default void send(Buf<?> data, int dest, int tag, SendMode mode) {
        state().pointToPoint.send(data.data, dest, tag, mode.internal);
    }

    /**
     * Receives a message ({@code MPI_Recv}).
     *
     * @throws TruncationException if the message is longer than the buffer
     * @throws TypeMismatchException if it holds other types
     * @throws PeerFailedException if the source has left the job without sending it
     */
    default Status recv(Buf<?> into, int source, int tag) {
        return state().pointToPoint.recv(into.data, source, tag, Status.OF);
    }

    /**
     * Sends one value, as an array of one element would go ({@code MPI_Send}). Java widens a {@code byte}, a {@code short} or a {@code char}
     * to this {@code int}.
     */
    default void send(int value, int dest, int tag) {
        scalars().send(Primitive.INT, value, dest, tag);
    }

    /** As {@link #send(int, int, int)}. */
    default void send(boolean value, int dest, int tag) {
        scalars().send(Primitive.BOOLEAN, value ? 1 : 0, dest, tag);
    }

    /** As {@link #send(int, int, int)}. */
    default void send(long value, int dest, int tag) {
        scalars().send(Primitive.LONG, value, dest, tag);
    }

    /** As {@link #send(int, int, int)}. */
    default void send(float value, int dest, int tag) {
        scalars().send(Primitive.FLOAT, Float.floatToRawIntBits(value), dest, tag);
    }

    /** As {@link #send(int, int, int)}. */
    default void send(double value, int dest, int tag) {
        scalars().send(Primitive.DOUBLE, Double.doubleToRawLongBits(value), dest, tag);
    }

    /**
     * Receives a message of exactly one value ({@code MPI_Recv}). From {@link #PROC_NULL} it returns 0, which is what a receive leaves in a
     * new array. To learn the source or the tag, use {@link #recv}. A message that does not fit is used up.
     *
     * @throws TruncationException if the message holds more values
     * @throws TypeMismatchException if it is empty, or holds another type or too few bytes
     * @throws PeerFailedException if the source has left the job without sending it
     */
    default int recvInt(int source, int tag) {
        return (int) scalars().recv(Primitive.INT, source, tag);
    }

    /** As {@link #recvInt}; false from {@link #PROC_NULL}. */
    default boolean recvBoolean(int source, int tag) {
        return scalars().recv(Primitive.BOOLEAN, source, tag) != 0;
    }

    /** As {@link #recvInt}. */
    default long recvLong(int source, int tag) {
        return scalars().recv(Primitive.LONG, source, tag);
    }

    /** As {@link #recvInt}. */
    default float recvFloat(int source, int tag) {
        return Float.intBitsToFloat((int) scalars().recv(Primitive.FLOAT, source, tag));
    }

    /** As {@link #recvInt}. */
    default double recvDouble(int source, int tag) {
        return Double.longBitsToDouble(scalars().recv(Primitive.DOUBLE, source, tag));
    }

    /** Starts a send ({@code MPI_Isend}). */
    default Request isend(Buf<?> data, int dest, int tag) {
        return isend(data, dest, tag, SendMode.STANDARD);
    }

    /** Starts a send in the given mode ({@code MPI_Issend}, {@code MPI_Ibsend}). */
    default Request isend(Buf<?> data, int dest, int tag, SendMode mode) {
        PlainRequest request = new PlainRequest(state(), "isend");
        state().pointToPoint.isend(request, data.data, dest, tag, mode.internal);
        return request;
    }

    /** Starts a receive ({@code MPI_Irecv}). */
    default Request irecv(Buf<?> into, int source, int tag) {
        PlainRequest request = new PlainRequest(state(), "irecv");
        state().pointToPoint.irecv(request, into.data, source, tag);
        return request;
    }

    /** Sets up a send to be started many times ({@code MPI_Send_init}). */
    default PersistentRequest sendInit(Buf<?> data, int dest, int tag) {
        return sendInit(data, dest, tag, SendMode.STANDARD);
    }

    /** Sets up a send in the given mode ({@code MPI_Ssend_init}, {@code MPI_Bsend_init}). */
    default PersistentRequest sendInit(Buf<?> data, int dest, int tag, SendMode mode) {
        return new PersistentRequest(state().pointToPoint.sendInit(data.data, dest, tag, mode.internal));
    }

    /** Sets up a receive to be started many times ({@code MPI_Recv_init}). */
    default PersistentRequest recvInit(Buf<?> into, int source, int tag) {
        return new PersistentRequest(state().pointToPoint.recvInit(into.data, source, tag));
    }

    /**
     * Sends and receives at once, so that a ring of such calls cannot deadlock ({@code MPI_Sendrecv}). With the same buffer
     * on both sides it is {@code MPI_Sendrecv_replace}.
     */
    default Status sendrecv(Buf<?> data, int dest, int sendTag, Buf<?> into, int source, int recvTag) {
        return state().pointToPoint.sendrecv(data.data, dest, sendTag, into.data, source, recvTag, Status.OF);
    }

    /**
     * Waits for a message, and describes it without receiving it ({@code MPI_Probe}). Another thread may take the message
     * next; {@link #mprobe} prevents that.
     */
    default Status probe(int source, int tag) {
        return requireNonNull(state().probes.probe("probe", source, tag, true, Status.OF));
    }

    /**
     * As {@link #probe}, but it does not wait, and is empty if no such message has come ({@code MPI_Iprobe}).
     *
     * <p>It is also empty if the source has left the job. So that a polling loop does not run for ever, the call throws
     * once this rank has done nothing else for two seconds. A loop that polls more slowly gets a warning instead.
     *
     * @throws PeerFailedException if the source has died, or in the polling loop described above
     */
    default Optional<Status> iprobe(int source, int tag) {
        return Optional.ofNullable(state().probes.probe("iprobe", source, tag, false, Status.OF));
    }

    /** Waits for a message and reserves it, so that it can be received at its own size ({@code MPI_Mprobe}). */
    default Message mprobe(int source, int tag) {
        return new Message(requireNonNull(state().probes.reserve("mprobe", source, tag, true)));
    }

    /** As {@link #mprobe}, on the terms of {@link #iprobe} ({@code MPI_Improbe}). */
    default Optional<Message> improbe(int source, int tag) {
        return Optional.ofNullable(state().probes.reserve("improbe", source, tag, false))
                .map(Message::new);
    }

    /** Returns once every rank has called it ({@code MPI_Barrier}). */
    default void barrier() {
        state().collectives.run("barrier", Collective.BARRIER, null, null, null, 0);
    }

    /** Copies the root's data to every rank ({@code MPI_Bcast}). */
    default void bcast(Buf<?> data, int root) {
        state().collectives.run("bcast", Collective.BCAST, null, Buf.dataOf(data), null, root);
    }

    /** Puts each rank's data into the root's {@code all}, which they must fill, in rank order ({@code MPI_Gather}). */
    default void gather(Buf<?> mine, @Nullable Buf<?> all, int root) {
        state().collectives.run("gather", Collective.GATHER, Buf.dataOf(mine), Buf.dataOf(all), null, root);
    }

    /** As {@link #gather}, with a block of its own size and place for each rank ({@code MPI_Gatherv}). */
    default void gatherv(Buf<?> mine, @Nullable Blocks<?> all, int root) {
        state().collectives.run("gatherv", Collective.GATHERV, Buf.dataOf(mine), Blocks.dataOf(all), null, root);
    }

    /** Cuts the root's {@code all} into equal blocks, and gives each rank its own ({@code MPI_Scatter}). */
    default void scatter(@Nullable Buf<?> all, Buf<?> mine, int root) {
        state().collectives.run("scatter", Collective.SCATTER, Buf.dataOf(all), Buf.dataOf(mine), null, root);
    }

    /** As {@link #scatter}, with a block of its own size and place for each rank ({@code MPI_Scatterv}). */
    default void scatterv(@Nullable Blocks<?> all, Buf<?> mine, int root) {
        state().collectives.run("scatterv", Collective.SCATTERV, Blocks.dataOf(all), Buf.dataOf(mine), null, root);
    }

    /** As {@link #gather}, to every rank ({@code MPI_Allgather}). */
    default void allgather(Buf<?> mine, Buf<?> all) {
        state().collectives.run("allgather", Collective.ALLGATHER, Buf.dataOf(mine), Buf.dataOf(all), null, 0);
    }

    /** As {@link #gatherv}, to every rank ({@code MPI_Allgatherv}). */
    default void allgatherv(Buf<?> mine, Blocks<?> all) {
        state().collectives.run("allgatherv", Collective.ALLGATHERV, Buf.dataOf(mine), Blocks.dataOf(all), null, 0);
    }

    /** Cuts both buffers into equal blocks; rank i's block j goes to rank j's block i ({@code MPI_Alltoall}). */
    default void alltoall(Buf<?> out, Buf<?> in) {
        state().collectives.run("alltoall", Collective.ALLTOALL, Buf.dataOf(out), Buf.dataOf(in), null, 0);
    }

    /**
     * As {@link #alltoall}, with blocks of their own sizes, places and types ({@code MPI_Alltoallv},
     * {@code MPI_Alltoallw}). Empty blocks cost nothing.
     */
    default void alltoallv(Blocks<?> out, Blocks<?> in) {
        state().collectives.run("alltoallv", Collective.ALLTOALLV, Blocks.dataOf(out), Blocks.dataOf(in), null, 0);
    }

    /** Combines the ranks' data, item by item, into the root's {@code result} ({@code MPI_Reduce}). */
    default <A> void reduce(Buf<A> mine, @Nullable Buf<A> result, Op<? super A> op, int root) {
        state().collectives
                .run(
                        "reduce",
                        Collective.REDUCE,
                        Buf.dataOf(mine),
                        Buf.dataOf(result),
                        Op.forRoot(op, mine, result, state(), root),
                        root);
    }

    /** As {@link #reduce}, to every rank ({@code MPI_Allreduce}). */
    default <A> void allreduce(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        state().collectives
                .run(
                        "allreduce",
                        Collective.ALLREDUCE,
                        Buf.dataOf(mine),
                        Buf.dataOf(result),
                        Op.forBuffers(op, mine, result),
                        0);
    }

    /** Combines the ranks' {@code parts}, and gives rank i block i of the result ({@code MPI_Reduce_scatter}). */
    default <A> void reduceScatter(Blocks<A> parts, Buf<A> result, Op<? super A> op) {
        state().collectives
                .run(
                        "reduceScatter",
                        Collective.REDUCE_SCATTER,
                        Blocks.dataOf(parts),
                        Buf.dataOf(result),
                        Op.forBlocks(op, parts, result),
                        0);
    }

    /**
     * The blocking collectives, with the same Java type as {@link #async()}, so that one piece of code can use either
     * form. The requests that they return are already complete.
     */
    default Collectives<Request> blocking() {
        return Collectives.once(state(), true);
    }

    /** The collectives in a form that only starts them ({@code MPI_Ibcast} and the rest). */
    Collectives<Request> async();

    /** The collectives in a form that sets them up, to be started many times ({@code MPI_Bcast_init} and the rest). */
    default Collectives<PersistentRequest> persistent() {
        return Collectives.persistent(state());
    }

    /** A view that sends whole objects, as this codec encodes them. Its messages are this communicator's. */
    default <T> ObjectCommunicator<T> objects(Codec<T> codec) {
        return new ObjectCommunicator<>(state(), requireNonNull(codec, "codec"));
    }

    private CommState state() {
        return this instanceof Communicator plain ? plain.state : ((InterCommunicator) this).state;
    }

    private ScalarMessages scalars() {
        return this instanceof Communicator plain ? plain.scalars : ((InterCommunicator) this).scalars;
    }
}
