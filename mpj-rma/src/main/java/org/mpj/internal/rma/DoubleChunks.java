package org.mpj.internal.rma;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import org.mpj.internal.datatype.ChunkedStorage;

/**
 * A part's chunks as doubles, for random reads. The fewer instructions a read takes, the more cache misses the processor
 * overlaps. So the first four chunks have fields of their own, whose checks the compiler takes out of a loop. A read through
 * the array of chunks takes 1.5 times as long.
 */
final class DoubleChunks {
    private static final int CHUNK_SHIFT = ChunkedStorage.CHUNK_SHIFT - 3;

    private final DoubleBuffer[] all;
    private final DoubleBuffer first;
    private final DoubleBuffer second;
    private final DoubleBuffer third;
    private final DoubleBuffer fourth;

    DoubleChunks(ByteBuffer[] chunks) {
        all = new DoubleBuffer[Math.max(4, chunks.length)];
        for (int i = 0; i < all.length; i++) {
            all[i] = chunks[Math.min(i, chunks.length - 1)].asDoubleBuffer();
        }
        first = all[0];
        second = all[1];
        third = all[2];
        fourth = all[3];
    }

    /** The caller has checked the bounds. */
    double get(long offset) {
        int chunk = (int) (offset >> CHUNK_SHIFT);
        int index = (int) offset & ((1 << CHUNK_SHIFT) - 1);
        if (chunk < 2) {
            return chunk == 0 ? first.get(index) : second.get(index);
        }
        return chunk == 2 ? third.get(index) : chunk == 3 ? fourth.get(index) : all[chunk].get(index);
    }
}
