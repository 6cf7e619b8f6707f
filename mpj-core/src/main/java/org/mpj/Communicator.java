package org.mpj;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.AllocatingCollectives;
import org.mpj.internal.comm.BufferExchange;
import org.mpj.internal.comm.CommFactory;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.Deaths;
import org.mpj.internal.comm.DynamicProcesses;
import org.mpj.internal.comm.GroupCreation;
import org.mpj.internal.comm.Revocations;
import org.mpj.internal.comm.ScalarMessages;
import org.mpj.internal.comm.Voting;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.reduce.Operator;
import org.mpj.internal.reduce.Superaccumulator;
import org.mpj.internal.schedule.Collective;

/**
 * A group of ranks that exchange messages and take part in collectives ({@code MPI_Comm}). {@link Comm} has the
 * messages and the collectives on buffers, and the rules for both. This class adds the scans, the collectives on single
 * values, the collectives that allocate their result, and the methods that make new communicators.
 *
 * <p>In a collective on a single value, all ranks must pass the same Java type; otherwise they get a
 * {@link TypeMismatchException}. {@code reduce}, {@code scan} and {@code exscan} have no form for a {@code float}, so
 * Java widens it to a {@code double}.
 */
public final class Communicator implements Comm {
    final CommState state;
    final ScalarMessages scalars;
    private final Job job;
    private final Collectives<Request> async;

    Communicator(Job job, CommState state) {
        this.job = job;
        this.state = state;
        this.scalars = new ScalarMessages(state);
        this.async = Collectives.once(state, false);
    }

    @Override
    public Job job() {
        return job;
    }

    @Override
    public Collectives<Request> async() {
        return async;
    }

    @Override
    public int size() {
        return state.size();
    }

    @Override
    public Group group() {
        return Group.of(state);
    }

    @Override
    public Communicator dup() {
        return child(CommFactory.dup(state));
    }

    @Override
    public ObjectRequest<Communicator> idup() {
        return new ObjectRequest<>(CommFactory.idup(state).andThen(this::child));
    }

    /**
     * A communicator for each colour from 0 up, of the ranks that give it, ordered by key and then by their rank here
     * ({@code MPI_Comm_split}). Collective.
     */
    public Communicator split(int color, int key) {
        return split(OptionalInt.of(color), key).orElseThrow();
    }

    /** As {@link #split(int, int)}, which other ranks may be calling. A rank with no colour gets no communicator. */
    public Optional<Communicator> split(OptionalInt color, int key) {
        return Optional.ofNullable(CommFactory.split(state, color, key)).map(this::child);
    }

    /** A communicator for each host, of the ranks on it ({@code MPI_Comm_split_type}). Collective. */
    public Communicator splitByHost() {
        return child(CommFactory.splitByHost(state));
    }

    /**
     * A communicator of a group's members, or none for a rank outside it ({@code MPI_Comm_create}). Collective over this
     * communicator. Ranks may pass different groups, if those have no member in common.
     */
    public Optional<Communicator> create(Group group) {
        return state.collectives
                .compound("create", () -> Optional.ofNullable(CommFactory.create(state, group.members)))
                .map(this::child);
    }

    /**
     * A communicator of a group's members, who alone call it ({@code MPI_Comm_create_group}). The tag tells apart calls that
     * the same ranks make at once, from several threads; it never meets that of a message.
     */
    public Communicator createGroup(Group group, int tag) {
        return child(GroupCreation.create(state, GroupCreation.checked(state, () -> group.members), tag));
    }

    /**
     * Starts a new world, and returns an intercommunicator to it ({@code MPI_Comm_spawn}). Collective; only the root's
     * launch is used. It returns when every new rank has joined its job. There, {@link Job#parent()} gives the other
     * end.
     *
     * @throws MpjException on every rank, if the new ranks cannot start or do not join. None of them is then left
     *     running
     */
    public InterCommunicator spawn(@Nullable Launch launch, int root) {
        return connected("spawn", () -> DynamicProcesses.spawn(state, launch == null ? null : launch.commands, root));
    }

    /**
     * Waits for another group to {@link #connect} to the root's port ({@code MPI_Comm_accept}). Collective; only the root's
     * port and limit count.
     *
     * @throws MpjException on every rank, if nobody comes within the limit, or the port is closed
     */
    public InterCommunicator accept(@Nullable Port port, int root, Duration limit) {
        return connected(
                "accept", () -> DynamicProcesses.accept(state, port == null ? null : port.listening, root, limit));
    }

    /**
     * Meets the group that calls {@link #accept} on the port of this name ({@code MPI_Comm_connect}). Collective; only the
     * root's name and limit count.
     *
     * @throws MpjException on every rank, if that group does not accept within the limit, or the port is closed
     */
    public InterCommunicator connect(@Nullable String portName, int root, Duration limit) {
        return connected("connect", () -> DynamicProcesses.connect(state, portName, root, limit, "connected"));
    }

    /**
     * Makes the calls on this communicator throw a {@link RevokedException} on all ranks, so that none waits for a rank that has given up
     * ({@code MPIX_Comm_revoke}). One rank calls it, and does not wait for the others. It cannot be undone.
     *
     * <p>Pending operations fail, unless their message has matched already. Whatever was derived from this communicator is revoked too:
     * communicators, topologies, windows and files, but not the result of {@link #shrink()}. These still work: {@link #agree(int)}, {@link
     * #shrink()}, {@link #failed()}, {@link #acknowledgeFailures()}, {@link #close()} and the methods that do not communicate.
     *
     * @throws UnsupportedOperationException where {@link Job#tolerateFailures()} does, or if another launcher has started some of the
     *     ranks, as after {@link #connect}. The launchers of a rendezvous count as one, except for spawned ranks
     */
    public void revoke() {
        Revocations.revoke(state);
    }

    /** Whether this rank knows it to be {@linkplain #revoke() revoked} ({@code MPIX_Comm_is_revoked}). */
    public boolean isRevoked() {
        return Revocations.isRevoked(state);
    }

    /**
     * The members that this rank knows to have failed, in rank order ({@code MPIX_Comm_get_failed}). It is not collective, and another rank
     * may know of more. If this rank has just found a member missing, it waits up to 3 s for the launcher to say whether that one has died
     * or only left.
     */
    public Group failed() {
        return Group.of(state, Deaths.failed(state));
    }

    /**
     * Accepts the loss of the members that have {@linkplain #failed() failed} so far ({@code MPIX_Comm_ack_failed}). A receive from {@link
     * #ANY_SOURCE} may then wait again, until another member fails; one that has failed has taken no message, and must be made again. It is
     * not collective.
     */
    public void acknowledgeFailures() {
        Deaths.acknowledge(state);
    }

    /** Whether all survivors have passed true. See {@link #agree(int)}. */
    public boolean agree(boolean flag) {
        return agree(flag ? 1 : 0) != 0;
    }

    /**
     * The bitwise "and" of the survivors' values ({@code MPIX_Comm_agree}). Collective among the survivors. Whoever dies meanwhile, they all
     * get the same result or all throw. It works on a revoked communicator, and takes a round trip to the launcher.
     *
     * @throws PeerFailedException on all survivors, if a member has died or left before the decision, unless all had {@linkplain
     *     #acknowledgeFailures() acknowledged} that. {@link #failed()} then has that member
     * @throws UnsupportedOperationException as {@link #revoke()} does
     */
    public int agree(int flags) {
        return (int) Voting.agree(state, flags);
    }

    /**
     * A new communicator of the members that have neither died nor left, in the same order ({@code MPIX_Comm_shrink}). Collective among
     * those. They all get the same members, and no death makes it throw; a rank that dies meanwhile may be a failed member of the result. It
     * works on a revoked communicator.
     *
     * @throws UnsupportedOperationException as {@link #revoke()} does
     */
    public Communicator shrink() {
        return child(Voting.shrink(state));
    }

    /** How alike two communicators are ({@code MPI_Comm_compare}). */
    public Comparison compare(Communicator other) {
        Comparison groups = group().compare(other.group());
        return groups == Comparison.IDENTICAL && other != this ? Comparison.CONGRUENT : groups;
    }

    /** Replaces every rank's data with the combination of all ({@code MPI_Allreduce}). */
    public <A> void allreduce(Buf<A> inPlace, Op<? super A> op) {
        allreduce(inPlace, inPlace, op);
    }

    /** Gives rank i the combination of the data of ranks 0 to i ({@code MPI_Scan}). */
    public <A> void scan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        state.collectives.run(
                "scan", Collective.SCAN, Buf.dataOf(mine), Buf.dataOf(result), Op.forBuffers(op, mine, result), 0);
    }

    /** Gives rank i the combination of the data of ranks 0 to i - 1, and leaves rank 0's result alone ({@code MPI_Exscan}). */
    public <A> void exscan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        state.collectives.run(
                "exscan", Collective.EXSCAN, Buf.dataOf(mine), Buf.dataOf(result), Op.forBuffers(op, mine, result), 0);
    }

    /**
     * Gathers data of any length into a new array at the root, in rank order and without gaps ({@code MPI_Gatherv}). On
     * the other ranks, all blocks are empty. Every rank must call this form, because it also sends the lengths.
     *
     * <p>The result's offsets and counts are array indices, whatever the datatype of {@code mine}: a rank that sends 2
     * items of 3 doubles has the count 6. A struct arrives as bytes, without its gaps.
     */
    public <A> Blocks<A> gatherv(Buf<A> mine, int root) {
        Datatype<A> type = state.collectives.checked("gatherv", () -> mine.type());
        return Blocks.allocated(AllocatingCollectives.gatherv(state, mine.data, type.element, root), type);
    }

    /** As {@link #gatherv(Buf, int)}, to every rank ({@code MPI_Allgatherv}). */
    public <A> Blocks<A> allgatherv(Buf<A> mine) {
        Datatype<A> type = state.collectives.checked("allgatherv", () -> mine.type());
        return Blocks.allocated(AllocatingCollectives.allgatherv(state, mine.data, type.element), type);
    }

    /**
     * Sends block j to rank j, and returns what the ranks sent here, packed in a new array ({@code MPI_Alltoallv}). Every rank must call this form,
     * which also sends the lengths.
     */
    public <A> Blocks<A> alltoallv(Blocks<A> out) {
        BlockList sent = state.collectives.checked("alltoallv", () -> out.list);
        return Blocks.allocated(
                AllocatingCollectives.alltoallv(
                        state, sent, () -> out.get(rank()).type().element),
                out.get(rank()).type());
    }

    /**
     * Sends each buffer to the rank that is its key, and returns what has come, by source, in new arrays. No rank needs to know who will send
     * to it. Collective; a rank with nothing to send passes an empty map. An empty buffer arrives as an empty array, and one for
     * {@link #PROC_NULL} goes nowhere. Among many ranks the cost is that of a rank's own messages, and of two barriers.
     *
     * @param element tells the type of the arrays. They hold basic values, packed, whatever the datatypes that were sent
     * @throws IllegalArgumentException on every rank, if a key is no rank
     */
    @SuppressWarnings("unchecked")
    public <A> SortedMap<Integer, A> exchange(Map<Integer, Buf<A>> out, Datatype<A> element) {
        return (SortedMap<Integer, A>)
                BufferExchange.run(state, out, buf -> buf.data, element == null ? null : element.element);
    }

    /** The root's value ({@code MPI_Bcast}). */
    public boolean bcast(boolean value, int root) {
        return scalar(Collective.BCAST, Primitive.BOOLEAN, value ? 1 : 0, null, root) != 0;
    }

    /** The root's value ({@code MPI_Bcast}). */
    public int bcast(int value, int root) {
        return (int) scalar(Collective.BCAST, Primitive.INT, value, null, root);
    }

    /** The root's value ({@code MPI_Bcast}). */
    public long bcast(long value, int root) {
        return scalar(Collective.BCAST, Primitive.LONG, value, null, root);
    }

    /** The root's value ({@code MPI_Bcast}). */
    public float bcast(float value, int root) {
        return Float.intBitsToFloat(
                (int) scalar(Collective.BCAST, Primitive.FLOAT, Float.floatToRawIntBits(value), null, root));
    }

    /** The root's value ({@code MPI_Bcast}). */
    public double bcast(double value, int root) {
        return Double.longBitsToDouble(
                scalar(Collective.BCAST, Primitive.DOUBLE, Double.doubleToRawLongBits(value), null, root));
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public boolean allreduce(boolean value, Op<?> op) {
        return scalar(Collective.ALLREDUCE, Primitive.BOOLEAN, value ? 1 : 0, op, 0) != 0;
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public int allreduce(int value, Op<?> op) {
        return (int) scalar(Collective.ALLREDUCE, Primitive.INT, value, op, 0);
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public long allreduce(long value, Op<?> op) {
        return scalar(Collective.ALLREDUCE, Primitive.LONG, value, op, 0);
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public float allreduce(float value, Op<?> op) {
        return Float.intBitsToFloat(
                (int) scalar(Collective.ALLREDUCE, Primitive.FLOAT, Float.floatToRawIntBits(value), op, 0));
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public double allreduce(double value, Op<?> op) {
        return Double.longBitsToDouble(
                scalar(Collective.ALLREDUCE, Primitive.DOUBLE, Double.doubleToRawLongBits(value), op, 0));
    }

    /**
     * The sum of all ranks' terms, rounded as {@link ExactSum#value()} says. It has the same bits on every rank, for any number of ranks and
     * any sharing of the terms among them. {@code mine} stays as it is. This is one allreduce, which errors and traces show as a sum of 72 longs.
     */
    public double allreduce(ExactSum mine) {
        if (mine == null) {
            RuntimeException refusal = new NullPointerException(state.message("allreduce", "the sum is null"));
            state.collectives.refuse("allreduce", refusal);
            throw refusal;
        }
        long[] words = mine.terms.words();
        allreduce(Buf.of(words), Op.SUM);
        return Superaccumulator.round(words);
    }

    /** All ranks' values, in rank order ({@code MPI_Allgather}). */
    public boolean[] allgather(boolean value) {
        boolean[] all = new boolean[size()];
        allgather(Buf.of(new boolean[] {value}), Buf.of(all));
        return all;
    }

    /** All ranks' values, in rank order ({@code MPI_Allgather}). */
    public int[] allgather(int value) {
        int[] all = new int[size()];
        allgather(Buf.of(new int[] {value}), Buf.of(all));
        return all;
    }

    /** All ranks' values, in rank order ({@code MPI_Allgather}). */
    public long[] allgather(long value) {
        long[] all = new long[size()];
        allgather(Buf.of(new long[] {value}), Buf.of(all));
        return all;
    }

    /** All ranks' values, in rank order ({@code MPI_Allgather}). */
    public float[] allgather(float value) {
        float[] all = new float[size()];
        allgather(Buf.of(new float[] {value}), Buf.of(all));
        return all;
    }

    /** All ranks' values, in rank order ({@code MPI_Allgather}). */
    public double[] allgather(double value) {
        double[] all = new double[size()];
        allgather(Buf.of(new double[] {value}), Buf.of(all));
        return all;
    }

    /** The combination of all ranks' values at the root; empty elsewhere ({@code MPI_Reduce}). */
    public OptionalInt reduce(int value, Op<?> op, int root) {
        int result = (int) scalar(Collective.REDUCE, Primitive.INT, value, op, root);
        return rank() == root ? OptionalInt.of(result) : OptionalInt.empty();
    }

    /** The combination of all ranks' values at the root; empty elsewhere ({@code MPI_Reduce}). */
    public OptionalLong reduce(long value, Op<?> op, int root) {
        long result = scalar(Collective.REDUCE, Primitive.LONG, value, op, root);
        return rank() == root ? OptionalLong.of(result) : OptionalLong.empty();
    }

    /** The combination of all ranks' values at the root; empty elsewhere ({@code MPI_Reduce}). */
    public OptionalDouble reduce(double value, Op<?> op, int root) {
        double result = Double.longBitsToDouble(
                scalar(Collective.REDUCE, Primitive.DOUBLE, Double.doubleToRawLongBits(value), op, root));
        return rank() == root ? OptionalDouble.of(result) : OptionalDouble.empty();
    }

    /** The combination of the values of the ranks up to this one ({@code MPI_Scan}). */
    public int scan(int value, Op<?> op) {
        return (int) scalar(Collective.SCAN, Primitive.INT, value, op, 0);
    }

    /** The combination of the values of the ranks up to this one ({@code MPI_Scan}). */
    public long scan(long value, Op<?> op) {
        return scalar(Collective.SCAN, Primitive.LONG, value, op, 0);
    }

    /** The combination of the values of the ranks up to this one ({@code MPI_Scan}). */
    public double scan(double value, Op<?> op) {
        return Double.longBitsToDouble(
                scalar(Collective.SCAN, Primitive.DOUBLE, Double.doubleToRawLongBits(value), op, 0));
    }

    /** The combination of the values of the ranks before this one; on rank 0, the built-in operation's identity ({@code MPI_Exscan}). */
    public int exscan(int value, Op<?> op) {
        int identity = (int) withIdentity(op).identity(Integer.MIN_VALUE, Integer.MAX_VALUE);
        int result = (int) scalar(Collective.EXSCAN, Primitive.INT, value, op, 0);
        return rank() == 0 ? identity : result;
    }

    /** The combination of the values of the ranks before this one; on rank 0, the built-in operation's identity ({@code MPI_Exscan}). */
    public long exscan(long value, Op<?> op) {
        long identity = withIdentity(op).identity(Long.MIN_VALUE, Long.MAX_VALUE);
        long result = scalar(Collective.EXSCAN, Primitive.LONG, value, op, 0);
        return rank() == 0 ? identity : result;
    }

    /** The combination of the values of the ranks before this one; on rank 0, the built-in operation's identity ({@code MPI_Exscan}). */
    public double exscan(double value, Op<?> op) {
        double identity = withIdentity(op).floatingIdentity();
        double result = Double.longBitsToDouble(
                scalar(Collective.EXSCAN, Primitive.DOUBLE, Double.doubleToRawLongBits(value), op, 0));
        return rank() == 0 ? identity : result;
    }

    @Override
    public String toString() {
        return "Communicator(\"" + name() + "\", rank " + rank() + " of " + size() + ")";
    }

    private Operator withIdentity(Op<?> op) {
        Operator builtIn = op == null ? null : op.internal.operator();
        if (builtIn == null) {
            RuntimeException refusal = op == null
                    ? new NullPointerException("op")
                    : new IllegalArgumentException(
                            "a scalar exscan gives rank 0 the identity, which a user's operation lacks; use the form with buffers");
            state.collectives.refuse("exscan", refusal);
            throw refusal;
        }
        return builtIn;
    }

    private long scalar(Collective kind, Primitive type, long bits, @Nullable Op<?> op, int root) {
        return state.collectives.runScalar(kind, type, bits, Op.forPlainValues(op), root);
    }

    private Communicator child(CommState made) {
        return new Communicator(job, made);
    }

    /** Runs a collective call that connects this communicator's ranks with another group. */
    InterCommunicator connected(String call, Supplier<CommState> body) {
        return new InterCommunicator(job, state.collectives.compound(call, body::get));
    }
}
