package mpjbuf;

/** For programs that import it. MPJ never throws it. */
public class BufferUnderflowException extends BufferException {
    private static final long serialVersionUID = 1;

    public BufferUnderflowException() {}

    public BufferUnderflowException(String message) {
        super(message);
    }
}
