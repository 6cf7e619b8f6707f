package org.mpj.runtime;

/** The command line is wrong, or the list of hosts that it names. */
final class UsageException extends Exception {
    private static final long serialVersionUID = 1;

    UsageException(String message) {
        super(message);
    }
}
