package org.mpj.rma;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Mpj;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.Request;
import org.mpj.TypeMismatchException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.rma.WindowFactory;
import org.mpj.internal.rma.WindowState;

/**
 * Memory that all ranks of a communicator read and write, with no call by the rank that owns it ({@code MPI_Win}). Each rank owns one
 * <em>part</em>. The rank that makes a call is its <em>origin</em>, and the owner is its <em>target</em>.
 *
 * <pre>{@code
 * try (Window<long[]> counter = Window.allocate(world, Datatype.LONG, world.rank() == 0 ? 1 : 0)) {
 *     for (long task; (task = counter.getAndAdd(1, 0, 0)) < tasks; ) {
 *         run(task);
 *     }
 * }
 * }</pre>
 *
 * <p><b>Calls.</b> Any thread may make any call at any time until the window is closed; there are no epochs. A blocking call has taken
 * effect at its target when it returns. A nonblocking call's buffers belong to the library until it is complete. It may wait if thousands
 * of earlier ones are not complete. A call whose target is {@link Comm#PROC_NULL} does nothing, and
 * {@link #expose} and {@link #access} skip it; but a lock and the calls that return a value refuse it.
 *
 * <p><b>Offsets</b> count the window's elements. A call that reaches outside the target's part throws an {@link IndexOutOfBoundsException}
 * and changes nothing. One whose types do not match throws a {@link TypeMismatchException}. A window of bytes holds values of any type,
 * in buffers and layouts that are {@linkplain Datatype#struct structs}.
 *
 * <p><b>Atomicity.</b> The accumulates, {@link #getAndAdd} and {@code compareAndExchange} are atomic with respect to each other, for each
 * basic value, complex number or pair of {@link Op#MINLOC}. Those of one thread to one target take effect in order. A put or a get is not
 * atomic. If it overlaps a write that is not ordered with it, the values that result are unspecified.
 *
 * <p><b>What is seen when.</b> Treat all threads of all ranks as the threads of one JVM, and the elements as its variables. A put or
 * a get is a plain write or read, which happens between the start of the call and its completion. So is the program's own use of {@link #local()}
 * memory. A put of a single value has release semantics, and a get of one acquire semantics, except that {@link #getDouble} is plain; the atomic calls
 * have volatile semantics. In each of these pairs, the first <i>happens-before</i> the second:
 *
 * <ul>
 *   <li>the start of a {@link #fence()} on any rank, and its return on every rank;
 *   <li>the closing of a {@link Lock}, and every later grant of a lock on that rank that it excludes;
 *   <li>an {@link #expose}, and the return of the matching {@link #access}; the closing of that access, and the end of the exposure;
 *   <li>a send, and the completion of its receive; and likewise in a collective, wherever data flows or ranks wait for each other.
 * </ul>
 *
 * <p><b>Failures.</b> A call throws a {@link PeerFailedException} once its target is known to have died or left the job. In shared memory,
 * that takes about a quarter of a second. If a nonblocking call fails and the program has not seen that, the next flush, fence or close throws.
 *
 * @param <A> the array type of the elements
 */
public final class Window<A> implements AutoCloseable {
    private final WindowState<A> state;

    private Window(WindowState<A> state) {
        this.state = state;
    }

    /**
     * Opens a window of zeros, outside the heap ({@code MPI_Win_allocate} and {@code MPI_Win_allocate_shared}). It is collective. The ranks
     * of a host that talk through shared memory map each other's parts. A part that finds no room there lies in direct buffers instead, which
     * the JVM limits to {@code -XX:MaxDirectMemorySize} or else {@code -Xmx}.
     *
     * @param element the same on all ranks
     * @param count the elements of this rank's part. It may differ between ranks, be 0, or make more than 2 GiB
     */
    public static <A> Window<A> allocate(Communicator comm, Datatype<A> element, long count) {
        return new Window<>(WindowFactory.allocate(comm, element, count));
    }

    /**
     * Opens a window over the program's own memory ({@code MPI_Win_create}). It is collective. Other ranks reach that memory by messages,
     * which this rank serves whatever its program does.
     *
     * @param mine any buffer but a box or a selection. Its items are the elements, and have the same type on all ranks
     */
    public static <A> Window<A> over(Communicator comm, Buf<A> mine) {
        return new Window<>(WindowFactory.over(comm, mine));
    }

    /**
     * Opens a window whose ranks {@link #attach} their memory later ({@code MPI_Win_create_dynamic}). It is collective. Only the target
     * knows what is attached, so a call that does not lie within one buffer fails there. For a nonblocking call, the {@link IndexOutOfBoundsException} then comes from its request, unless the target is this rank.
     */
    public static <A> Window<A> dynamic(Communicator comm, Datatype<A> element) {
        return new Window<>(WindowFactory.dynamic(comm, element));
    }

    /** Makes a buffer this rank's elements from an offset on, in a {@link #dynamic} window ({@code MPI_Win_attach}). It must overlap no other there. */
    public void attach(Buf<A> memory, long offset) {
        state.attached("attach").attach(requireNonNull(memory, "memory"), offset);
    }

    /** Takes back the buffer that was attached at an offset ({@code MPI_Win_detach}). Other ranks must have completed their calls on it. */
    public void detach(long offset) {
        state.attached("detach").detach(offset);
    }

    /** The number of elements in a rank's part. In a dynamic window, it is the end of the offsets that may be attached. */
    public long count(int rank) {
        return state.count(rank);
    }

    /**
     * This rank's part, as a buffer for any call. If the window was allocated, a use after all ranks have closed it throws.
     *
     * @throws IllegalStateException if the window is dynamic
     */
    public Buf<A> local() {
        return state.local();
    }

    /** Whether a rank's part was allocated and is mapped in this process, so that calls on it need no message. */
    public boolean isShared(int rank) {
        return state.allocation("isShared", rank) != null;
    }

    /** The name in errors, traces and reports ({@code MPI_Win_get_name}). At first it is the communicator's, and then {@code .window}. */
    public String name() {
        return state.comm.name();
    }

    /** Sets the name, on this rank only ({@code MPI_Win_set_name}). */
    public void setName(String name) {
        state.comm.setName(requireNonNull(name, "name"));
    }

    /** Writes the data to a rank's elements from an offset on ({@code MPI_Put} and a flush). */
    public void put(Buf<A> data, int rank, long offset) {
        state.put("put", requireNonNull(data, "data"), rank, offset, null, null);
    }

    /** As the form without a layout. The data lies at the target as in items of the {@code layout}, the first of which has its origin at the offset. */
    public void put(Buf<A> data, int rank, long offset, Datatype<A> layout) {
        state.put("put", requireNonNull(data, "data"), rank, offset, requireNonNull(layout, "layout"), null);
    }

    /** Fills a buffer from a rank's elements from an offset on ({@code MPI_Get} and a flush). */
    public void get(Buf<A> into, int rank, long offset) {
        state.get("get", requireNonNull(into, "into"), rank, offset, null, null);
    }

    /** As the form without one, with a {@linkplain #put(Buf, int, long, Datatype) layout} at the target. */
    public void get(Buf<A> into, int rank, long offset, Datatype<A> layout) {
        state.get("get", requireNonNull(into, "into"), rank, offset, requireNonNull(layout, "layout"), null);
    }

    /** Combines the data into a rank's elements, atomically for each ({@code MPI_Accumulate} and a flush). The operation is a built-in one, and may be {@link Op#REPLACE}. */
    public void accumulate(Buf<A> data, int rank, long offset, Op<? super A> op) {
        state.accumulate("accumulate", requireNonNull(data, "data"), null, rank, offset, op, null, null);
    }

    /** As the form without one, with a {@linkplain #put(Buf, int, long, Datatype) layout} at the target. */
    public void accumulate(Buf<A> data, int rank, long offset, Op<? super A> op, Datatype<A> layout) {
        state.accumulate(
                "accumulate",
                requireNonNull(data, "data"),
                null,
                rank,
                offset,
                op,
                requireNonNull(layout, "layout"),
                null);
    }

    /** As {@code accumulate}, and gives the value that each element had just before ({@code MPI_Get_accumulate} and a flush). The two buffers may be the same. With {@link Op#NO_OP} it is an atomic read, and the data is ignored. */
    public void getAndAccumulate(Buf<A> data, Buf<A> old, int rank, long offset, Op<? super A> op) {
        state.accumulate(
                "getAndAccumulate",
                requireNonNull(data, "data"),
                requireNonNull(old, "old"),
                rank,
                offset,
                op,
                null,
                null);
    }

    /** As the form without one, with a {@linkplain #put(Buf, int, long, Datatype) layout} at the target. */
    public void getAndAccumulate(Buf<A> data, Buf<A> old, int rank, long offset, Op<? super A> op, Datatype<A> layout) {
        state.accumulate(
                "getAndAccumulate",
                requireNonNull(data, "data"),
                requireNonNull(old, "old"),
                rank,
                offset,
                op,
                requireNonNull(layout, "layout"),
                null);
    }

    /** Starts a {@code put} ({@code MPI_Rput}). The request may be dropped, since a flush, a fence and the end of a lock complete it too. */
    public Request iput(Buf<A> data, int rank, long offset) {
        Request request = Handles.newRequest(state.comm, "iput");
        state.put("iput", requireNonNull(data, "data"), rank, offset, null, (RequestState) request);
        return request;
    }

    /** As the form without one, with a {@linkplain #put(Buf, int, long, Datatype) layout} at the target. */
    public Request iput(Buf<A> data, int rank, long offset, Datatype<A> layout) {
        Request request = Handles.newRequest(state.comm, "iput");
        state.put("iput", requireNonNull(data, "data"), rank, offset, requireNonNull(layout, "layout"), (RequestState)
                request);
        return request;
    }

    /** Starts a {@code get} ({@code MPI_Rget}). The request may be dropped, since a flush, a fence and the end of a lock complete it too. */
    public Request iget(Buf<A> into, int rank, long offset) {
        Request request = Handles.newRequest(state.comm, "iget");
        state.get("iget", requireNonNull(into, "into"), rank, offset, null, (RequestState) request);
        return request;
    }

    /** As the form without one, with a {@linkplain #put(Buf, int, long, Datatype) layout} at the target. */
    public Request iget(Buf<A> into, int rank, long offset, Datatype<A> layout) {
        Request request = Handles.newRequest(state.comm, "iget");
        state.get("iget", requireNonNull(into, "into"), rank, offset, requireNonNull(layout, "layout"), (RequestState)
                request);
        return request;
    }

    /** Starts an {@code accumulate} ({@code MPI_Raccumulate}). The request may be dropped, since a flush, a fence and the end of a lock complete it too. */
    public Request iaccumulate(Buf<A> data, int rank, long offset, Op<? super A> op) {
        Request request = Handles.newRequest(state.comm, "iaccumulate");
        state.accumulate(
                "iaccumulate", requireNonNull(data, "data"), null, rank, offset, op, null, (RequestState) request);
        return request;
    }

    /** As the form without one, with a {@linkplain #put(Buf, int, long, Datatype) layout} at the target. */
    public Request iaccumulate(Buf<A> data, int rank, long offset, Op<? super A> op, Datatype<A> layout) {
        Request request = Handles.newRequest(state.comm, "iaccumulate");
        state.accumulate(
                "iaccumulate",
                requireNonNull(data, "data"),
                null,
                rank,
                offset,
                op,
                requireNonNull(layout, "layout"),
                (RequestState) request);
        return request;
    }

    /** Starts a {@code getAndAccumulate} ({@code MPI_Rget_accumulate}). The request may be dropped, since a flush, a fence and the end of a lock complete it too. */
    public Request igetAndAccumulate(Buf<A> data, Buf<A> old, int rank, long offset, Op<? super A> op) {
        Request request = Handles.newRequest(state.comm, "igetAndAccumulate");
        state.accumulate(
                "igetAndAccumulate",
                requireNonNull(data, "data"),
                requireNonNull(old, "old"),
                rank,
                offset,
                op,
                null,
                (RequestState) request);
        return request;
    }

    /** As the form without one, with a {@linkplain #put(Buf, int, long, Datatype) layout} at the target. */
    public Request igetAndAccumulate(
            Buf<A> data, Buf<A> old, int rank, long offset, Op<? super A> op, Datatype<A> layout) {
        Request request = Handles.newRequest(state.comm, "igetAndAccumulate");
        state.accumulate(
                "igetAndAccumulate",
                requireNonNull(data, "data"),
                requireNonNull(old, "old"),
                rank,
                offset,
                op,
                requireNonNull(layout, "layout"),
                (RequestState) request);
        return request;
    }

    /** Adds to one element of a window of ints or longs atomically, and returns its old value ({@code MPI_Fetch_and_op}). */
    public long getAndAdd(long delta, int rank, long offset) {
        return state.getAndAdd(delta, rank, offset);
    }

    /** Sets one element of a window of ints or longs if it is as expected, atomically, and returns its old value ({@code MPI_Compare_and_swap}). */
    public long compareAndExchange(long expected, long value, int rank, long offset) {
        return state.compareAndExchange(expected, value, rank, offset);
    }

    /** As the form for numbers, with one basic value of any type in each buffer. It compares their bits. */
    public void compareAndExchange(Buf<A> expected, Buf<A> value, Buf<A> old, int rank, long offset) {
        state.compareAndExchange(
                requireNonNull(expected, "expected"),
                requireNonNull(value, "value"),
                requireNonNull(old, "old"),
                rank,
                offset);
    }

    /** Reads one element of a window of doubles. In shared memory it is a plain load, as from an array, so no loop may wait on it for a value. Otherwise it is a {@code get}. */
    public double getDouble(int rank, long offset) {
        return state.loadDouble(rank, offset);
    }

    /** Writes one element of a window of doubles. In shared memory it is a store, and otherwise a {@code put}. */
    public void putDouble(double value, int rank, long offset) {
        state.store("putDouble", Primitive.DOUBLE, 3, Double.doubleToRawLongBits(value), rank, offset);
    }

    /** As {@link #getLong}, in a window of floats. */
    public float getFloat(int rank, long offset) {
        return Float.intBitsToFloat((int) state.load("getFloat", Primitive.FLOAT, 2, rank, offset));
    }

    /** As {@link #putDouble}, in a window of floats. */
    public void putFloat(float value, int rank, long offset) {
        state.store("putFloat", Primitive.FLOAT, 2, Float.floatToRawIntBits(value), rank, offset);
    }

    /** As {@link #getDouble}, in a window of longs. The load has acquire semantics, so a loop may wait on it for a value. */
    public long getLong(int rank, long offset) {
        return state.load("getLong", Primitive.LONG, 3, rank, offset);
    }

    /** As {@link #putDouble}, in a window of longs. */
    public void putLong(long value, int rank, long offset) {
        state.store("putLong", Primitive.LONG, 3, value, rank, offset);
    }

    /** As {@link #getLong}, in a window of ints. */
    public int getInt(int rank, long offset) {
        return (int) state.load("getInt", Primitive.INT, 2, rank, offset);
    }

    /** As {@link #putDouble}, in a window of ints. */
    public void putInt(int value, int rank, long offset) {
        state.store("putInt", Primitive.INT, 2, value, rank, offset);
    }

    /** As {@link #getLong}, in a window of shorts. */
    public short getShort(int rank, long offset) {
        return (short) state.load("getShort", Primitive.SHORT, 1, rank, offset);
    }

    /** As {@link #putDouble}, in a window of shorts. */
    public void putShort(short value, int rank, long offset) {
        state.store("putShort", Primitive.SHORT, 1, value, rank, offset);
    }

    /** As {@link #getLong}, in a window of chars. */
    public char getChar(int rank, long offset) {
        return (char) state.load("getChar", Primitive.CHAR, 1, rank, offset);
    }

    /** As {@link #putDouble}, in a window of chars. */
    public void putChar(char value, int rank, long offset) {
        state.store("putChar", Primitive.CHAR, 1, value, rank, offset);
    }

    /** As {@link #getLong}, in a window of bytes. */
    public byte getByte(int rank, long offset) {
        return (byte) state.load("getByte", Primitive.BYTE, 0, rank, offset);
    }

    /** As {@link #putDouble}, in a window of bytes. */
    public void putByte(byte value, int rank, long offset) {
        state.store("putByte", Primitive.BYTE, 0, value, rank, offset);
    }

    /** As {@link #getLong}, in a window of booleans. */
    public boolean getBoolean(int rank, long offset) {
        return state.load("getBoolean", Primitive.BOOLEAN, 0, rank, offset) != 0;
    }

    /** As {@link #putDouble}, in a window of booleans. */
    public void putBoolean(boolean value, int rank, long offset) {
        state.store("putBoolean", Primitive.BOOLEAN, 0, value ? 1 : 0, rank, offset);
    }

    /** Completes the nonblocking calls that this rank has started ({@code MPI_Win_flush_all}). It is a full memory fence too ({@code MPI_Win_sync}). */
    public void flush() {
        state.flush(WindowState.ALL);
    }

    /** As {@link #flush()}, for the calls to one target ({@code MPI_Win_flush}). */
    public void flush(int rank) {
        if (rank != Comm.PROC_NULL) {
            state.comm.checkRank("flush", "target", rank);
            state.flush(rank);
        }
    }

    /**
     * Completes all ranks' earlier calls, and makes those calls and each rank's own stores visible to all ranks
     * ({@code MPI_Win_fence}). It is collective.
     *
     * <p>In strict mode, it checks that no two ranks have put to the same element since the last fence. The check
     * accepts two puts if something could have ordered them, such as a lock or a message. It assumes so whenever one
     * rank has made a call after its put, and the other has made a call before its own put that was neither a put nor a
     * flush. It covers only the first 100,000 ranges that each rank has written since the last fence.
     *
     * @throws MpjException in strict mode, if that check fails
     */
    public void fence() {
        state.fences.fence();
    }

    /**
     * Waits until no other lock on a rank is held, and takes one ({@code MPI_Win_lock}). Locks are granted in the order in which they reach
     * that rank. A lock excludes other locks, and no call. An interrupt ends the wait with an {@link MpjException}.
     *
     * @throws PeerFailedException if that rank, or a rank that holds the lock, has died or left the job
     * @throws IllegalStateException if this thread has taken a lock on that rank that is still held
     */
    public Lock lock(int rank) {
        return state.lock("lock", rank, true)::run;
    }

    /** As {@link #lock}, but shared locks do not exclude each other. At most 16 threads of a rank hold one on the same target at once. */
    public Lock lockShared(int rank) {
        return state.lock("lockShared", rank, false)::run;
    }

    /** Tells some ranks that this rank's part is ready for their {@link #access} ({@code MPI_Win_post}). It does not wait. */
    public Exposure expose(int... origins) {
        List<Request> requests = state.pscw.expose(origins);
        return new Exposure() {
            @Override
            public boolean test() {
                return Request.testAll(requests);
            }

            @Override
            public void close() {
                Request.awaitAll(requests);
            }
        };
    }

    /** Waits until each of some ranks has called {@link #expose} for this one ({@code MPI_Win_start}). So a rank that does both exposes first. */
    public Access access(int... targets) {
        return state.pscw.access(targets)::run;
    }

    /**
     * Completes this rank's calls, releases its locks, and refuses further calls ({@code MPI_Win_free}). Every rank
     * calls it, and a second call does nothing. Other ranks may use this rank's part until they have closed the window
     * too.
     *
     * <p>If the part is the program's own memory, this call waits for the other ranks to close. The memory then holds
     * all their writes, and belongs to the program alone again. If the window was allocated, this call returns at once,
     * and leaving the job waits instead.
     *
     * <p>Once a rank has died, or has left with the window open, the other ranks no longer wait for each other. A call
     * whose target has closed the window then throws a {@link PeerFailedException}.
     *
     * <p>{@link Mpj#run} closes the windows that its body has left open. {@code Job.close()} does not, because it may
     * be running after an exception.
     */
    @Override
    public void close() {
        state.close();
    }

    @Override
    public String toString() {
        return "Window(\"" + name() + "\")";
    }

    /** A lock that is held. Any thread may close it. */
    public interface Lock extends AutoCloseable {
        /** Flushes the window, and then lets go ({@code MPI_Win_unlock}). A second call does nothing. */
        @Override
        void close();
    }

    /** The time in which some origins may use this rank's part. */
    public interface Exposure extends AutoCloseable {
        /** Says whether all the origins have closed their access, without waiting ({@code MPI_Win_test}). */
        boolean test();

        /** Waits until all the origins have closed their access ({@code MPI_Win_wait}). */
        @Override
        void close();
    }

    /** The time in which this rank may use some targets' parts. */
    public interface Access extends AutoCloseable {
        /** Flushes the window, and then tells the targets ({@code MPI_Win_complete}). A second call does nothing. */
        @Override
        void close();
    }
}
