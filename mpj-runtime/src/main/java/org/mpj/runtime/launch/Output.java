package org.mpj.runtime.launch;

/** Where an agent puts what its ranks print. Safe from any thread; blocks while the reader is slow. */
interface Output {
    /** The source of the launcher's own lines, in place of a rank. */
    int LAUNCHER = -1;

    enum Stream {
        OUT,
        ERR
    }

    /** Takes whole lines, or a piece of one line. Never empty. */
    void write(int rank, Stream stream, byte[] text);
}
