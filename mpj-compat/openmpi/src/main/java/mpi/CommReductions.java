package mpi;

import java.nio.Buffer;
import mpi.BoundCollectives.Block;
import org.jspecify.annotations.Nullable;
import org.mpj.Collectives;

/** The reductions of a {@link Comm}. */
abstract class CommReductions extends CommCollectives {
    CommReductions(@Nullable Object target) {
        super(target);
    }

    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        block("reduce", collectives.reduce(new Block(sendbuf, count, type), new Block(recvbuf, count, type), op, root));
    }

    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return begin(
                "iReduce",
                collectives.reduce(new Block(sendbuf, count, type), new Block(recvbuf, count, type), op, root));
    }

    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        block("reduce", collectives.reduce(null, new Block(buf, count, type), op, root));
    }

    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return begin("iReduce", collectives.reduce(null, new Block(buf, count, type), op, root));
    }

    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        block(
                "allReduce",
                BoundCollectives.reduce(
                        Collectives::allreduce, new Block(sendbuf, count, type), new Block(recvbuf, count, type), op));
    }

    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return begin(
                "iAllReduce",
                BoundCollectives.reduce(
                        Collectives::allreduce, new Block(sendbuf, count, type), new Block(recvbuf, count, type), op));
    }

    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        block("allReduce", BoundCollectives.reduce(Collectives::allreduce, null, new Block(buf, count, type), op));
    }

    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return begin(
                "iAllReduce", BoundCollectives.reduce(Collectives::allreduce, null, new Block(buf, count, type), op));
    }

    public void reduceScatter(@Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        block("reduceScatter", collectives.reduceScatter(false, sendbuf, recvbuf, rank -> counts[rank], type, op));
    }

    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        return begin(
                "iReduceScatter", collectives.reduceScatter(false, sendbuf, recvbuf, rank -> counts[rank], type, op));
    }

    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        block("reduceScatter", collectives.reduceScatter(true, null, buf, rank -> counts[rank], type, op));
    }

    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return begin("iReduceScatter", collectives.reduceScatter(true, null, buf, rank -> counts[rank], type, op));
    }

    public void reduceScatterBlock(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        block("reduceScatterBlock", collectives.reduceScatter(false, sendbuf, recvbuf, rank -> count, type, op));
    }

    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return begin(
                "iReduceScatterBlock", collectives.reduceScatter(false, sendbuf, recvbuf, rank -> count, type, op));
    }

    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        block("reduceScatterBlock", collectives.reduceScatter(true, null, buf, rank -> count, type, op));
    }

    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return begin("iReduceScatterBlock", collectives.reduceScatter(true, null, buf, rank -> count, type, op));
    }
}
