package org.mpj.internal.rma;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.IncomingTransfer;
import org.mpj.internal.progress.Fault;

/** The payload of a {@link WindowFrame} on its way in. If its memory throws, the rest is dropped. */
abstract class Payload implements IncomingTransfer {
    private final long at;
    private final long bytes;
    private Data into;
    private long received;
    private @Nullable Fault fault;

    Payload(Data into, long at, long bytes) {
        this.into = into;
        this.at = at;
        this.bytes = bytes;
    }

    static Payload ignored(long bytes) {
        Payload ignored = new Payload(ArrayData.EMPTY, 0, bytes) {
            @Override
            void ended(@Nullable Fault outcome) {}
        };
        ignored.drop(Fault.of(Fault.Kind.OTHER, "nothing waits for it"));
        return ignored;
    }

    /** All of it has come, or the rest never will. It must not write to a link. */
    abstract void ended(@Nullable Fault outcome);

    /** Drops what is still to come, and makes this the outcome. */
    final void drop(Fault why) {
        into = ArrayData.EMPTY;
        fault = fault != null ? fault : why;
    }

    /** Takes the payload of the frame that a handler has been given. */
    final void receive(Connection from, WireBuffer in, int index, int frameBytes) {
        if (frameBytes - WindowFrame.HEADER_BYTES == bytes) {
            takeFragment(in, index + WindowFrame.HEADER_BYTES, (int) bytes);
        } else {
            from.incoming.expect(from.framesReceived(), this);
        }
    }

    @Override
    public final long bytes() {
        return bytes;
    }

    @Override
    public final long received() {
        return received;
    }

    @Override
    public final void takeFragment(WireBuffer in, int index, int length) {
        if (fault == null && length > 0) {
            try {
                into.unpack(at + received, in, index, length);
            } catch (RuntimeException e) {
                drop(MemoryAccess.faultOf(e));
            }
        }
        received += length;
        if (received == bytes) {
            ended(fault);
        }
    }

    @Override
    public final void fail(Fault why) {
        ended(why);
    }
}
