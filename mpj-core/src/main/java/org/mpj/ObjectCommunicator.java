package org.mpj;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.ByteMessages;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.PointToPoint;
import org.mpj.internal.comm.ValueRequest;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.objects.Encoding;
import org.mpj.internal.objects.ObjectCollectives;
import org.mpj.internal.objects.ObjectExchange;

/**
 * Messages and collectives on whole objects, each of any size up to 2 GiB encoded; their total has no limit. An object travels as a message of bytes
 * on the communicator behind this view, so probes and tags work as usual.
 *
 * <p>An object that cannot be encoded is an {@link MpjException} at its sender, and nothing is sent. In a collective,
 * every rank then gets one. An object that cannot be decoded fails on the rank that receives it. A result that only the
 * root gets is empty elsewhere.
 *
 * <p>On an {@link InterCommunicator} the collectives have their meaning for two groups. A rank that gets nothing from a broadcast
 * or a scatter is returned null, except that the root of a broadcast gets its own object back.
 *
 * @param <T> the type of the objects
 */
public final class ObjectCommunicator<T> {
    private final CommState comm;
    private final Encoding<T> encoding;
    private final ObjectCollectives<T> collectives;

    ObjectCommunicator(CommState comm, Codec<T> codec) {
        this.comm = comm;
        this.encoding = new Encoding<>(comm, codec::encode, codec::decode);
        this.collectives = ObjectCollectives.of(encoding);
    }

    /** Sends an object, as {@link Comm#send(Buf, int, int)} does a buffer ({@code MPI_Send}). */
    public void send(T value, int dest, int tag) {
        send(value, dest, tag, SendMode.STANDARD);
    }

    /** Sends an object in the given mode ({@code MPI_Send}). */
    public void send(T value, int dest, int tag, SendMode mode) {
        comm.pointToPoint.send(Data.of(encoding.encode("send", value)), dest, tag, mode.internal);
    }

    /** Encodes an object, and starts to send it ({@code MPI_Isend}). */
    public Request isend(T value, int dest, int tag) {
        PlainRequest request = new PlainRequest(comm, "isend");
        comm.pointToPoint.isend(
                request, Data.of(encoding.encode("isend", value)), dest, tag, PointToPoint.Mode.STANDARD);
        return request;
    }

    /** Receives an object ({@code MPI_Recv}). */
    public Received<T> recv(int source, int tag) {
        ValueRequest<T> request = encoding.irecv("recv", source, tag);
        T value = ByteMessages.await(request);
        return new Received<>(value, request.source(), request.tag());
    }

    /** Starts to receive an object ({@code MPI_Irecv}). */
    public ObjectRequest<T> irecv(int source, int tag) {
        return new ObjectRequest<>(encoding.irecv("irecv", source, tag));
    }

    /** Gives every rank the root's object. The root gets its own back; the others may pass null. */
    @SuppressWarnings("NullAway") // null is a value like any other, if the codec takes it
    public T bcast(@Nullable T value, int root) {
        return collectives.bcast(value, root);
    }

    /** Gives rank i the root's object i. The others may pass null. */
    @SuppressWarnings("NullAway") // the root's group of an intercommunicator gets nothing
    public T scatter(@Nullable List<? extends T> values, int root) {
        return collectives.scatter(values, root);
    }

    /** Gives the root every rank's object, in rank order ({@code MPI_Gather}). */
    public List<T> gather(T value, int root) {
        return collectives.gather(value, root);
    }

    /** Gives every rank every rank's object, in rank order ({@code MPI_Allgather}). */
    public List<T> allgather(T value) {
        return collectives.allgather(value);
    }

    /** Sends object j to rank j, and returns the objects that the ranks sent here, in rank order ({@code MPI_Alltoall}). */
    public List<T> alltoall(List<? extends T> values) {
        return collectives.alltoall(values);
    }

    /**
     * Sends each value to the rank that owns it, and returns those that this rank owns, in a new list that may be changed. They are in the
     * order of their sources, and then as they were given. A value that stays is returned as it is, without being encoded. No rank needs to know who will send to it, and the cost is that of
     * {@link Communicator#exchange}.
     *
     * @throws IllegalArgumentException on every rank, if an owner is no rank. Whatever else {@code owner} throws also fails every rank
     */
    public List<T> exchange(Collection<? extends T> values, ToIntFunction<? super T> owner) {
        return ObjectExchange.run(encoding, values, owner);
    }

    /**
     * Combines the ranks' objects in rank order, up a tree ({@code MPI_Reduce}). The operator must be associative, and must not return
     * null. If it throws on one rank, all ranks fail; so no rank returns before the result is there.
     */
    public Optional<T> reduce(T value, BinaryOperator<T> operator, int root) {
        return collectives.reduce(value, operator, root);
    }

    /** As {@link #reduce}, to every rank ({@code MPI_Allreduce}). */
    public T allreduce(T value, BinaryOperator<T> operator) {
        return collectives.allreduce(value, operator);
    }
}
