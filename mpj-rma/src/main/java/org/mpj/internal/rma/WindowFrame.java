package org.mpj.internal.rma;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.OutgoingTransfer;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.reduce.Operator;

/**
 * A frame of the windows' protocol on its way out. A payload that does not fit in it follows as a transfer.
 *
 * <pre>
 * byte 0     1         2     4       8       16        24     32   40    48             56
 *      kind  operator  type  holder  window  argument  bytes  low  high  payload bytes  payload...
 *
 * type       of the values at the target; if there is none, the LAYOUT frame before this one describes them
 * holder     the dead rank, in HOLDER_FAILED
 * window     the id of the receiver's context
 * argument   the address of an access, a lock's entry, the count of a DONE, or the notice of a fault
 * bytes      how much of the target's memory this piece accesses
 * low, high  the bounds of the whole call, so that the target refuses all of its pieces or none
 * </pre>
 */
final class WindowFrame extends OutgoingTransfer {
    static final int WINDOW_AT = 8;
    static final int ARGUMENT_AT = 16;
    static final int BYTES_AT = 24;
    static final int LOW_AT = 32;
    static final int HIGH_AT = 40;
    static final int PAYLOAD_BYTES_AT = 48;
    static final int HEADER_BYTES = 56;

    private static final int OPERATOR_SHIFT = 8;
    private static final int TYPE_SHIFT = 16;
    private static final int HOLDER_SHIFT = 32;
    private static final int FIELD_MASK = 0xFF;
    private static final Operator[] OPERATORS = Operator.values();
    private static final Primitive[] TYPES = Primitive.values();

    final Opcode opcode;
    long argument;
    long accessBytes;

    private final long window;
    private long word;
    private long low;
    private long high;

    WindowFrame(Progress progress, Opcode opcode, long window, long argument) {
        super(progress);
        this.opcode = opcode;
        this.word = opcode.kind();
        this.window = window;
        this.argument = argument;
    }

    static Operator operator(long word) {
        return OPERATORS[(int) (word >> OPERATOR_SHIFT) & FIELD_MASK];
    }

    static @Nullable Primitive type(long word) {
        int field = (int) (word >> TYPE_SHIFT) & FIELD_MASK;
        return field == 0 ? null : TYPES[field - 1];
    }

    static int holder(long word) {
        return (int) (word >> HOLDER_SHIFT);
    }

    WindowFrame withHolder(int rank) {
        word |= (long) rank << HOLDER_SHIFT;
        return this;
    }

    void setAccess(MemoryAccess whole, @Nullable Primitive type, long bytes) {
        low = whole.address() + whole.layout().low();
        high = whole.address() + whole.layout().high();
        word |= (long) whole.operator().ordinal() << OPERATOR_SHIFT
                | (type == null ? 0 : type.ordinal() + 1L) << TYPE_SHIFT;
        accessBytes = bytes;
    }

    WindowFrame withPayload(Data payload, long from, long length) {
        data = payload;
        at = from;
        bytes = length;
        return this;
    }

    WindowFrame withPayload(Data payload) {
        return withPayload(payload, 0, payload.bytes());
    }

    long payloadBytes() {
        return bytes;
    }

    /** Counts it as pending. The caller then gives it to the connection. */
    @Override
    public void start() {
        begin();
    }

    @Override
    protected @Nullable Body writeHeader(Connection connection) {
        boolean included = unreadable == null && bytes <= connection.maxFrameBytes() - HEADER_BYTES;
        WireBuffer out = connection.claim(HEADER_BYTES + (included ? (int) bytes : 0));
        if (out == null) {
            return null;
        }
        int index = out.bytes.position();
        out.bytes
                .putLong(index, word)
                .putLong(index + WINDOW_AT, window)
                .putLong(index + ARGUMENT_AT, argument)
                .putLong(index + BYTES_AT, accessBytes)
                .putLong(index + LOW_AT, low)
                .putLong(index + HIGH_AT, high)
                .putLong(index + PAYLOAD_BYTES_AT, bytes);
        if (included && bytes > 0 && !packNext(out, index + HEADER_BYTES, (int) bytes)) {
            connection.abortClaim();
            return writeHeader(connection); // as a transfer, which is then aborted
        }
        connection.commit();
        if (progress.observer != null && accessBytes > 0) {
            Peer peer = connection.peer;
            progress.observer.sent(peer.id(), peer.label(), connection.framesSent(), Windows.NO_TAG, bytes);
        }
        return included ? Body.INCLUDED : Body.FOLLOWS;
    }

    @Override
    protected void finish(@Nullable Fault outcome) {
        data = ArrayData.EMPTY;
        complete(unreadable);
    }
}
