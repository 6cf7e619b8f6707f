package org.mpj.internal.report;

import org.jspecify.annotations.Nullable;

/** A rank of a job. The first world has the number 0. */
public record RankId(int world, int rank) implements Comparable<RankId> {
    @Override
    public int compareTo(RankId other) {
        return world != other.world ? Integer.compare(world, other.world) : Integer.compare(rank, other.rank);
    }

    // A record's generated equals and hashCode take 50 ms to link, which would delay the start of a world of one.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RankId id && id.world == world && id.rank == rank;
    }

    @Override
    public int hashCode() {
        return 31 * world + rank;
    }

    /** As in {@code 3}, or {@code 1.3} in the first spawned world. */
    public String label() {
        return (world == 0 ? "" : world + ".") + rank;
    }

    /** As in {@code rank 2}, or {@code rank 2 of spawned world 1}. */
    @Override
    public String toString() {
        return "rank " + rank + Ranks.ofWorld(world);
    }
}
