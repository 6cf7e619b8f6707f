package org.mpj.compat.shared;

import org.mpj.MpjException;

/** A block of a collective is longer than the buffer that its receiver has named, or of other types. */
public final class MismatchException extends MpjException {
    private static final long serialVersionUID = 1;

    private final boolean tooLong;

    MismatchException(String message, boolean tooLong) {
        super(message);
        this.tooLong = tooLong;
    }

    public boolean tooLong() {
        return tooLong;
    }
}
