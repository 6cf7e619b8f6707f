package org.mpj.internal.datatype;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** A rank's spare scratch memory, which the garbage collector may take back. It is used under the progress lock. */
public final class ScratchPool {
    private static final int SPARES = 4;
    private static final int SMALLEST_BYTES = 4 << 10;

    /** For the rank's copies. */
    public final Staging staging = new Staging();

    /** The newest is last. */
    private final List<SoftReference<Scratch>> spares = new ArrayList<>();

    public Scratch take(long bytes) {
        for (int i = spares.size() - 1; i >= 0; i--) {
            Scratch spare = spares.get(i).get();
            if (spare != null && spare.bytes() >= bytes) {
                spares.remove(i);
                spare.forgetTypes();
                return spare;
            }
        }
        return new Scratch(Math.max(bytes, SMALLEST_BYTES));
    }

    public void giveBack(Scratch scratch) {
        if (spares.size() == SPARES) {
            spares.remove(0);
        }
        spares.add(scratch.softReference());
    }
}
