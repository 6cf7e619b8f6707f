package org.mpj.internal.comm;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.p2p.Contexts;

/**
 * A communicator, by the id of this rank's end, and those that it was derived from. It outlives a parent that this rank has closed, since
 * another rank may still revoke that.
 */
final class Lineage {
    /** A closed ancestor is remembered for at least so many generations. Forgetting older ones bounds the memory. */
    private static final int GENERATIONS_KEPT = 64;

    private final long context;
    private final @Nullable Lineage parent;

    /** How many more generations may follow before closed ancestors are dropped. */
    private final int untilPruning;

    /** For a communicator that is derived from none. */
    Lineage(long context) {
        this(context, null, GENERATIONS_KEPT);
    }

    private Lineage(long context, @Nullable Lineage parent, int untilPruning) {
        this.context = context;
        this.parent = parent;
        this.untilPruning = untilPruning;
    }

    Lineage child(long id, Contexts contexts) {
        if (untilPruning > 0) {
            return new Lineage(id, this, untilPruning - 1);
        }
        ArrayDeque<Long> kept = new ArrayDeque<>();
        for (Lineage link = this; link != null; link = link.parent) {
            if (kept.size() < GENERATIONS_KEPT || contexts.find(link.context) != null) {
                kept.push(link.context);
            }
        }
        Lineage pruned = null;
        for (long ancestor : kept) {
            pruned = new Lineage(ancestor, pruned, 0);
        }
        return new Lineage(id, pruned, kept.size());
    }

    /** Whether this is the communicator with that id, or was derived from it. */
    boolean includes(long ancestor) {
        Lineage link = this;
        while (link != null && link.context != ancestor) {
            link = link.parent;
        }
        return link != null;
    }
}
