package mpi;

/** The arithmetic of an {@link Op}. */
public abstract class User_function {
    /** Sets {@code inoutvec = invec op inoutvec}, for {@code count} items. */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype);
}
