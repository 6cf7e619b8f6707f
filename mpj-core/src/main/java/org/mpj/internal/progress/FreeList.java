package org.mpj.internal.progress;

import org.jspecify.annotations.Nullable;

/** A bounded stack of complete operations, kept so that later calls allocate none. */
public final class FreeList<T extends Operation> {
    private int room;
    private @Nullable Operation top;

    public FreeList(int capacity) {
        room = capacity;
    }

    @SuppressWarnings("unchecked") // only add puts any in
    public @Nullable T poll() {
        Operation spare = top;
        if (spare != null) {
            top = spare.nextSpare;
            room++;
        }
        return (T) spare;
    }

    public void add(T spare) {
        if (room > 0) {
            room--;
            spare.nextSpare = top;
            top = spare;
        }
    }
}
