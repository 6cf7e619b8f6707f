package org.mpj.internal.p2p;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.progress.Fault;

/** Checks a message against the memory that is to receive it. */
final class Mismatch {
    static final int NOT_EXACT = -1;

    private Mismatch() {}

    /**
     * Returns what is wrong, or null.
     *
     * @param exactFrom in a collective, where the message must fill the memory: its sender. Else {@link #NOT_EXACT}
     */
    static @Nullable Fault between(long signature, long bytes, Data into, long at, long room, int exactFrom) {
        boolean sizeFits = exactFrom == NOT_EXACT ? bytes <= room : bytes == room;
        if (sizeFits && (bytes == 0 || Signature.fits(signature, into.expected(at, bytes)))) {
            return null;
        }
        return explain(signature, bytes, into.expected(at, room), room, exactFrom, sizeFits);
    }

    private static Fault explain(
            long signature, long bytes, long expected, long room, int exactFrom, boolean sizeFits) {
        Primitive sentType = Signature.uniformType(signature);
        Primitive expectedType = Signature.uniformType(expected);
        boolean otherType = sentType != null && expectedType != null && !Signature.fits(signature, expected);
        String sent = Signature.describe(signature, bytes);
        String held = Signature.describe(expected, room);
        if (sentType != null && sentType == expectedType && room % sentType.bytes() == 0) {
            held = Long.toString(room / sentType.bytes());
        }
        String text = exactFrom == NOT_EXACT
                ? "the message holds " + sent + " but the buffer holds " + held
                : "rank " + exactFrom + " sent " + sent + " but this rank expects " + held;
        if (sizeFits && sentType == null && expectedType == null) {
            text += "; the basic types differ in order or number";
        }
        boolean truncated = bytes > room && !otherType && exactFrom == NOT_EXACT;
        return Fault.of(truncated ? Fault.Kind.TRUNCATION : Fault.Kind.TYPE_MISMATCH, text);
    }
}
