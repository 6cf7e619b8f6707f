package org.mpj.internal.progress;

/** What every call of a rank throws once a test has killed it. It is an error, so that the program's own recovery does not catch it. */
public final class Killed extends Error {
    private static final long serialVersionUID = 1;

    public Killed() {
        super("this rank has been killed");
    }
}
