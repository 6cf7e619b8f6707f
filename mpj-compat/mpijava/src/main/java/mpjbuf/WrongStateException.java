package mpjbuf;

/** For programs that import it. MPJ never throws it. */
public class WrongStateException extends BufferException {
    private static final long serialVersionUID = 1;

    public WrongStateException() {}

    public WrongStateException(String message) {
        super(message);
    }
}
