package org.mpj.runtime.agent;

import java.nio.charset.Charset;

/** Where an agent puts what its ranks print. Safe from any thread; blocks while the reader is slow. */
public interface Output {
    /** The source of the launcher's own lines, in place of a rank. */
    int LAUNCHER = -1;

    enum Stream {
        OUT,
        ERR
    }

    /** Takes whole lines, or a piece of one line. Never empty. */
    void write(int process, Stream stream, byte[] text);

    /** Writes a line of the launcher's own. */
    default void note(String line) {
        write(LAUNCHER, Stream.ERR, ("mpjrun: " + line + "\n").getBytes(Charset.defaultCharset()));
    }
}
