package org.mpj;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.DynamicProcesses;
import org.mpj.internal.comm.Intercomms;
import org.mpj.internal.comm.ScalarMessages;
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
    public static final int ROOT = CommState.ROOT;

    final CommState state;
    final ScalarMessages scalars;
    private final Job job;
    private final Sides sides;
    private final Collectives<Request> async;

    InterCommunicator(Job job, CommState state) {
        this.job = job;
        this.state = state;
        this.scalars = new ScalarMessages(state);
        this.sides = requireNonNull(state.sides);
        this.async = Collectives.once(state, false);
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
        CommState way = bridge == null
                ? null
                : bridge instanceof Communicator plain ? plain.state : ((InterCommunicator) bridge).state;
        return local.connected(
                "create", () -> DynamicProcesses.bridge(local.state, localLeader, way, remoteLeader, tag));
    }

    @Override
    public Job job() {
        return job;
    }

    /** Sets the name, on this rank only. Errors of both its messages and its collectives show it. */
    @Override
    public void setName(String name) {
        Comm.super.setName(name);
    }

    @Override
    public Collectives<Request> async() {
        return async;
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
        return Group.of(state.everyone).incl(sides.local().toArray());
    }

    /** The remote group ({@code MPI_Comm_remote_group}). */
    public Group remoteGroup() {
        return Group.of(state);
    }

    @Override
    public InterCommunicator dup() {
        return child(Intercomms.dup(state));
    }

    @Override
    public ObjectRequest<InterCommunicator> idup() {
        return new ObjectRequest<>(Intercomms.idup(state).andThen(this::child));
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
        return Optional.ofNullable(Intercomms.split(state, color, key)).map(this::child);
    }

    /**
     * Joins a part of each group ({@code MPI_Comm_create}). Collective. Each group passes a part of itself. Empty for a rank
     * outside it, and if the other part has no member.
     */
    public Optional<InterCommunicator> create(Group part) {
        return state.everyone.collectives.compound("create", () -> {
            if (part.difference(group()).size() > 0) {
                throw state.badArgument("create", "the group has members that the local group lacks");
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
        return new Communicator(job, Intercomms.merge(state, high));
    }

    /** How alike two communicators are ({@code MPI_Comm_compare}): as alike as the less alike of their groups. */
    public Comparison compare(InterCommunicator other) {
        Comparison groups = Collections.max(
                List.of(group().compare(other.group()), remoteGroup().compare(other.remoteGroup())));
        return groups == Comparison.IDENTICAL && other != this ? Comparison.CONGRUENT : groups;
    }

    /** Frees this rank's end ({@code MPI_Comm_disconnect}). It is local; afterwards either side may end without the other. */
    @Override
    public void close() {
        state.close();
    }

    @Override
    public String toString() {
        return "InterCommunicator(\"" + name() + "\", rank " + rank() + " of " + size() + ", " + remoteSize()
                + " remote)";
    }

    private InterCommunicator child(CommState made) {
        return new InterCommunicator(job, made);
    }
}
