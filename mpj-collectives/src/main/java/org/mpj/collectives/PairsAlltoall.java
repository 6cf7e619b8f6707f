package org.mpj.collectives;

import java.util.function.IntFunction;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Each rank exchanges blocks with rank XOR 1, rank XOR 2 and so on, where those exist, a window of them at a time.
 *
 * <p>Cost: one round for every 32 of the ranks, rounded up to a power of two; P (P - 1) b bytes.
 */
final class PairsAlltoall {
    private static final int WINDOW = 32;

    private PairsAlltoall() {}

    static void write(Steps steps, IntFunction<Span> out, IntFunction<Span> in) {
        write(steps, peer -> steps, out, peer -> steps, in);
    }

    /** {@code sending} and {@code receiving} give the view of the steps for the message to each peer, and for the one from it. */
    static void write(
            Steps steps,
            IntFunction<Steps> sending,
            IntFunction<Span> out,
            IntFunction<Steps> receiving,
            IntFunction<Span> in) {
        int rank = steps.rank();
        int end = Math.max(1, Integer.highestOneBit(steps.size() - 1) * 2);
        for (int first = 0; first < end; first += WINDOW) {
            for (int mask = Math.max(1, first); mask < Math.min(end, first + WINDOW); mask++) {
                int peer = rank ^ mask;
                if (peer < steps.size()) {
                    sending.apply(peer).send(peer, out.apply(peer));
                    receiving.apply(peer).receive(peer, in.apply(peer));
                }
            }
            if (first == 0) {
                steps.copy(out.apply(rank), in.apply(rank));
            }
            steps.await();
        }
    }
}
