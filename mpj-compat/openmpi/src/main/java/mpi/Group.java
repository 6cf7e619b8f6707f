package mpi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An ordered set of processes. */
public final class Group implements Freeable {
    org.mpj.@Nullable Group members;

    Group(org.mpj.@Nullable Group members) {
        this.members = members;
    }

    org.mpj.Group members() throws MPIException {
        MPIException.require(members != null, MPI.ERR_GROUP, "the group has been freed");
        return requireNonNull(members);
    }

    private static Group of(Errhandler.Call<org.mpj.Group> members) throws MPIException {
        return new Group(Errhandler.ofTheWorld().call(members));
    }

    public int getSize() throws MPIException {
        return Errhandler.ofTheWorld().call(() -> members().size());
    }

    public int getRank() throws MPIException {
        return Errhandler.ofTheWorld().call(() -> members().rank().orElse(MPI.UNDEFINED));
    }

    @Override
    public void free() throws MPIException {
        members = this == MPI.GROUP_EMPTY ? members : null;
    }

    public boolean isNull() {
        return members == null;
    }

    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Errhandler.ofTheWorld().call(() -> group1.members().translateRanks(ranks1, group2.members()));
    }

    public static int compare(Group group1, Group group2) throws MPIException {
        return MPI.code(Errhandler.ofTheWorld().call(() -> group1.members().compare(group2.members())));
    }

    public static Group union(Group group1, Group group2) throws MPIException {
        return of(() -> group1.members().union(group2.members()));
    }

    public static Group intersection(Group group1, Group group2) throws MPIException {
        return of(() -> group1.members().intersection(group2.members()));
    }

    public static Group difference(Group group1, Group group2) throws MPIException {
        return of(() -> group1.members().difference(group2.members()));
    }

    public Group incl(int[] ranks) throws MPIException {
        return of(() -> members().incl(ranks));
    }

    public Group excl(int[] ranks) throws MPIException {
        return of(() -> members().excl(ranks));
    }

    public Group rangeIncl(int[][] ranges) throws MPIException {
        return of(() -> members().rangeIncl(ranges));
    }

    public Group rangeExcl(int[][] ranges) throws MPIException {
        return of(() -> members().rangeExcl(ranges));
    }
}
