package mpi;

/** A grid, and this rank's place in it. */
@SuppressWarnings("NullAway.Init")
public class CartParms {
    public int[] dims;
    public boolean[] periods;
    public int[] coords;
}
