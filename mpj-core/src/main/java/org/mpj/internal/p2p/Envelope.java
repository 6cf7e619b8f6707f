package org.mpj.internal.p2p;

import org.mpj.internal.datatype.Signature;

/** What a receive or a probe has learned of a message. */
public interface Envelope {
    /** That of the message from {@link Context#PROC_NULL}. */
    Envelope NOBODY = new Copy(Context.PROC_NULL, Context.ANY_TAG, Signature.BYTES, 0, false);

    int source();

    int tag();

    /** The {@link Signature} of the data. */
    long signature();

    long bytes();

    /** Whether the receive was withdrawn, so that there is no message. */
    boolean cancelled();

    /** One that stays as it is when the operation serves another call. */
    record Copy(int source, int tag, long signature, long bytes, boolean cancelled) implements Envelope {
        public static Copy of(Envelope other) {
            return new Copy(other.source(), other.tag(), other.signature(), other.bytes(), other.cancelled());
        }
    }
}
