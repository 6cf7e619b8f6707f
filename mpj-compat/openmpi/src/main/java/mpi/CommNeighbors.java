package mpi;

import static mpi.BoundCollectives.displaced;

import java.nio.Buffer;
import mpi.BoundCollectives.Block;
import org.jspecify.annotations.Nullable;

/** The neighbour collectives of a {@link Comm}. */
abstract class CommNeighbors extends CommReductions {
    CommNeighbors(@Nullable Object target) {
        super(target);
    }

    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(
                "neighborAllGather",
                collectives.neighborAllGather(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
    }

    public Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return beginMove(
                "iNeighborAllGather",
                collectives.neighborAllGather(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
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
        move(
                "neighborAllGatherv",
                collectives.neighborAllGather(
                        new Block(sendbuf, sendcount, sendtype), displaced(recvbuf, recvcounts, recvdispls, recvtype)));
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
        return beginMove(
                "iNeighborAllGatherv",
                collectives.neighborAllGather(
                        new Block(sendbuf, sendcount, sendtype), displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(
                "neighborAllToAll",
                collectives.neighborAllToAll(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
    }

    public Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return beginMove(
                "iNeighborAllToAll",
                collectives.neighborAllToAll(
                        new Block(sendbuf, sendcount, sendtype), new Block(recvbuf, recvcount, recvtype)));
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
        move(
                "neighborAllToAllv",
                collectives.neighborAllToAll(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype)));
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
        return beginMove(
                "iNeighborAllToAllv",
                collectives.neighborAllToAll(
                        displaced(sendbuf, sendcounts, senddispls, sendtype),
                        displaced(recvbuf, recvcounts, recvdispls, recvtype)));
    }
}
