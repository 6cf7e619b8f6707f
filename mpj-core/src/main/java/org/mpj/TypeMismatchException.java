package org.mpj;

/**
 * Sender and receiver disagree on the data's basic types; or ranks disagree on a collective, or on its root, operation or amount. The
 * message is used up.
 */
public final class TypeMismatchException extends MpjException {
    private static final long serialVersionUID = 1;

    TypeMismatchException(String message) {
        super(message);
    }
}
