package org.mpj;

/** Sender and receiver disagree on the data's basic types, or in a collective on its amount. The message is used up. */
public final class TypeMismatchException extends MpjException {
    private static final long serialVersionUID = 1;

    TypeMismatchException(String message) {
        super(message);
    }
}
