package org.mpj;

/**
 * A message is longer than the buffer given for it ({@code MPI_ERR_TRUNCATE}). The message cannot be received again.
 */
public final class TruncationException extends MpjException {
    private static final long serialVersionUID = 1;

    TruncationException(String message) {
        super(message);
    }
}
