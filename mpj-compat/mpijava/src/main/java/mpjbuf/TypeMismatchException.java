package mpjbuf;

/** For programs that import it. MPJ never throws it. */
public class TypeMismatchException extends BufferException {
    private static final long serialVersionUID = 1;

    public TypeMismatchException() {}

    public TypeMismatchException(String message) {
        super(message);
    }
}
