package org.mpj;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Peer;
import org.mpj.internal.schedule.Sides;

/**
 * A communicator between two groups of ranks that have no member in common. The ranks in its calls are those of the
 * <em>remote</em> group, while {@link #rank()} and {@link #size()} are of the local one.
 *
 * <p>A collective is called by both groups, and moves data between them only. Where it has a root, that rank passes
 * {@link #ROOT}, the rest of its group {@link #PROC_NULL}, and the other group the root's rank; the root's group gives no
 * data to a gather or a reduction, and gets none from a broadcast or a scatter. Buffers that a rank does not use are ignored.
 * In the other collectives, each group gets the result over the other's data. Blocks are one for each remote rank, except in
 * {@code reduceScatter}, where they cut the result for the local ranks. There are no scans.
 */
public final class InterCommunicator implements Comm {
    /** As the root of a collective: this very rank ({@code MPI_ROOT}). */
    public static final int ROOT = -6;

    final Scope scope;

    /** The ranks of both groups, for what this class does on its own account. */
    final Communicator both;

    final Sides sides;

    private InterCommunicator(Communicator both, Sides sides, Context messages, Context collectives, String name) {
        this.both = both;
        this.sides = sides;
        this.scope = new Scope(both.scope, messages, collectives, sides, name);
        both.setName(name);
    }

    /** Collective over {@code both}, which it takes over. Its first {@code firstSize} ranks are one of the groups. */
    static InterCommunicator over(Communicator both, int firstSize, String name) {
        Ends ends = new Ends(both.scope);
        try {
            long[] ids = new long[Ends.IDS * both.size()];
            both.allgather(Buf.of(ends.ids()), Buf.of(ids));
            return ends.bind(both, firstSize, ids, name);
        } catch (RuntimeException e) {
            ends.discard();
            both.close();
            throw e;
        }
    }

    /** The two contexts that a rank needs for an intercommunicator, beside that of both groups. */
    static final class Ends {
        private static final int IDS = 2;

        private final Scope parent;
        private final Context messages;
        private final Context collectives;

        Ends(Scope parent) {
            this.parent = parent;
            this.messages = parent.newContext();
            this.collectives = parent.newContext();
        }

        long[] ids() {
            return new long[] {messages.id(), collectives.id()};
        }

        /** Local. {@code ids} has the {@link #ids()} of each rank of {@code both} in turn. */
        InterCommunicator bind(Communicator both, int firstSize, long[] ids, String name) {
            Sides sides = new Sides(firstSize, both.size(), both.rank());
            Context all = both.scope.context;
            parent.progress.lock();
            try {
                messages.bind(
                        sides.remote().mapToObj(all::peer).toArray(Peer[]::new),
                        sides.remote().mapToLong(member -> ids[IDS * member]).toArray(),
                        sides.localRank());
                collectives.bind(
                        IntStream.range(0, all.size()).mapToObj(all::peer).toArray(Peer[]::new),
                        IntStream.range(0, all.size())
                                .mapToLong(member -> ids[IDS * member + 1])
                                .toArray(),
                        all.rank());
                return new InterCommunicator(both, sides, messages, collectives, name);
            } finally {
                parent.progress.unlock();
            }
        }

        void discard() {
            parent.discard(messages);
            parent.discard(collectives);
        }
    }

    /**
     * Joins two communicators that have no rank in common ({@code MPI_Intercomm_create}). Collective over both. Their
     * leaders talk on {@code bridge} with this tag, so no other receive there may be able to take such a message.
     *
     * @param localLeader the leader's rank in {@code local}
     * @param bridge used by the leader only
     * @param remoteLeader the other leader's rank in {@code bridge}
     */
    public static InterCommunicator create(
            Communicator local, int localLeader, @Nullable Comm bridge, int remoteLeader, int tag) {
        return local.scope.collective("create", () -> Approaches.bridge(local, localLeader, bridge, remoteLeader, tag));
    }

    /** The number of ranks in the local group. */
    @Override
    public int size() {
        return sides.localSize();
    }

    /** The number of ranks in the remote group ({@code MPI_Comm_remote_size}). */
    public int remoteSize() {
        return sides.remoteSize();
    }

    /** The local group. */
    @Override
    public Group group() {
        return both.group().incl(sides.local().toArray());
    }

    /** The remote group ({@code MPI_Comm_remote_group}). */
    public Group remoteGroup() {
        return scope.group();
    }

    @Override
    public InterCommunicator dup() {
        return over(both.dup(), sides.firstSize(), Derivation.childName(name(), "dup"));
    }

    @Override
    public ObjectRequest<InterCommunicator> idup() {
        Ends ends = new Ends(both.scope);
        return Derivation.idup(both, ends.ids(), (copy, ids) -> ends.bind(copy, sides.firstSize(), ids, copy.name()));
    }

    /**
     * Joins the ranks of both groups that give the same colour, ordered by key ({@code MPI_Comm_split}). Collective. Empty
     * if the remote group has no rank of this colour.
     */
    public Optional<InterCommunicator> split(int color, int key) {
        return split(OptionalInt.of(color), key);
    }

    /** As {@link #split(int, int)}. A rank with no colour gets no communicator. */
    public Optional<InterCommunicator> split(OptionalInt color, int key) {
        long sideAndKey = (sides.isFirst() ? 0 : 1L << 33) + key;
        Communicator part = Derivation.split(both, color, sideAndKey).orElse(null);
        if (part == null) {
            return Optional.empty();
        }
        int local = part.group().intersection(group()).size();
        if (local == part.size()) {
            part.close();
            return Optional.empty();
        }
        return Optional.of(over(part, sides.isFirst() ? local : part.size() - local, part.name()));
    }

    /**
     * Joins a part of each group ({@code MPI_Comm_create}). Collective. Each group passes a part of itself. Empty for a rank
     * outside it, and if the other part has no member.
     */
    public Optional<InterCommunicator> create(Group part) {
        return both.scope.collective("create", () -> {
            if (part.difference(group()).size() > 0) {
                throw scope.badArgument("create", "the group has members that the local group lacks");
            }
            return split(
                    part.rank().isPresent() ? OptionalInt.of(0) : OptionalInt.empty(),
                    part.rank().orElse(0));
        });
    }

    /**
     * One communicator of both groups ({@code MPI_Intercomm_merge}). Collective. The group that passes {@code high} comes
     * last. If both pass the same, parents come before children, and a group that accepted before one that connected.
     */
    public Communicator merge(boolean high) {
        return Derivation.split(both, "merge", 0, high ? 1 : 0).orElseThrow();
    }

    /** How alike two communicators are ({@code MPI_Comm_compare}): as alike as the less alike of their groups. */
    public Comparison compare(InterCommunicator other) {
        Comparison groups = Collections.max(
                List.of(group().compare(other.group()), remoteGroup().compare(other.remoteGroup())));
        return groups == Comparison.IDENTICAL && other != this ? Comparison.CONGRUENT : groups;
    }

    @Override
    public void setName(String name) {
        Comm.super.setName(name);
        both.setName(name);
    }

    /** Frees this rank's end ({@code MPI_Comm_disconnect}). It is local; afterwards either side may end without the other. */
    @Override
    public void close() {
        try (both) {
            scope.close();
        }
    }

    @Override
    public String toString() {
        return "InterCommunicator(\"" + name() + "\", rank " + rank() + " of " + size() + ", " + remoteSize()
                + " remote)";
    }
}
