package mpi;

import mpjdev.MPJDevException;

/** Any failure of a call. Unchecked, as in MPJ Express. */
public class MPIException extends MPJDevException {
    private static final long serialVersionUID = 1;

    public MPIException() {}

    public MPIException(String message) {
        super(message);
    }

    public MPIException(Throwable cause) {
        super(cause);
    }
}
