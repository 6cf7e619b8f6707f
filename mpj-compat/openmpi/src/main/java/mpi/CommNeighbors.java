package mpi;

import static mpi.Plans.many;

import java.nio.Buffer;
import java.util.function.Function;
import mpi.Plans.One;
import org.jspecify.annotations.Nullable;
import org.mpj.topology.NeighborCollectives;
import org.mpj.topology.Topology;

/** The neighbour collectives of a {@link Comm}. */
abstract class CommNeighbors extends CommReductions {
    CommNeighbors(@Nullable Object target) {
        super(target);
    }

    private void block(Plans.NeighborPlan plan) throws MPIException {
        call(() -> submit(plan, Topology::blocking));
    }

    private Request begin(Plans.NeighborPlan plan) throws MPIException {
        return start(() -> submit(plan, Topology::async));
    }

    private org.mpj.Request submit(
            Plans.NeighborPlan plan, Function<Topology, NeighborCollectives<org.mpj.Request>> form)
            throws MPIException {
        if (!(target() instanceof Topology topology)) {
            throw new MPIException(MPI.ERR_TOPOLOGY, "the communicator has no topology");
        }
        return plan.submit(form.apply(topology), topology.destinations().length, topology.sources().length);
    }

    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        block(Plans.neighborAllGather(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype)));
    }

    public Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return begin(
                Plans.neighborAllGather(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype)));
    }

    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        block(Plans.neighborAllGather(
                new One(sendbuf, sendcount, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        return begin(Plans.neighborAllGather(
                new One(sendbuf, sendcount, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        block(Plans.neighborAllToAll(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype)));
    }

    public Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return begin(
                Plans.neighborAllToAll(new One(sendbuf, sendcount, sendtype), new One(recvbuf, recvcount, recvtype)));
    }

    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        block(Plans.neighborAllToAll(
                many(sendbuf, sendcounts, senddispls, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        return begin(Plans.neighborAllToAll(
                many(sendbuf, sendcounts, senddispls, sendtype), many(recvbuf, recvcounts, recvdispls, recvtype)));
    }
}
