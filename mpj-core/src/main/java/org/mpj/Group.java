package org.mpj;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CommState;

/** An ordered set of processes ({@code MPI_Group}). Immutable, and local: no method communicates. */
public final class Group {
    /** What {@link #translateRanks} gives for a process that the other group lacks ({@code MPI_UNDEFINED}). */
    public static final int UNDEFINED = -5;

    final List<UUID> members;

    private final UUID self;
    private final Map<UUID, Integer> ranks = new HashMap<>();

    private Group(List<UUID> members, UUID self) {
        this.members = members;
        this.self = self;
        for (UUID member : members) {
            if (ranks.putIfAbsent(member, ranks.size()) != null) {
                throw new IllegalArgumentException("a rank is named twice");
            }
        }
    }

    /** The ranks that a communicator's messages can name. */
    static Group of(CommState comm) {
        return of(comm, comm.members());
    }

    /** Some of the processes of a communicator. */
    static Group of(CommState comm, List<UUID> members) {
        return new Group(members, comm.owner.messenger.self().id());
    }

    /** The number of members ({@code MPI_Group_size}). */
    public int size() {
        return members.size();
    }

    /** The calling process's rank, if it is a member ({@code MPI_Group_rank}). */
    public OptionalInt rank() {
        int rank = rankOf(self);
        return rank == UNDEFINED ? OptionalInt.empty() : OptionalInt.of(rank);
    }

    /** These members, in the order given ({@code MPI_Group_incl}). No rank may be named twice. */
    public Group incl(int... ranks) {
        return of(Arrays.stream(ranks).mapToObj(this::member));
    }

    /** All members but these ({@code MPI_Group_excl}). No rank may be named twice. */
    public Group excl(int... ranks) {
        return difference(incl(ranks));
    }

    /** The members in these ranges, each {@code {first, last, stride}} with both ends included ({@code MPI_Group_range_incl}). */
    public Group rangeIncl(int[]... ranges) {
        return incl(Arrays.stream(ranges).flatMapToInt(this::expand).toArray());
    }

    /** All members but those in these ranges ({@code MPI_Group_range_excl}). */
    public Group rangeExcl(int[]... ranges) {
        return difference(rangeIncl(ranges));
    }

    /** This group's members, and then those that only the other has ({@code MPI_Group_union}). */
    public Group union(Group other) {
        return of(Stream.concat(members.stream(), other.difference(this).members.stream()));
    }

    /** The members that the other has too, in this group's order ({@code MPI_Group_intersection}). */
    public Group intersection(Group other) {
        return of(members.stream().filter(other.ranks::containsKey));
    }

    /** The members that the other lacks, in this group's order ({@code MPI_Group_difference}). */
    public Group difference(Group other) {
        return of(members.stream().filter(Predicate.not(other.ranks::containsKey)));
    }

    /**
     * The ranks that these members have in another group, or {@link #UNDEFINED} ({@code MPI_Group_translate_ranks}).
     * {@link Comm#PROC_NULL} stays as it is.
     */
    public int[] translateRanks(int[] ranks, Group other) {
        return Arrays.stream(ranks)
                .map(rank -> rank == Comm.PROC_NULL ? rank : other.rankOf(member(rank)))
                .toArray();
    }

    /** Identical, similar or unequal ({@code MPI_Group_compare}). */
    public Comparison compare(Group other) {
        if (members.equals(other.members)) {
            return Comparison.IDENTICAL;
        }
        return ranks.keySet().equals(other.ranks.keySet()) ? Comparison.SIMILAR : Comparison.UNEQUAL;
    }

    /** Whether the other is a group with the same members in the same order. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group group && members.equals(group.members);
    }

    @Override
    public int hashCode() {
        return members.hashCode();
    }

    @Override
    public String toString() {
        return "Group(" + size() + " members)";
    }

    private int rankOf(UUID member) {
        return ranks.getOrDefault(member, UNDEFINED);
    }

    private UUID member(int rank) {
        if (rank < 0 || rank >= size()) {
            throw new IllegalArgumentException("rank " + rank + " is not in a group of " + size());
        }
        return members.get(rank);
    }

    private Group of(Stream<UUID> chosen) {
        return new Group(chosen.toList(), self);
    }

    private IntStream expand(int[] range) {
        if (range.length != 3 || range[2] == 0 || ((long) range[1] - range[0]) * range[2] < 0) {
            throw new IllegalArgumentException(
                    "a range is {first, last, stride}, with a stride that leads from first to last, not "
                            + Arrays.toString(range));
        }
        long count = ((long) range[1] - range[0]) / range[2] + 1;
        // One rank too many is enough for the caller to find one that is outside the group.
        return IntStream.range(0, (int) Math.min(count, size() + 1L)).map(i -> range[0] + i * range[2]);
    }
}
