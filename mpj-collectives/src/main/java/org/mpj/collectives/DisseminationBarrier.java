package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * In round k each rank signals the rank 2^k ahead of it, round a ring. After the last, everyone has heard from everyone,
 * directly or not.
 *
 * <p>Cost: lg P rounds, no bytes.
 */
final class DisseminationBarrier {
    private DisseminationBarrier() {}

    static void write(Steps steps) {
        int size = steps.size();
        for (int distance = 1; distance < size; distance *= 2) {
            steps.send((steps.rank() + distance) % size, Span.EMPTY);
            steps.receive((steps.rank() - distance + size) % size, Span.EMPTY);
            steps.await();
        }
    }
}
