package org.mpj.internal.engine;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A rank's contexts, by id. The low half of an id is a slot of this table; the high half counts the slot's uses. */
final class Contexts {
    private static final long NEXT_USE = 1L << Integer.SIZE;

    private final ArrayDeque<Long> freeIds = new ArrayDeque<>();
    private @Nullable Context[] slots = new Context[4];
    private int slotsUsed;

    Context create(Engine engine) {
        long id = freeIds.isEmpty() ? slotsUsed++ : freeIds.pop();
        if (slotsUsed > slots.length) {
            slots = Arrays.copyOf(slots, 2 * slots.length);
        }
        Context context = new Context(engine, id);
        slots[(int) id] = context;
        return context;
    }

    /** Null if the context has been closed. */
    @Nullable
    Context find(long id) {
        int slot = (int) id;
        Context context = slot >= 0 && slot < slots.length ? slots[slot] : null;
        return context != null && context.id() == id ? context : null;
    }

    void remove(Context context) {
        if (find(context.id()) == context) {
            slots[(int) context.id()] = null;
            if (context.id() + NEXT_USE > 0) {
                freeIds.push(context.id() + NEXT_USE);
            }
        }
    }

    List<Context> all() {
        return Arrays.stream(slots).filter(Objects::nonNull).toList();
    }
}
