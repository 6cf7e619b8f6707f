package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * A rank that has combined the d ranks up to itself gets the d before those from the rank d behind it. In rank order.
 *
 * <p>Cost: lg P rounds, less than n P lg P bytes. The exclusive form takes one more round, and is on one rank fewer.
 */
final class DoublingScan {
    private DoublingScan() {}

    static void inclusive(Steps steps, Span input, Span output) {
        int rank = steps.rank();
        Span partial = input;
        for (int distance = 1; distance < steps.size(); distance *= 2) {
            if (rank + distance < steps.size()) {
                steps.send(rank + distance, partial);
            }
            if (rank >= distance) {
                steps.receiveLeft(rank - distance, partial, output);
                partial = output;
            }
            steps.await();
        }
        steps.copy(partial, output);
        steps.await();
    }

    /** Shifts the vectors by one rank, and scans those. */
    static void exclusive(Steps steps, Span input, Span output) {
        int rank = steps.rank();
        if (rank + 1 < steps.size()) {
            steps.send(rank + 1, input);
        }
        if (rank > 0) {
            steps.receive(rank - 1, output);
            steps.await();
            inclusive(steps.among(steps.size() - 1, rank - 1, member -> member + 1), output, output);
        }
        steps.await();
    }
}
