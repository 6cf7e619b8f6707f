package mpi;

import static mpi.Plans.many;

import java.nio.Buffer;
import mpi.Plans.One;
import org.jspecify.annotations.Nullable;

/** The collectives of a {@link Comm} that only move data. */
abstract class CommCollectives extends CommMessages {
    final Plans plans = new Plans(this);

    CommCollectives(@Nullable Object target) {
        super(target);
    }

    final void block(Plans.Plan plan) throws MPIException {
        call(() -> plan.submit(comm().blocking()));
    }

    final Request begin(Plans.Plan plan) throws MPIException {
        return start(() -> plan.submit(comm().async()));
    }

    public void barrier() throws MPIException {
        block(form -> form.barrier());
    }

    public Request iBarrier() throws MPIException {
        return begin(form -> form.barrier());
    }

    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        block(plans.bcast(new One(buf, count, type), root));
    }

    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return begin(plans.bcast(new One(buf, count, type), root));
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
        block(plans.gather(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype), root));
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
        return begin(plans.gather(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype), root));
    }

    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        block(plans.gather(new One(buf, count, type), root));
    }

    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return begin(plans.gather(new One(buf, count, type), root));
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
        block(plans.gatherv(
                new One(sendbuf, sendcount, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype), root));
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
        return begin(plans.gatherv(
                new One(sendbuf, sendcount, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    public void gatherv(@Nullable Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        block(plans.gatherv(many(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        return begin(plans.gatherv(many(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        block(plans.gatherv(new One(sendbuf, sendcount, sendtype), null, root));
    }

    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return begin(plans.gatherv(new One(sendbuf, sendcount, sendtype), null, root));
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
        block(plans.scatter(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype), root));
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
        return begin(plans.scatter(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype), root));
    }

    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        block(plans.scatter(new One(buf, count, type), root));
    }

    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return begin(plans.scatter(new One(buf, count, type), root));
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
        block(plans.scatterv(
                many(sendbuf, sendcounts, senddispls, sendtype), new One(recvbuf, recvcount, recvtype), root));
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
        return begin(plans.scatterv(
                many(sendbuf, sendcounts, senddispls, sendtype), new One(recvbuf, recvcount, recvtype), root));
    }

    public void scatterv(@Nullable Object sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        block(plans.scatterv(many(sendbuf, sendcounts, senddispls, sendtype), root));
    }

    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        return begin(plans.scatterv(many(sendbuf, sendcounts, senddispls, sendtype), root));
    }

    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        block(plans.scatterv(null, new One(recvbuf, recvcount, recvtype), root));
    }

    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return begin(plans.scatterv(null, new One(recvbuf, recvcount, recvtype), root));
    }

    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        block(plans.allGather(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype)));
    }

    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return begin(plans.allGather(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype)));
    }

    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        block(plans.allGather(new One(buf, count, type)));
    }

    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return begin(plans.allGather(new One(buf, count, type)));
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
        block(plans.allGatherv(new One(sendbuf, sendcount, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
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
        return begin(plans.allGatherv(
                new One(sendbuf, sendcount, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public void allGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        block(plans.allGatherv(many(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        return begin(plans.allGatherv(many(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        block(plans.allToAll(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype)));
    }

    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return begin(plans.allToAll(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype)));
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
        block(plans.allToAll(
                many(sendbuf, sendcounts, senddispls, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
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
        return begin(plans.allToAll(
                many(sendbuf, sendcounts, senddispls, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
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
        block(plans.allToAll(
                many(sendbuf, sendcounts, senddispls, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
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
        return begin(plans.allToAll(
                many(sendbuf, sendcounts, senddispls, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
    }
}
