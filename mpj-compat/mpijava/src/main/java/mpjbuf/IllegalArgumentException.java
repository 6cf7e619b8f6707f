package mpjbuf;

/** For programs that import it. MPJ never throws it. */
@SuppressWarnings("JavaLangClash")
public class IllegalArgumentException extends BufferException {
    private static final long serialVersionUID = 1;

    public IllegalArgumentException() {}

    public IllegalArgumentException(String message) {
        super(message);
    }
}
