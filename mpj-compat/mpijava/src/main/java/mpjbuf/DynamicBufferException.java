package mpjbuf;

/** For programs that import it. MPJ never throws it. */
public class DynamicBufferException extends BufferException {
    private static final long serialVersionUID = 1;

    public DynamicBufferException(String message, Throwable cause) {
        super(message, cause);
    }
}
