package org.mpj.internal.comm;

import org.mpj.internal.datatype.BlockList;

/** The {@linkplain BlockList#starts() starts} of blocks of one size. It keeps the last, so that a repeated call allocates nothing. */
public final class EqualBlocks {
    private long[] starts;

    public EqualBlocks(int blocks) {
        starts = new long[blocks + 1];
    }

    public long[] starts(long totalBytes) {
        int blocks = starts.length - 1;
        if (blocks > 0 && starts[blocks] != totalBytes) {
            starts = new long[blocks + 1];
            for (int block = 1; block <= blocks; block++) {
                starts[block] = totalBytes / blocks * block;
            }
        }
        return starts;
    }
}
