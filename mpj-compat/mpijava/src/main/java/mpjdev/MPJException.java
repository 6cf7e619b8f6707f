package mpjdev;

/** For programs that import it. MPJ never throws it. */
public class MPJException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MPJException(String message) {
        super(message);
    }
}
