package mpi;

import static mpi.Plans.displaced;

import java.nio.Buffer;
import mpi.Plans.Block;
import org.jspecify.annotations.Nullable;
import org.mpj.compat.shared.Exchange;

/** The collectives of a {@link Comm} that only move data. */
abstract class CommCollectives extends CommMessages {
    final Plans plans = new Plans(this);

    CommCollectives(@Nullable Object target) {
        super(target);
    }

    final void block(String name, Plans.Plan plan) throws MPIException {
        collective(name, () -> plan.submit(comm().blocking()));
    }

    final Request begin(String name, Plans.Plan plan) throws MPIException {
        return new Request(new Request.Run(collective(name, () -> plan.submit(comm().async())), errhandler));
    }

    final void move(String name, Plans.Move move) throws MPIException {
        Exchange exchange = collective(name, () -> move.prepare().run());
        run(exchange::deliver);
    }

    final Request beginMove(String name, Plans.Move move) throws MPIException {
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
        move("bcast", plans.bcast(new Block(buf, count, type), root));
    }

    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return beginMove("iBcast", plans.bcast(new Block(buf, count, type), root));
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
                plans.gather(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype), root));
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
                plans.gather(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype), root));
    }

    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        move("gather", plans.gather(new Block(buf, count, type), root));
    }

    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return beginMove("iGather", plans.gather(new Block(buf, count, type), root));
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
                plans.gather(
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
                plans.gather(
                        new Block(sendbuf, sendcount, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype),
                        root));
    }

    public void gatherv(@Nullable Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        move("gatherv", plans.gatherv(displaced(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        return beginMove("iGatherv", plans.gatherv(displaced(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        move("gatherv", plans.gathervToRoot(new Block(sendbuf, sendcount, sendtype), root));
    }

    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return beginMove("iGatherv", plans.gathervToRoot(new Block(sendbuf, sendcount, sendtype), root));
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
                plans.scatter(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype), root));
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
                plans.scatter(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype), root));
    }

    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        move("scatter", plans.scatter(new Block(buf, count, type), root));
    }

    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return beginMove("iScatter", plans.scatter(new Block(buf, count, type), root));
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
                plans.scatter(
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
                plans.scatter(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        new Block(recvbuf, recvcount, recvtype),
                        root));
    }

    public void scatterv(@Nullable Object sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        move("scatterv", plans.scatterv(displaced(sendbuf, sendcounts, senddispls, sendtype), root));
    }

    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        return beginMove("iScatterv", plans.scatterv(displaced(sendbuf, sendcounts, senddispls, sendtype), root));
    }

    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        move("scatterv", plans.scattervFromRoot(new Block(recvbuf, recvcount, recvtype), root));
    }

    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return beginMove("iScatterv", plans.scattervFromRoot(new Block(recvbuf, recvcount, recvtype), root));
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
                plans.allGather(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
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
                plans.allGather(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
    }

    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        move("allGather", plans.allGather(new Block(buf, count, type)));
    }

    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return beginMove("iAllGather", plans.allGather(new Block(buf, count, type)));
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
                plans.allGather(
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
                plans.allGather(
                        new Block(sendbuf, sendcount, sendtype), displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public void allGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        move("allGatherv", plans.allGather(displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        return beginMove("iAllGatherv", plans.allGather(displaced(recvbuf, recvcounts, recvdispls, recvtype)));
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
                plans.allToAll(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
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
                plans.allToAll(new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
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
                plans.allToAll(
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
                plans.allToAll(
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
                plans.allToAll(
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
                plans.allToAll(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }
}
