package runtime.common;

/** For programs that import it. MPJ never throws it. */
public class MPJRuntimeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MPJRuntimeException() {}

    public MPJRuntimeException(String message) {
        super(message);
    }

    public MPJRuntimeException(Throwable cause) {
        super(cause);
    }
}
