package org.mpj;

/** An operation's communicator has been {@linkplain Communicator#revoke() revoked} ({@code MPIX_ERR_REVOKED}). */
public final class RevokedException extends MpjException {
    private static final long serialVersionUID = 1;

    RevokedException(String message) {
        super(message);
    }
}
