package org.mpj.internal.engine;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A rank's contexts, by id. The low half of an id is a slot of this table; the high half counts the slot's uses. */
final class Contexts {
    private static final long NEXT_USE = 1L << Integer.SIZE;

    /** How many closed contexts are remembered, so that a message that comes late can still be checked. */
    private static final int CLOSED_KEPT = 64;

    private final ArrayDeque<Context> closed = new ArrayDeque<>();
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

    /** As {@link #find}, but also one that was closed lately. */
    @Nullable
    Context findEvenIfClosed(long id) {
        Context open = find(id);
        return open != null
                ? open
                : closed.stream()
                        .filter(context -> context.id() == id)
                        .findFirst()
                        .orElse(null);
    }

    void remove(Context context) {
        if (find(context.id()) == context) {
            slots[(int) context.id()] = null;
            if (context.monitor != null) {
                closed.addFirst(context);
                if (closed.size() > CLOSED_KEPT) {
                    closed.removeLast();
                }
            }
            if (context.id() + NEXT_USE > 0) {
                freeIds.push(context.id() + NEXT_USE);
            }
        }
    }

    List<Context> all() {
        return Arrays.stream(slots).filter(Objects::nonNull).toList();
    }
}
