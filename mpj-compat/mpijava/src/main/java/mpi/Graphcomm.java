package mpi;

import java.util.Arrays;
import org.mpj.Communicator;

/** A communicator with a graph of its ranks. */
public class Graphcomm extends Intracomm {
    private final int[] index;
    private final int[] edges;

    Graphcomm(Communicator comm, int[] index, int[] edges) {
        super(comm);
        this.index = index;
        this.edges = edges;
    }

    @Override
    public Object clone() {
        return new Graphcomm(MPI.call(all::dup), index, edges);
    }

    @Override
    public int Topo_test() {
        return MPI.GRAPH;
    }

    public GraphParms Get() {
        GraphParms parms = new GraphParms();
        parms.index = index.clone();
        parms.edges = edges.clone();
        return parms;
    }

    public int[] Neighbours(int rank) {
        return MPI.call(() -> Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]));
    }

    /** The rank that {@link #Create_graph} would give this one. */
    public int Map(int[] index, int[] edges) {
        return Rank() < index.length ? Rank() : MPI.UNDEFINED;
    }
}
