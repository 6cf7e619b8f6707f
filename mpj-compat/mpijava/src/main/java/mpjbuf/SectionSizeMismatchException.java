package mpjbuf;

/** For programs that import it. MPJ never throws it. */
public class SectionSizeMismatchException extends BufferException {
    private static final long serialVersionUID = 1;

    public SectionSizeMismatchException() {}

    public SectionSizeMismatchException(String message) {
        super(message);
    }
}
