package mpi;

import static mpi.BoundCollectives.displaced;

import java.nio.Buffer;
import mpi.BoundCollectives.Block;
import org.jspecify.annotations.Nullable;
import org.mpj.compat.shared.Exchange;

/** The collectives of a {@link Comm} that only move data. */
abstract class CommCollectives extends CommMessages {
    final BoundCollectives collectives = new BoundCollectives(this);

    CommCollectives(@Nullable Object target) {
        super(target);
    }

    final void block(String name, BoundCollectives.Plan plan) throws MPIException {
        collective(name, () -> plan.submit(comm().blocking()));
    }

    final Request begin(String name, BoundCollectives.Plan plan) throws MPIException {
        return new Request(new Request.Run(collective(name, () -> plan.submit(comm().async())), errhandler));
    }

    final void move(String name, BoundCollectives.Move move) throws MPIException {
        Exchange exchange = collective(name, () -> move.prepare().run());
        run(exchange::deliver);
    }

    final Request beginMove(String name, BoundCollectives.Move move) throws MPIException {
        return collective(name, () -> {
            Exchange exchange = move.prepare();
            return new Request(new Request.Run(exchange.start(), exchange::deliver, errhandler));
        });
    }

    public void barrier() throws MPIException {
        block("barrier", form -> form.barrier());
    }

    public Request iBarrier() throws MPIException {
        return begin("iBarrier", form -> form.barrier());
    }

    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        move("bcast", collectives.bcast(new Block(buf, count, type), root));
    }

    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return beginMove("iBcast", collectives.bcast(new Block(buf, count, type), root));
    }

    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(
                "gather",
                collectives.gather(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype), root));
    }

    public Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return beginMove(
                "iGather",
                collectives.gather(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype), root));
    }

    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        move("gather", collectives.gather(new Block(buf, count, type), root));
    }

    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return beginMove("iGather", collectives.gather(new Block(buf, count, type), root));
    }

    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(
                "gatherv",
                collectives.gather(
                        new Block(sendbuf, sendcount, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype),
                        root));
    }

    public Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return beginMove(
                "iGatherv",
                collectives.gather(
                        new Block(sendbuf, sendcount, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype),
                        root));
    }

    public void gatherv(@Nullable Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        move("gatherv", collectives.gatherv(displaced(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        return beginMove("iGatherv", collectives.gatherv(displaced(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        move("gatherv", collectives.gathervToRoot(new Block(sendbuf, sendcount, sendtype), root));
    }

    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return beginMove("iGatherv", collectives.gathervToRoot(new Block(sendbuf, sendcount, sendtype), root));
    }

    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(
                "scatter",
                collectives.scatter(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype), root));
    }

    public Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return beginMove(
                "iScatter",
                collectives.scatter(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype), root));
    }

    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        move("scatter", collectives.scatter(new Block(buf, count, type), root));
    }

    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return beginMove("iScatter", collectives.scatter(new Block(buf, count, type), root));
    }

    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(
                "scatterv",
                collectives.scatter(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        new Block(recvbuf, recvcount, recvtype),
                        root));
    }

    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return beginMove(
                "iScatterv",
                collectives.scatter(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        new Block(recvbuf, recvcount, recvtype),
                        root));
    }

    public void scatterv(@Nullable Object sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        move("scatterv", collectives.scatterv(displaced(sendbuf, sendcounts, senddispls, sendtype), root));
    }

    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        return beginMove("iScatterv", collectives.scatterv(displaced(sendbuf, sendcounts, senddispls, sendtype), root));
    }

    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        move("scatterv", collectives.scattervFromRoot(new Block(recvbuf, recvcount, recvtype), root));
    }

    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return beginMove("iScatterv", collectives.scattervFromRoot(new Block(recvbuf, recvcount, recvtype), root));
    }

    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(
                "allGather",
                collectives.allGather(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
    }

    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return beginMove(
                "iAllGather",
                collectives.allGather(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
    }

    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        move("allGather", collectives.allGather(new Block(buf, count, type)));
    }

    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return beginMove("iAllGather", collectives.allGather(new Block(buf, count, type)));
    }

    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        move(
                "allGatherv",
                collectives.allGather(
                        new Block(sendbuf, sendcount, sendtype), displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        return beginMove(
                "iAllGatherv",
                collectives.allGather(
                        new Block(sendbuf, sendcount, sendtype), displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public void allGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        move("allGatherv", collectives.allGather(displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        return beginMove("iAllGatherv", collectives.allGather(displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(
                "allToAll",
                collectives.allToAll(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
    }

    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return beginMove(
                "iAllToAll",
                collectives.allToAll(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
    }

    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        move(
                "allToAllv",
                collectives.allToAll(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        return beginMove(
                "iAllToAllv",
                collectives.allToAll(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype[] sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype[] recvtype)
            throws MPIException {
        move(
                "allToAllw",
                collectives.allToAll(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public Request iAllToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype[] sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype[] recvtype)
            throws MPIException {
        return beginMove(
                "iAllToAllw",
                collectives.allToAll(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }
}
