package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Contexts;
import org.mpj.spi.Transport;

/**
 * One communicator's slots in the shared memory of each of its ranks. A rank writes only its own, and reads everyone's.
 *
 * <pre>
 *    0  the last call that the rank has made by messages
 *  128  slot 0: a call's number, its signature, the signature of its types, its input
 *  384  slot 1
 * </pre>
 *
 * A call's number is stored plus one, so that 0 means none. Calls take the two slots in turn. Two are enough: once all ranks
 * have published a call, none still reads the one before.
 */
final class SharedSlots {
    private static final int FIRST_SLOT_AT = 128;
    private static final int SLOT_BYTES = 256;
    private static final int CALL_SIGNATURE_AT = 8;
    private static final int TYPE_SIGNATURE_AT = 16;
    private static final int DATA_AT = 24;
    private static final int CONTEXT_BYTES = FIRST_SLOT_AT + 2 * SLOT_BYTES;

    static final int MAX_DATA_BYTES = SLOT_BYTES - DATA_AT;

    /** Each rank reads and combines the inputs of all, which costs too much among more ranks. */
    private static final int MAX_RANKS = 16;

    /** How far another rank is. */
    enum State {
        /** The link to it is not up, or it has yet to come to the call. */
        PENDING,
        /** The link is up, or it has published its input to the same call. */
        READY,
        /** It will never be ready: it has made another call, uses messages, or is gone. */
        DECLINED
    }

    private final Context context;
    private final WireBuffer own;

    /** By rank. Null until the link to that rank is up. */
    private final @Nullable WireBuffer[] all;

    private int slotAt = FIRST_SLOT_AT;

    private SharedSlots(Context context, ByteBuffer memory) {
        this.context = context;
        this.own = slotsOf(context.rank(), memory);
        this.all = new WireBuffer[context.size()];
        all[context.rank()] = own;
    }

    /**
     * Null if the communicator cannot have any. A context's id is its place in the memory, so only a rank's first contexts have
     * slots, and no place is used twice.
     */
    static @Nullable SharedSlots of(Context context) {
        ByteBuffer memory = context.messenger.sharedMemory();
        boolean possible = context.size() > 1 && context.size() <= MAX_RANKS;
        for (int rank = 0; possible && rank < context.size(); rank++) {
            Peer peer = context.peer(rank);
            possible = !peer.isForeign()
                    && peer.isOnThisHost()
                    && context.remoteId(rank) < Math.min(Contexts.DISTINCT_IDS, Transport.SHARED_BYTES / CONTEXT_BYTES);
        }
        return possible && memory != null ? new SharedSlots(context, memory) : null;
    }

    private WireBuffer slotsOf(int rank, ByteBuffer memory) {
        return new WireBuffer(memory.slice((int) context.remoteId(rank) * CONTEXT_BYTES, CONTEXT_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN));
    }

    /** Connects to a rank. The result is {@link State#READY} once this rank can read that rank's slots. */
    State connect(int rank) {
        if (all[rank] != null) {
            return State.READY;
        }
        Connection connection = context.peer(rank).connect();
        ByteBuffer memory = connection.sharedMemory();
        if (memory == null) {
            return connection.isOpen() || connection.peer.gone() != null ? State.DECLINED : State.PENDING;
        }
        all[rank] = slotsOf(rank, memory);
        return State.READY;
    }

    /** Says that this rank publishes no input to any further call up to this number. */
    void decline(long number) {
        VarHandle.releaseFence();
        own.bytes.putLong(0, number + 1);
    }

    void declineForGood() {
        decline(Long.MAX_VALUE - 1);
        wakeAll();
    }

    /** The call's number is stored last, so no rank reads what a rank was killed in the middle of. */
    void publish(CollectiveCall call) {
        slotAt = slotAt == FIRST_SLOT_AT ? FIRST_SLOT_AT + SLOT_BYTES : FIRST_SLOT_AT;
        own.bytes
                .putLong(slotAt + CALL_SIGNATURE_AT, call.callSignature)
                .putLong(slotAt + TYPE_SIGNATURE_AT, call.typeSignature);
        if (call.inputBytes > 0) {
            call.input.pack(0, own, slotAt + DATA_AT, (int) call.inputBytes);
        }
        VarHandle.releaseFence();
        own.bytes.putLong(slotAt, call.number + 1);
        VarHandle.fullFence();
    }

    /** For a call that this rank has published. The slot is read last, since a rank may publish and then go on or leave. */
    State state(int rank, CollectiveCall call) {
        ByteBuffer theirs = requireNonNull(all[rank]).bytes;
        boolean isPast = theirs.getLong(0) > call.number || context.peer(rank).gone() != null;
        VarHandle.acquireFence();
        if (theirs.getLong(slotAt) != call.number + 1) {
            return isPast ? State.DECLINED : State.PENDING;
        }
        VarHandle.acquireFence();
        return theirs.getLong(slotAt + CALL_SIGNATURE_AT) == call.callSignature
                        && theirs.getLong(slotAt + TYPE_SIGNATURE_AT) == call.typeSignature
                ? State.READY
                : State.DECLINED;
    }

    /** Copies the input that a rank has published. */
    void read(int rank, Data into, long at, int bytes) {
        into.unpack(at, requireNonNull(all[rank]), slotAt + DATA_AT, bytes);
    }

    /** Wakes the ranks that sleep, so that they look at the slots. */
    void wakeAll() {
        VarHandle.fullFence();
        for (int rank = 0; rank < all.length; rank++) {
            Connection connection = context.peer(rank).connection();
            if (connection != null) {
                connection.flush();
            }
        }
    }
}
