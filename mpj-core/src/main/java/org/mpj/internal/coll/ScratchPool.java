package org.mpj.internal.coll;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Iterator;
import org.mpj.internal.datatype.Scratch;

/** A rank's spare scratch memory. The garbage collector may take it back. */
public final class ScratchPool {
    private static final int SPARES = 4;
    private static final int SMALLEST_BYTES = 4 << 10;

    private final ArrayDeque<SoftReference<Scratch>> spares = new ArrayDeque<>();

    Scratch take(long bytes) {
        for (Iterator<SoftReference<Scratch>> each = spares.iterator(); each.hasNext(); ) {
            Scratch spare = each.next().get();
            if (spare != null && spare.bytes() >= bytes) {
                each.remove();
                spare.forgetTypes();
                return spare;
            }
        }
        return new Scratch(Math.max(bytes, SMALLEST_BYTES));
    }

    void giveBack(Scratch scratch) {
        if (spares.size() == SPARES) {
            spares.removeLast();
        }
        spares.addFirst(new SoftReference<>(scratch));
    }
}
