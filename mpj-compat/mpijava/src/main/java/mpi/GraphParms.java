package mpi;

/** A graph, as it was given to {@link Intracomm#Create_graph}. */
@SuppressWarnings("NullAway.Init")
public class GraphParms {
    public int[] index;
    public int[] edges;
}
