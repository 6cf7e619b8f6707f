package mpi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.mpj.topology.Graph;

/** A communicator whose ranks form a graph. */
public final class GraphComm extends Intracomm {
    /** Null for a distributed graph. */
    private final @Nullable GraphParms table;

    private final boolean weighted;

    GraphComm(@Nullable Object target, @Nullable GraphParms table, boolean weighted) {
        super(target);
        this.table = table;
        this.weighted = weighted;
    }

    @Override
    Comm like(Object target) {
        return new GraphComm(target, table, weighted);
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    @Override
    public GraphComm dup() throws MPIException {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return (GraphComm) super.iDup();
    }

    @Override
    public GraphComm dupWithInfo(Info hints) throws MPIException {
        return (GraphComm) super.dupWithInfo(hints);
    }

    int kind() {
        return table == null ? MPI.DIST_GRAPH : MPI.GRAPH;
    }

    public GraphParms getDims() throws MPIException {
        run(() -> MPIException.require(table != null, MPI.ERR_TOPOLOGY, "no rank knows all of a distributed graph"));
        return requireNonNull(table);
    }

    public int[] getNeighbors(int rank) throws MPIException {
        GraphParms whole = getDims();
        return errhandler.call(MPI.ERR_RANK, () -> whole.neighbors(rank));
    }

    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        Graph graph = call(() -> (Graph) target());
        return new DistGraphNeighbors(
                graph.sources(), graph.sourceWeights(), graph.destinations(), graph.destinationWeights(), weighted);
    }

    /** A rank that this one could have in such a graph. */
    public int map(int[] index, int[] edges) throws MPIException {
        return getRank() < index.length ? getRank() : MPI.UNDEFINED;
    }
}
