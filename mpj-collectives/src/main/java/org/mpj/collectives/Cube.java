package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Fits any number of ranks to a hypercube. The first ranks pair up with their neighbours until the pairs and the
 * remaining ranks make a power of two; each of those is a <em>corner</em>. One rank of a pair works for both, and the
 * other rests.
 *
 * <pre>
 * ranks      0 1   2 3   4   5
 * corners     0     1    2   3
 * </pre>
 */
final class Cube {
    private final Steps steps;
    private final int corners;
    private final int pairs;
    private final int favourite;

    /** @param favourite a rank that must not rest */
    Cube(Steps steps, int favourite) {
        this.steps = steps;
        this.corners = Integer.highestOneBit(steps.size());
        this.pairs = steps.size() - corners;
        this.favourite = favourite;
    }

    int corners() {
        return corners;
    }

    int cornerOf(int rank) {
        return rank < 2 * pairs ? rank / 2 : rank - pairs;
    }

    /** The first of the one or two ranks at a corner. */
    int firstAt(int corner) {
        return corner + Math.min(corner, pairs);
    }

    private int workerAt(int corner) {
        return corner == cornerOf(favourite) ? favourite : firstAt(corner);
    }

    boolean isPaired() {
        return steps.rank() < 2 * pairs;
    }

    int partner() {
        return steps.rank() ^ 1;
    }

    boolean rests() {
        return workerAt(cornerOf(steps.rank())) != steps.rank();
    }

    /** The working ranks, numbered by corner. */
    Steps inOrder() {
        return steps.among(corners, cornerOf(steps.rank()), this::workerAt);
    }

    /** The working ranks, numbered by the {@link #mirror} of their corner. */
    Steps mirrored() {
        return steps.among(corners, mirror(cornerOf(steps.rank())), number -> workerAt(mirror(number)));
    }

    /** A corner's number with its bits in reverse order. */
    int mirror(int corner) {
        return (int) (Integer.toUnsignedLong(Integer.reverse(corner)) >>> Integer.numberOfLeadingZeros(corners - 1));
    }

    /** Reduces each pair's vectors at its worker. Returns where a working rank's vector then is. */
    Span foldIn(Span input, Span work) {
        if (!isPaired()) {
            return input;
        }
        if (rests()) {
            steps.send(partner(), input);
        } else {
            steps.receiveInRankOrder(partner(), input, work);
        }
        steps.await();
        return work;
    }

    /** Passes a result from each pair's worker to the rank that rested. */
    void foldOut(Span result) {
        if (rests()) {
            steps.receive(partner(), result);
        } else if (isPaired()) {
            steps.send(partner(), result);
        }
        steps.await();
    }
}
