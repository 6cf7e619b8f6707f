package org.mpj.internal.schedule;

import java.util.stream.IntStream;

/**
 * The two groups of an intercommunicator, as one rank sees them. The <em>members</em> of both are numbered through.
 *
 * @param firstSize how many members the first group has
 * @param size how many both have
 * @param self this rank's number
 */
public record Sides(int firstSize, int size, int self) {
    /** The root of a call in which this rank has no part. */
    public static final int NOBODY = -1;

    public boolean isFirst() {
        return self < firstSize;
    }

    public int localSize() {
        return isFirst() ? firstSize : size - firstSize;
    }

    public int remoteSize() {
        return size - localSize();
    }

    public int localRank() {
        return self - local(0);
    }

    /** The member that has this rank in the local group. */
    public int local(int rank) {
        return isFirst() ? rank : firstSize + rank;
    }

    /** The member that has this rank in the remote group. */
    public int remote(int rank) {
        return isFirst() ? firstSize + rank : rank;
    }

    public IntStream local() {
        return IntStream.range(0, localSize()).map(this::local);
    }

    public IntStream remote() {
        return IntStream.range(0, remoteSize()).map(this::remote);
    }
}
