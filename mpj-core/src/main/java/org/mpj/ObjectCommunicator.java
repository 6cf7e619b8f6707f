package org.mpj;

import static java.util.Objects.requireNonNull;
import static org.mpj.ObjectAgreement.NO_ROOT;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Progress;
import org.mpj.internal.engine.Receive;
import org.mpj.internal.schedule.Collective;

/**
 * Messages and collectives on whole objects, each of any size up to 2 GiB encoded. An object travels as a message of bytes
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
    private final Comm comm;
    private final Scope scope;
    private final Codec<T> codec;

    /** Null unless the communicator has two groups. */
    private final @Nullable InterObjects<T> across;

    ObjectCommunicator(Comm comm, Codec<T> codec) {
        this.comm = comm;
        this.scope = Scope.of(comm);
        this.codec = codec;
        this.across = comm instanceof InterCommunicator inter ? new InterObjects<>(this, inter) : null;
    }

    /** Sends an object, as {@link Comm#send(Buf, int, int)} does a buffer ({@code MPI_Send}). */
    public void send(T value, int dest, int tag) {
        send(value, dest, tag, SendMode.STANDARD);
    }

    /** Sends an object in the given mode ({@code MPI_Send}). */
    public void send(T value, int dest, int tag, SendMode mode) {
        comm.send(encode("send", value), dest, tag, mode);
    }

    /** Encodes an object, and starts to send it ({@code MPI_Isend}). */
    public Request isend(T value, int dest, int tag) {
        return comm.isend(encode("isend", value), dest, tag);
    }

    /** Receives an object ({@code MPI_Recv}). */
    public Received<T> recv(int source, int tag) {
        try {
            ObjectRequest<T> request = start("recv", source, tag);
            try {
                request.settle(Progress.FOREVER, true);
            } catch (MpjException interrupted) {
                if (request.cancel()) {
                    throw interrupted;
                }
                request.settle(Progress.FOREVER, false);
            }
            return request.received();
        } catch (VirtualMachineError e) {
            scope.progress.fatalError = e; // the receive would swallow a message
            throw e;
        }
    }

    /** Starts to receive an object ({@code MPI_Irecv}). */
    public ObjectRequest<T> irecv(int source, int tag) {
        return start("irecv", source, tag);
    }

    private ObjectRequest<T> start(String call, int source, int tag) {
        AtomicReference<Buf<byte[]>> arrived = new AtomicReference<>();
        Receive.Allocator allocator = bytes -> {
            Buf<byte[]> room = Buf.allocate(Datatype.BYTE, bytes);
            arrived.set(room);
            return room.data;
        };
        Label label = new Label(call, "source", source, tag);
        Receive receive = scope.pointToPoint.prepareReceive(allocator, source, tag);
        ObjectRequest<T> request = new ObjectRequest<>(
                scope, label, receive, () -> decode(label.toString(), requireNonNull(arrived.get())));
        scope.pointToPoint.start(receive, request);
        return request;
    }

    /** Gives every rank the root's object. The root gets its own back; the others may pass null. */
    @SuppressWarnings("NullAway") // null is a value like any other, if the codec takes it
    public T bcast(@Nullable T value, int root) {
        if (across != null) {
            T got = across.fromRoot("bcast", () -> Collections.singletonList(value), root);
            return root == InterCommunicator.ROOT ? value : got;
        }
        Buf<byte[]> bytes = scope.exclusive("bcast", () -> bcastEncoded(value, root));
        return comm.rank() == root ? value : decode("bcast", bytes);
    }

    private Buf<byte[]> bcastEncoded(@Nullable T value, int root) {
        boolean isRoot = scope.checked("bcast", () -> isRoot("bcast", root));
        Encoded own =
                scope.checked("bcast", () -> tryEncode("bcast", isRoot ? Collections.singletonList(value) : List.of()));
        long length = scope.checked(
                "bcast",
                () -> all().bcast(
                                isRoot && own.failure == null ? own.parts.get(0).count() : -1, root));
        own.check("bcast", length < 0 ? root : comm.size());
        if (!isRoot) {
            return Allocating.receive(scope, Collective.BCAST, root, length);
        }
        comm.bcast(own.parts.get(0), root);
        return own.parts.get(0);
    }

    /** Gives rank i the root's object i. The others may pass null. */
    @SuppressWarnings("NullAway") // the root's group of an intercommunicator gets nothing
    public T scatter(@Nullable List<? extends T> values, int root) {
        if (across != null) {
            return across.fromRoot("scatter", () -> onePerRank("scatter", values), root);
        }
        return decode("scatter", scope.exclusive("scatter", () -> scatterEncoded(values, root)));
    }

    private Buf<byte[]> scatterEncoded(@Nullable List<? extends T> values, int root) {
        boolean isRoot = scope.checked("scatter", () -> isRoot("scatter", root));
        Encoded own = scope.checked(
                "scatter", () -> tryEncode("scatter", isRoot ? onePerRank("scatter", values) : List.of()));
        long[] lengths = new long[isRoot ? comm.size() : 0];
        Arrays.setAll(lengths, peer -> own.failure == null ? own.parts.get(peer).count() : -1);
        long[] length = new long[1];
        scope.checked("scatter", () -> scope.blocking.scatter(Buf.of(lengths), Buf.of(length), root));
        own.check("scatter", length[0] < 0 ? root : comm.size());
        if (!isRoot) {
            return Allocating.receive(scope, Collective.SCATTERV, root, length[0]);
        }
        comm.scatterv(Blocks.of(own.parts), own.parts.get(root), root);
        return own.parts.get(root);
    }

    /** Gives the root every rank's object, in rank order ({@code MPI_Gather}). */
    public List<T> gather(T value, int root) {
        if (across != null) {
            return across.toRoot("gather", value, root);
        }
        Blocks<byte[]> blocks = scope.exclusive("gather", () -> {
            scope.checked("gather", () -> isRoot("gather", root));
            return all().gatherv(
                            agreed("gather", () -> Collections.singletonList(value), root)
                                    .get(0),
                            root);
        });
        return comm.rank() == root ? decodeAll("gather", blocks) : List.of();
    }

    /** Gives every rank every rank's object, in rank order ({@code MPI_Allgather}). */
    public List<T> allgather(T value) {
        if (across != null) {
            return across.toAll("allgather", () -> Collections.singletonList(value));
        }
        return decodeAll(
                "allgather",
                scope.exclusive(
                        "allgather",
                        () -> all().allgatherv(agreed("allgather", () -> Collections.singletonList(value), NO_ROOT)
                                .get(0))));
    }

    /** Sends object j to rank j, and returns the objects that the ranks sent here, in rank order ({@code MPI_Alltoall}). */
    public List<T> alltoall(List<? extends T> values) {
        if (across != null) {
            return across.toAll("alltoall", () -> onePerRank("alltoall", values));
        }
        return decodeAll(
                "alltoall",
                scope.exclusive(
                        "alltoall",
                        () -> all().alltoallv(
                                        Blocks.of(agreed("alltoall", () -> onePerRank("alltoall", values), NO_ROOT)))));
    }

    /**
     * Combines the ranks' objects in rank order, up a tree ({@code MPI_Reduce}). The operator must be associative, and must not return
     * null. If it throws on one rank, all ranks fail; so no rank returns before the result is there.
     */
    public Optional<T> reduce(T value, BinaryOperator<T> operator, int root) {
        if (across != null) {
            return across.toRoot("reduce", value, root).stream().reduce(operator);
        }
        Buf<byte[]> result = scope.collective("reduce", () -> {
            scope.checkRank("reduce", "root", root);
            return new ObjectReduction<>(this, all(), "reduce", operator).toRank(value, root);
        });
        return comm.rank() == root ? Optional.of(decode("reduce", result)) : Optional.empty();
    }

    /** As {@link #reduce}, to every rank ({@code MPI_Allreduce}). */
    public T allreduce(T value, BinaryOperator<T> operator) {
        if (across != null) {
            return across.toAll("allreduce", () -> Collections.singletonList(value)).stream()
                    .reduce(operator)
                    .orElseThrow();
        }
        return decode(
                "allreduce",
                scope.collective(
                        "allreduce", () -> new ObjectReduction<>(this, all(), "allreduce", operator).toAll(value)));
    }

    /** Every rank that takes part in a collective. */
    private Communicator all() {
        return comm instanceof InterCommunicator inter ? inter.both : (Communicator) comm;
    }

    private boolean isRoot(String call, int root) {
        scope.checkRank(call, "root", root);
        return comm.rank() == root;
    }

    private List<? extends T> onePerRank(String call, @Nullable List<? extends T> values) {
        if (requireNonNull(values, "values").size() != scope.context.size()) {
            throw scope.badArgument(
                    call, "there are " + values.size() + " objects for " + scope.context.size() + " ranks");
        }
        return values;
    }

    /** Encodes this rank's objects, and makes sure that every other rank could encode its own. */
    List<Buf<byte[]>> agreed(String call, Supplier<List<? extends T>> values, int root) {
        Encoded own = scope.checked(call, () -> tryEncode(call, values.get()));
        own.check(
                call,
                scope.checked(call, () -> ObjectAgreement.firstFailure(all(), scope, call, root, own.failure != null)));
        return own.parts;
    }

    private Encoded tryEncode(String call, List<? extends T> values) {
        try {
            return new Encoded(values.stream().map(value -> encode(call, value)).toList(), null);
        } catch (MpjException e) {
            return new Encoded(List.of(), e);
        }
    }

    private final class Encoded {
        final List<Buf<byte[]>> parts;
        final @Nullable MpjException failure;

        Encoded(List<Buf<byte[]>> parts, @Nullable MpjException failure) {
            this.parts = parts;
            this.failure = failure;
        }

        /** @param culprit a rank that could not encode, or the communicator's size if all could */
        void check(String call, int culprit) {
            if (failure != null) {
                throw failure;
            }
            if (culprit < all().size()) {
                throw new MpjException(scope.message(call, "rank " + culprit + " could not encode its object"));
            }
        }
    }

    Buf<byte[]> encode(String call, T value) {
        try {
            return Buf.of(codec.encode(value));
        } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw scope.failure(call, Fault.causedBy("cannot encode the object", e));
        }
    }

    T decode(String call, Buf<byte[]> bytes) {
        try {
            return codec.decode(ByteBuffer.wrap(bytes.array(), (int) bytes.origin, (int) bytes.count())
                    .slice());
        } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw scope.failure(call, Fault.causedBy("cannot decode the object", e));
        }
    }

    private List<T> decodeAll(String call, Blocks<byte[]> blocks) {
        return IntStream.range(0, blocks.size())
                .mapToObj(peer -> decode(call, blocks.get(peer)))
                .toList();
    }
}
