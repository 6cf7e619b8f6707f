package org.mpj.internal.datatype;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Finds an object that occurs twice among many. A bitmap of hash codes, which stays in the cache, spares most of them a hash table. */
final class Duplicates {
    private static final int BITS_PER_OBJECT = 32;
    private static final int MAX_WORDS = 1 << 24;

    private Duplicates() {}

    /** The first index whose object also has an earlier one; or -1. Nulls do not count. */
    static int firstIn(@Nullable Object[] objects) {
        int words =
                (int) Math.min(MAX_WORDS, Long.highestOneBit((long) objects.length * BITS_PER_OBJECT / Long.SIZE + 1));
        long[] seen = new long[words];
        long[] seenAgain = new long[words];
        int collisions = 0;
        for (Object object : objects) {
            int hash = System.identityHashCode(object);
            int word = (hash >>> 6) & (words - 1);
            if ((seen[word] & 1L << hash) != 0 && object != null) {
                seenAgain[word] |= 1L << hash;
                collisions++;
            }
            seen[word] |= 1L << hash;
        }
        IdentityHashMap<Object, Boolean> suspects = new IdentityHashMap<>(2 * collisions);
        for (int i = 0; collisions > 0 && i < objects.length; i++) {
            int hash = System.identityHashCode(objects[i]);
            if ((seenAgain[(hash >>> 6) & (words - 1)] & 1L << hash) != 0
                    && objects[i] != null
                    && suspects.put(objects[i], true) != null) {
                return i;
            }
        }
        return -1;
    }
}
