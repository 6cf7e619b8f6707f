package org.mpj;

/**
 * Sender and receiver disagree on the basic types of a message, which then cannot be received again. Or the ranks
 * disagree on a collective, or on its root, its operation or its counts.
 */
public final class TypeMismatchException extends MpjException {
    private static final long serialVersionUID = 1;

    TypeMismatchException(String message) {
        super(message);
    }
}
