package org.mpj;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.bridge.Bridge;
import org.mpj.internal.engine.Context;
import org.mpj.internal.reduce.Operator;

/**
 * A group of ranks that exchange messages and take part in collectives ({@code MPI_Comm}). {@link Comm} has the messages
 * and the collectives on buffers; this class adds the scans, the forms for single values, the forms that allocate, and
 * the making of new communicators.
 *
 * <p>In the forms for single values, all ranks must pass the same Java type; otherwise they get a
 * {@link TypeMismatchException}.
 */
public final class Communicator implements Comm {
    static {
        Bridge.install(new Backstage());
    }

    final Scope scope;

    Communicator(Job job, Context context, Terms terms, String name) {
        this.scope = new Scope(job, context, terms, name);
    }

    @Override
    public int size() {
        return scope.context.size();
    }

    @Override
    public Group group() {
        return scope.group();
    }

    @Override
    public Communicator dup() {
        return Derivation.split(this, "dup", 0, 0).orElseThrow();
    }

    @Override
    public ObjectRequest<Communicator> idup() {
        return Derivation.idup(this, new long[0], (copy, ids) -> copy);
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
        return Derivation.split(this, color, key);
    }

    /** A communicator for each host, of the ranks on it ({@code MPI_Comm_split_type}). Collective. */
    public Communicator splitByHost() {
        return Derivation.splitByHost(this);
    }

    /**
     * A communicator of a group's members, or none for a rank outside it ({@code MPI_Comm_create}). Collective over this
     * communicator. Ranks may pass different groups, if those have no member in common.
     */
    public Optional<Communicator> create(Group group) {
        return scope.collective("create", () -> Derivation.create(this, group));
    }

    /**
     * A communicator of a group's members, who alone call it ({@code MPI_Comm_create_group}). The tag tells apart calls that
     * the same ranks make at once, from several threads; it never meets that of a message.
     */
    public Communicator createGroup(Group group, int tag) {
        return GroupCreation.create(this, group, tag);
    }

    /**
     * Starts a new world, and returns the way to it ({@code MPI_Comm_spawn}). Collective; only the root's launch counts. It
     * returns when every new rank has joined its job, where {@link Job#parent()} leads back here.
     *
     * @throws MpjException on every rank, if the new ranks cannot start or do not join. None of them is left then
     */
    public InterCommunicator spawn(@Nullable Launch launch, int root) {
        return scope.collective("spawn", () -> Approaches.spawn(this, launch, root));
    }

    /**
     * Waits for another group to {@link #connect} to the root's port ({@code MPI_Comm_accept}). Collective; only the root's
     * port and limit count.
     *
     * @throws MpjException on every rank, if nobody comes within the limit, or the port is closed
     */
    public InterCommunicator accept(@Nullable Port port, int root, Duration limit) {
        return scope.collective("accept", () -> Approaches.accept(this, port, root, limit));
    }

    /**
     * Meets the group that calls {@link #accept} on the port of this name ({@code MPI_Comm_connect}). Collective; only the
     * root's name and limit count.
     *
     * @throws MpjException on every rank, if that group does not accept within the limit, or the port is closed
     */
    public InterCommunicator connect(@Nullable String portName, int root, Duration limit) {
        return scope.collective("connect", () -> Approaches.connect(this, portName, root, limit, "connected"));
    }

    /** How alike two communicators are ({@code MPI_Comm_compare}). */
    public Comparison compare(Communicator other) {
        Comparison groups = group().compare(other.group());
        return groups == Comparison.IDENTICAL && other != this ? Comparison.CONGRUENT : groups;
    }

    /** Replaces every rank's data with the combination of all ({@code MPI_Allreduce}). */
    public <A> void allreduce(Buf<A> inPlace, Op<? super A> op) {
        scope.blocking.allreduce(inPlace, op);
    }

    /** Gives rank i the combination of the data of ranks 0 to i ({@code MPI_Scan}). */
    public <A> void scan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        scope.blocking.scan(mine, result, op);
    }

    /** Gives rank i the combination of the data of ranks 0 to i - 1, and leaves rank 0's result alone ({@code MPI_Exscan}). */
    public <A> void exscan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        scope.blocking.exscan(mine, result, op);
    }

    /**
     * Gathers data of any length into a new array at the root, packed, in rank order ({@code MPI_Gatherv}). Elsewhere all blocks are empty.
     * Every rank must call this form, which also sends the lengths. The blocks count basic values, whatever the type of {@code mine}, and
     * a struct comes as bytes without its gaps.
     */
    public <A> Blocks<A> gatherv(Buf<A> mine, int root) {
        return scope.exclusive("gatherv", () -> Allocating.gatherv(this, mine, root));
    }

    /** As {@link #gatherv(Buf, int)}, to every rank ({@code MPI_Allgatherv}). */
    public <A> Blocks<A> allgatherv(Buf<A> mine) {
        return scope.exclusive("allgatherv", () -> Allocating.allgatherv(this, mine));
    }

    /**
     * Sends block j to rank j, and returns what the ranks sent here, packed in a new array ({@code MPI_Alltoallv}). Every rank must call this form,
     * which also sends the lengths.
     */
    public <A> Blocks<A> alltoallv(Blocks<A> out) {
        return scope.exclusive("alltoallv", () -> Allocating.alltoallv(this, out));
    }

    /** The root's value ({@code MPI_Bcast}). */
    public boolean bcast(boolean value, int root) {
        boolean[] cell = {value};
        bcast(Buf.of(cell), root);
        return cell[0];
    }

    /** The root's value ({@code MPI_Bcast}). */
    public int bcast(int value, int root) {
        int[] cell = {value};
        bcast(Buf.of(cell), root);
        return cell[0];
    }

    /** The root's value ({@code MPI_Bcast}). */
    public long bcast(long value, int root) {
        long[] cell = {value};
        bcast(Buf.of(cell), root);
        return cell[0];
    }

    /** The root's value ({@code MPI_Bcast}). */
    public float bcast(float value, int root) {
        float[] cell = {value};
        bcast(Buf.of(cell), root);
        return cell[0];
    }

    /** The root's value ({@code MPI_Bcast}). */
    public double bcast(double value, int root) {
        double[] cell = {value};
        bcast(Buf.of(cell), root);
        return cell[0];
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public boolean allreduce(boolean value, Op<?> op) {
        boolean[] cell = {value};
        allreduce(Buf.of(cell), any(op));
        return cell[0];
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public int allreduce(int value, Op<?> op) {
        int[] cell = {value};
        allreduce(Buf.of(cell), any(op));
        return cell[0];
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public long allreduce(long value, Op<?> op) {
        long[] cell = {value};
        allreduce(Buf.of(cell), any(op));
        return cell[0];
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public float allreduce(float value, Op<?> op) {
        float[] cell = {value};
        allreduce(Buf.of(cell), any(op));
        return cell[0];
    }

    /** The combination of all ranks' values ({@code MPI_Allreduce}). */
    public double allreduce(double value, Op<?> op) {
        double[] cell = {value};
        allreduce(Buf.of(cell), any(op));
        return cell[0];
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
        int[] cell = {value};
        reduce(Buf.of(cell), Buf.of(cell), any(op), root);
        return rank() == root ? OptionalInt.of(cell[0]) : OptionalInt.empty();
    }

    /** The combination of all ranks' values at the root; empty elsewhere ({@code MPI_Reduce}). */
    public OptionalLong reduce(long value, Op<?> op, int root) {
        long[] cell = {value};
        reduce(Buf.of(cell), Buf.of(cell), any(op), root);
        return rank() == root ? OptionalLong.of(cell[0]) : OptionalLong.empty();
    }

    /** The combination of all ranks' values at the root; empty elsewhere ({@code MPI_Reduce}). */
    public OptionalDouble reduce(double value, Op<?> op, int root) {
        double[] cell = {value};
        reduce(Buf.of(cell), Buf.of(cell), any(op), root);
        return rank() == root ? OptionalDouble.of(cell[0]) : OptionalDouble.empty();
    }

    /** The combination of the values of the ranks up to this one ({@code MPI_Scan}). */
    public int scan(int value, Op<?> op) {
        int[] cell = {value};
        scan(Buf.of(cell), Buf.of(cell), any(op));
        return cell[0];
    }

    /** The combination of the values of the ranks up to this one ({@code MPI_Scan}). */
    public long scan(long value, Op<?> op) {
        long[] cell = {value};
        scan(Buf.of(cell), Buf.of(cell), any(op));
        return cell[0];
    }

    /** The combination of the values of the ranks up to this one ({@code MPI_Scan}). */
    public double scan(double value, Op<?> op) {
        double[] cell = {value};
        scan(Buf.of(cell), Buf.of(cell), any(op));
        return cell[0];
    }

    /** The combination of the values of the ranks before this one; on rank 0, the built-in operation's identity ({@code MPI_Exscan}). */
    public int exscan(int value, Op<?> op) {
        int[] result = {(int) withIdentity(op).identity(Integer.MIN_VALUE, Integer.MAX_VALUE)};
        exscan(Buf.of(new int[] {value}), Buf.of(result), any(op));
        return result[0];
    }

    /** The combination of the values of the ranks before this one; on rank 0, the built-in operation's identity ({@code MPI_Exscan}). */
    public long exscan(long value, Op<?> op) {
        long[] result = {withIdentity(op).identity(Long.MIN_VALUE, Long.MAX_VALUE)};
        exscan(Buf.of(new long[] {value}), Buf.of(result), any(op));
        return result[0];
    }

    /** The combination of the values of the ranks before this one; on rank 0, the built-in operation's identity ({@code MPI_Exscan}). */
    public double exscan(double value, Op<?> op) {
        double[] result = {withIdentity(op).floatingIdentity()};
        exscan(Buf.of(new double[] {value}), Buf.of(result), any(op));
        return result[0];
    }

    @Override
    public String toString() {
        return "Communicator(\"" + name() + "\", rank " + rank() + " of " + size() + ")";
    }

    private Operator withIdentity(Op<?> op) {
        return scope.checked("exscan", () -> op.withIdentity());
    }

    /** Lets a scalar form pass on an operation, which checks the type when it binds. */
    @SuppressWarnings("unchecked")
    private static Op<Object> any(Op<?> op) {
        return (Op<Object>) op;
    }
}
