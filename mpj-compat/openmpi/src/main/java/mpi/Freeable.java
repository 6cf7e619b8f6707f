package mpi;

/** What a program frees when it is done with it. */
public interface Freeable {
    void free() throws MPIException;
}
