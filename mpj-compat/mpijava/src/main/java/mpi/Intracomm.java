package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Communicator;
import org.mpj.compat.mpijava.ArraySlice;
import org.mpj.compat.mpijava.DataMovement;
import org.mpj.compat.mpijava.ObjectReductions;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.GroupCreation;
import org.mpj.topology.Cartesian;

/**
 * The collectives, and the making of communicators. What only the root uses may be null elsewhere. Except in a reduction, a
 * receiver may name more room than is sent, and the rest is left as it is.
 */
public class Intracomm extends Comm {
    final Communicator all;

    private final DataMovement movement;
    private final ObjectReductions objects;

    Intracomm(Communicator comm) {
        super(comm);
        this.all = comm;
        this.movement = new DataMovement(comm);
        this.objects = new ObjectReductions(comm);
    }

    /** Null for a negative colour, such as {@link MPI#UNDEFINED}. */
    public @Nullable Intracomm Split(int color, int key) {
        return MPI.call(() -> all.split(color < 0 ? OptionalInt.empty() : OptionalInt.of(color), key))
                .map(Intracomm::new)
                .orElse(null);
    }

    /** Null on a rank outside the group. As in MPJ Express, such a rank need not call it. */
    public @Nullable Intracomm Create(Group group) {
        boolean outside = MPI.call(() -> GroupCreation.checked(
                Handles.state(all), () -> group.members.rank().isEmpty()));
        return outside ? null : new Intracomm(MPI.call(() -> all.createGroup(group.members, 0)));
    }

    /** Null on a rank that the grid has no place for. Ranks keep their numbers, as in MPJ Express. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
        return collective("Create_cart", () -> {
                    boolean[] periodic = Arrays.copyOf(periods, dims.length);
                    return onFirst(
                            Cartcomm.cells(dims),
                            first -> new Cartcomm(Cartesian.over(first)
                                    .dims(dims)
                                    .periodic(periodic)
                                    .create()));
                })
                .orElse(null);
    }

    /** As {@link #Create_cart}. This API has no collectives on neighbours, so the graph is only kept. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return collective("Create_graph", () -> {
                    int[] ownEdges = edges.clone();
                    return onFirst(index.length, first -> new Graphcomm(first.dup(), index.clone(), ownEdges));
                })
                .orElse(null);
    }

    private <T> Optional<T> onFirst(int ranks, Function<Communicator, T> make) {
        if (ranks > Size()) {
            throw new MPIException("the topology needs " + ranks + " ranks, but the communicator has " + Size());
        }
        return all.split(Rank() < ranks ? OptionalInt.of(0) : OptionalInt.empty(), 0)
                .map(first -> {
                    try (first) {
                        return make.apply(first);
                    }
                });
    }

    public void Barrier() {
        MPI.run(all::barrier);
    }

    public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        move("Bcast", () -> movement.bcast(type.at(buf, offset, count), root));
    }

    /** The last step that {@code call} returns is local, so its failure leaves the ranks in step. */
    private void move(String method, Supplier<Runnable> call) {
        MPI.run(collective(method, call));
    }

    private void reduce(String method, Runnable call) {
        collective(method, () -> {
            call.run();
            return this;
        });
    }

    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        move(
                "Gather",
                () -> movement.gather(
                        sendtype.at(sendbuf, sendoffset, sendcount),
                        Rank() == root
                                ? recvtype.at(recvbuf, recvoffset, recvcount).repeated(Size())
                                : List.of(),
                        root));
    }

    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root) {
        move(
                "Gatherv",
                () -> movement.gather(
                        sendtype.at(sendbuf, sendoffset, sendcount),
                        Rank() == root ? each(recvbuf, recvoffset, recvcount, displs, recvtype) : List.of(),
                        root));
    }

    private List<ArraySlice> each(@Nullable Object buf, int offset, int[] counts, int[] displs, Datatype type) {
        return ArraySlice.each(Size(), buf, offset, counts, displs, type.map);
    }

    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        move(
                "Scatter",
                () -> movement.scatter(
                        Rank() == root
                                ? sendtype.at(sendbuf, sendoffset, sendcount).repeated(Size())
                                : List.of(),
                        recvtype.at(recvbuf, recvoffset, recvcount),
                        root));
    }

    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        move(
                "Scatterv",
                () -> movement.scatter(
                        Rank() == root ? each(sendbuf, sendoffset, sendcount, displs, sendtype) : List.of(),
                        recvtype.at(recvbuf, recvoffset, recvcount),
                        root));
    }

    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        move(
                "Allgather",
                () -> movement.allgather(
                        sendtype.at(sendbuf, sendoffset, sendcount),
                        recvtype.at(recvbuf, recvoffset, recvcount).repeated(Size())));
    }

    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        move(
                "Allgatherv",
                () -> movement.allgather(
                        sendtype.at(sendbuf, sendoffset, sendcount),
                        each(recvbuf, recvoffset, recvcount, displs, recvtype)));
    }

    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        move(
                "Alltoall",
                () -> movement.alltoall(
                        sendtype.at(sendbuf, sendoffset, sendcount).repeated(Size()),
                        recvtype.at(recvbuf, recvoffset, recvcount).repeated(Size())));
    }

    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        move(
                "Alltoallv",
                () -> movement.alltoall(
                        each(sendbuf, sendoffset, sendcount, sdispls, sendtype),
                        each(recvbuf, recvoffset, recvcount, rdispls, recvtype)));
    }

    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op,
            int root) {
        reduce("Reduce", () -> {
            ArraySlice mine = type.at(sendbuf, sendoffset, count);
            ArraySlice result = type.at(recvbuf, recvoffset, count);
            if (mine.holdsObjects()) {
                objects.reduce(mine, result, op.onObjects(type, count), root);
            } else {
                all.reduce(mine.view(), Rank() == root ? result.view() : null, op.on(type, count), root);
            }
        });
    }

    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        reduce("Allreduce", () -> {
            ArraySlice mine = type.at(sendbuf, sendoffset, count);
            ArraySlice result = type.at(recvbuf, recvoffset, count);
            if (mine.holdsObjects()) {
                objects.allreduce(mine, result, op.onObjects(type, count));
            } else {
                all.allreduce(mine.view(), result.view(), op.on(type, count));
            }
        });
    }

    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype type,
            Op op) {
        reduce("Reduce_scatter", () -> {
            int[] counts = Arrays.copyOf(recvcounts, Size());
            ArraySlice mine = type.at(sendbuf, sendoffset, IntStream.of(counts).sum());
            ArraySlice result = type.at(recvbuf, recvoffset, counts[Rank()]);
            if (mine.holdsObjects()) {
                objects.reduceScatter(
                        mine, result, IntStream.of(counts).limit(Rank()).sum(), op.onObjects(type, mine.count()));
            } else {
                all.reduceScatter(mine.view().blocks(counts), result.view(), op.on(type, 1));
            }
        });
    }

    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        reduce("Scan", () -> {
            ArraySlice mine = type.at(sendbuf, sendoffset, count);
            ArraySlice result = type.at(recvbuf, recvoffset, count);
            if (mine.holdsObjects()) {
                objects.scan(mine, result, op.onObjects(type, count));
            } else {
                all.scan(mine.view(), result.view(), op.on(type, count));
            }
        });
    }
}
