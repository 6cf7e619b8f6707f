package mpi;

/** A rank's partners in a shift. */
public class ShiftParms {
    public int rank_source;
    public int rank_dest;
}
