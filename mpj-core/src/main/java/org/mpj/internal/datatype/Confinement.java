package org.mpj.internal.datatype;

/** Refuses the memory of a confined arena. Any thread of a rank may move a message's data, and only the arena's owner may touch it. */
public final class Confinement {
    /** A thread that never runs, and so owns no arena. */
    public static final Thread OTHER_THREAD = new Thread(null, null, "mpj-never-started", 0, false);

    static {
        OTHER_THREAD.setContextClassLoader(null);
    }

    private Confinement() {}

    /** Takes whether {@link #OTHER_THREAD} may access some memory, and throws if not. */
    public static void requireShared(boolean isShared) {
        if (!isShared) {
            throw new IllegalArgumentException("the memory is of a confined arena, but other threads of this rank move"
                    + " its messages too; allocate it from Arena.ofShared() or Arena.ofAuto()");
        }
    }
}
