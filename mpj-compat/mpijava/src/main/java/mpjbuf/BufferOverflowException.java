package mpjbuf;

/** For programs that import it. MPJ never throws it. */
public class BufferOverflowException extends BufferException {
    private static final long serialVersionUID = 1;

    public BufferOverflowException() {}

    public BufferOverflowException(String message) {
        super(message);
    }
}
