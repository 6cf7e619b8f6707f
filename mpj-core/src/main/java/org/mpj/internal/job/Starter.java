package org.mpj.internal.job;

import java.util.Optional;

/** Knows whether this JVM was started as a rank. The runtime provides it as a service. */
public interface Starter {
    /**
     * This JVM's place in a job, or empty if nobody started it as a rank. Asked each time the program joins.
     *
     * @throws IllegalStateException if the program has joined and not left
     */
    Optional<Membership> membership();
}
