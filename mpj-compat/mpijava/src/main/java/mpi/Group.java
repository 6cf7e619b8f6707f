package mpi;

import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.mpj.compat.mpijava.RanksAndTags;

/** An ordered set of processes. */
public class Group {
    public static final int EMPTY = 3;

    final org.mpj.Group members;

    Group(org.mpj.Group members) {
        this.members = members;
    }

    private static Group of(Supplier<org.mpj.Group> members) {
        return new Group(MPI.call(members));
    }

    public int Size() {
        return members.size();
    }

    public int Rank() {
        return members.rank().orElse(RanksAndTags.UNDEFINED);
    }

    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
        int[] ranks = IntStream.of(ranks1).map(RanksAndTags::peer).toArray();
        return IntStream.of(MPI.call(() -> group1.members.translateRanks(ranks, group2.members)))
                .map(RanksAndTags::theirRank)
                .toArray();
    }

    public static int Compare(Group group1, Group group2) {
        return MPI.code(group1.members.compare(group2.members));
    }

    public static Group Union(Group group1, Group group2) {
        return of(() -> group1.members.union(group2.members));
    }

    public static Group Intersection(Group group1, Group group2) {
        return of(() -> group1.members.intersection(group2.members));
    }

    public static Group Difference(Group group1, Group group2) {
        return of(() -> group1.members.difference(group2.members));
    }

    public Group Incl(int[] ranks) {
        return of(() -> members.incl(ranks));
    }

    public Group Excl(int[] ranks) {
        return of(() -> members.excl(ranks));
    }

    public Group Range_incl(int[][] ranges) {
        return of(() -> members.rangeIncl(ranges));
    }

    public Group Range_excl(int[][] ranges) {
        return of(() -> members.rangeExcl(ranges));
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** Does nothing. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() {}
}
