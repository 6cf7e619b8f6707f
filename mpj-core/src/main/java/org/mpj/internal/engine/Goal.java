package org.mpj.internal.engine;

import java.util.List;

/** Something that a thread waits for. Its methods are called under the progress lock. */
public interface Goal {
    /** Whether the wait is over. Whatever makes this true also calls {@link Progress#changed()}. */
    boolean reached();

    /**
     * Whether every other rank that could end this wait is gone, so that only another thread of this rank still can.
     * Asked now and then during a long wait, and may start to watch a peer.
     */
    default boolean deserted() {
        return false;
    }

    /** Called now and then during a long wait, to look for a reason why it cannot end. It must not write to a link. */
    default void review() {}

    /** Ends a deserted wait with a fault. */
    default void giveUp() {}

    /** What it still lacks, for a report. */
    List<Need> needs();
}
