package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Communicator;
import org.mpj.compat.mpijava.Calls;
import org.mpj.compat.mpijava.ObjectCollectives;
import org.mpj.compat.mpijava.Part;
import org.mpj.topology.Cartesian;

/** The collectives, and the making of communicators. What only the root uses may be null elsewhere. */
public class Intracomm extends Comm {
    final Communicator all;

    private final ObjectCollectives objects;

    Intracomm(Communicator comm) {
        super(comm);
        this.all = comm;
        this.objects = new ObjectCollectives(comm);
    }

    /** Null for a negative colour, such as {@link MPI#UNDEFINED}. */
    public @Nullable Intracomm Split(int color, int key) {
        return Calls.get(() -> all.split(color < 0 ? OptionalInt.empty() : OptionalInt.of(color), key))
                .map(Intracomm::new)
                .orElse(null);
    }

    /** Null on a rank outside the group. As in MPJ Express, such a rank need not call it. */
    public @Nullable Intracomm Create(Group group) {
        return group.members.rank().isEmpty()
                ? null
                : new Intracomm(Calls.get(() -> all.createGroup(group.members, 0)));
    }

    /** Null on a rank that the grid has no place for. Ranks keep their numbers, as in MPJ Express. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
        return onFirst(
                Cartcomm.cells(dims),
                first -> new Cartcomm(Cartesian.over(first)
                        .dims(dims)
                        .periodic(Arrays.copyOf(periods, dims.length))
                        .create()));
    }

    /** As {@link #Create_cart}. This API has no collectives on neighbours, so the graph is only kept. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return onFirst(index.length, first -> new Graphcomm(first.dup(), index.clone(), edges.clone()));
    }

    private <T> @Nullable T onFirst(int ranks, Function<Communicator, T> make) {
        if (ranks > Size()) {
            throw new MPIException("the topology needs " + ranks + " ranks, but the communicator has " + Size());
        }
        Intracomm first = Split(Rank() < ranks ? 0 : MPI.UNDEFINED, 0);
        try (Communicator parent = first == null ? null : first.all) {
            return parent == null ? null : Calls.get(() -> make.apply(parent));
        }
    }

    public void Barrier() {
        Calls.run(all::barrier);
    }

    public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        Part data = type.at(buf, offset, count);
        run(type, () -> objects.bcast(data, root), () -> all.bcast(data.view(), root));
    }

    private static void run(Datatype type, Runnable forObjects, Runnable forValues) {
        Calls.run(type.shape.holdsObjects() ? forObjects : forValues);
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
        Part mine = sendtype.at(sendbuf, sendoffset, sendcount);
        Part first = Rank() == root ? recvtype.at(recvbuf, recvoffset, recvcount) : null;
        run(
                sendtype,
                () -> objects.gather(mine, first == null ? List.of() : first.repeated(Size()), root),
                () -> all.gather(mine.view(), first == null ? null : first.receiving(mine, Size()), root));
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
        Part mine = sendtype.at(sendbuf, sendoffset, sendcount);
        List<Part> each = Rank() == root ? each(recvbuf, recvoffset, recvcount, displs, recvtype) : List.of();
        run(sendtype, () -> objects.gather(mine, each, root), () -> all.gatherv(mine.view(), Part.blocks(each), root));
    }

    private List<Part> each(@Nullable Object buf, int offset, int[] counts, int[] displs, Datatype type) {
        return Calls.get(() -> Part.each(Size(), buf, offset, counts, displs, type.shape));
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
        Part first = Rank() == root ? sendtype.at(sendbuf, sendoffset, sendcount) : null;
        Part mine = recvtype.at(recvbuf, recvoffset, recvcount);
        run(
                recvtype,
                () -> objects.scatter(first == null ? List.of() : first.repeated(Size()), mine, root),
                () -> all.scatter(first == null ? null : first.times(Size()), mine.room(), root));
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
        List<Part> each = Rank() == root ? each(sendbuf, sendoffset, sendcount, displs, sendtype) : List.of();
        Part mine = recvtype.at(recvbuf, recvoffset, recvcount);
        run(
                recvtype,
                () -> objects.scatter(each, mine, root),
                () -> all.scatterv(Part.blocks(each), mine.room(), root));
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
        Part mine = sendtype.at(sendbuf, sendoffset, sendcount);
        Part first = recvtype.at(recvbuf, recvoffset, recvcount);
        run(
                sendtype,
                () -> objects.allgather(mine, first.repeated(Size())),
                () -> all.allgather(mine.view(), first.receiving(mine, Size())));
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
        Part mine = sendtype.at(sendbuf, sendoffset, sendcount);
        List<Part> each = each(recvbuf, recvoffset, recvcount, displs, recvtype);
        run(sendtype, () -> objects.allgather(mine, each), () -> all.allgatherv(mine.view(), Part.blocks(each)));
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
        Part out = sendtype.at(sendbuf, sendoffset, sendcount);
        Part in = recvtype.at(recvbuf, recvoffset, recvcount);
        run(
                sendtype,
                () -> objects.alltoall(out.repeated(Size()), in.repeated(Size())),
                () -> all.alltoall(out.times(Size()), in.receiving(out, Size())));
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
        List<Part> out = each(sendbuf, sendoffset, sendcount, sdispls, sendtype);
        List<Part> in = each(recvbuf, recvoffset, recvcount, rdispls, recvtype);
        run(sendtype, () -> objects.alltoall(out, in), () -> all.alltoallv(Part.blocks(out), Part.blocks(in)));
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
        Part mine = type.at(sendbuf, sendoffset, count);
        Part result = type.at(recvbuf, recvoffset, count);
        run(
                type,
                () -> objects.reduce(mine, result, op.onObjects(type, count), root),
                () -> all.reduce(mine.view(), Rank() == root ? result.view() : null, op.on(type, count), root));
    }

    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        Part mine = type.at(sendbuf, sendoffset, count);
        Part result = type.at(recvbuf, recvoffset, count);
        run(
                type,
                () -> objects.allreduce(mine, result, op.onObjects(type, count)),
                () -> all.allreduce(mine.view(), result.view(), op.on(type, count)));
    }

    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype type,
            Op op) {
        int[] counts = Arrays.copyOf(recvcounts, Size());
        Part mine = type.at(sendbuf, sendoffset, IntStream.of(counts).sum());
        Part result = type.at(recvbuf, recvoffset, counts[Rank()]);
        run(
                type,
                () -> objects.reduceScatter(
                        mine, result, IntStream.of(counts).limit(Rank()).sum(), op.onObjects(type, mine.count())),
                () -> all.reduceScatter(mine.view().blocks(counts), result.view(), op.on(type, 1)));
    }

    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype type,
            Op op) {
        Part mine = type.at(sendbuf, sendoffset, count);
        Part result = type.at(recvbuf, recvoffset, count);
        run(
                type,
                () -> objects.scan(mine, result, op.onObjects(type, count)),
                () -> all.scan(mine.view(), result.view(), op.on(type, count)));
    }
}
