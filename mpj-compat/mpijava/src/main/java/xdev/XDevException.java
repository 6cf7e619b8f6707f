package xdev;

/** A superclass of {@link mpi.MPIException}, as in MPJ Express. */
public class XDevException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public XDevException() {}

    public XDevException(String message) {
        super(message);
    }

    public XDevException(Throwable cause) {
        super(cause);
    }
}
