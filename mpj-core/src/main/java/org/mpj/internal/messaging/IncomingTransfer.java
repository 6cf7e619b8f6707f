package org.mpj.internal.messaging;

import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.progress.Fault;

/** Where the data of a transfer from a peer goes. Its fragments come in order. */
public interface IncomingTransfer {
    /** The length of the whole. */
    long bytes();

    /** How much of it has come. */
    long received();

    /** Takes the next fragment. */
    void takeFragment(WireBuffer in, int index, int length);

    /** The rest will never come. */
    void fail(Fault fault);
}
