package mpi;

/** Kept so that programs link. Every error is an {@link MPIException}, whatever the handler. */
public class Errhandler {
    Errhandler() {}
}
