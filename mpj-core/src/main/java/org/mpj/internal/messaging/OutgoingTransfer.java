package org.mpj.internal.messaging;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;

/** Data of any length on its way to a peer. A higher layer writes the header frame, and {@link OutgoingTransfers} the rest. */
public abstract class OutgoingTransfer extends Operation {
    /** How the data follows the header frame. */
    public enum Body {
        /** It is in that frame. */
        INCLUDED,
        /** It follows at once. */
        FOLLOWS,
        /** It follows once the receiver has answered with CTS. */
        ON_REQUEST
    }

    protected Data data = ArrayData.EMPTY;
    protected long at;
    protected long bytes;

    /** How much of the data is in frames. */
    protected long written;

    /** Why the data cannot be read, as that of a closed arena cannot; or null. It is the transfer's outcome. */
    protected @Nullable Fault unreadable;

    /** 0 until the header frame is written. */
    long id;

    boolean awaitsAnswer;

    protected OutgoingTransfer(Progress progress) {
        super(progress);
    }

    /** Writes the header frame. Returns null if the link is full. */
    protected abstract @Nullable Body writeHeader(Connection connection);

    /** Packs the next fragment, and says whether it could. */
    protected final boolean packNext(WireBuffer out, int index, int length) {
        try {
            data.pack(at + written, out, index, length);
            return true;
        } catch (RuntimeException e) {
            cannotRead(e);
            return false;
        }
    }

    protected final void cannotRead(Throwable cause) {
        unreadable = Fault.causedBy("cannot read the message from the buffer", cause);
        data = ArrayData.EMPTY;
    }

    /** The data has gone, or never will. */
    protected abstract void finish(@Nullable Fault outcome);

    /** Whether the receiver has the header and has not answered. */
    public final boolean awaitsAnswer() {
        return awaitsAnswer;
    }
}
