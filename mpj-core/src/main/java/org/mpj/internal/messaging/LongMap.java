package org.mpj.internal.messaging;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A hash map from {@code long} keys that allocates only to grow. It uses linear probing. */
public final class LongMap<V> {
    private long[] keys = new long[2];
    private @Nullable Object[] values = new Object[2];
    private int size;

    public boolean isEmpty() {
        return size == 0;
    }

    @SuppressWarnings("unchecked")
    public @Nullable V get(long key) {
        return (V) values[find(key)];
    }

    public void put(long key, V value) {
        int slot = find(key);
        size += values[slot] == null ? 1 : 0;
        keys[slot] = key;
        values[slot] = value;
        if (2 * size > keys.length) {
            grow();
        }
    }

    @SuppressWarnings("unchecked")
    public @Nullable V remove(long key) {
        int hole = find(key);
        V removed = (V) values[hole];
        if (removed != null) {
            size--;
            int mask = keys.length - 1;
            // A later entry moves into the hole if a search for it would pass the hole.
            for (int slot = (hole + 1) & mask; values[slot] != null; slot = (slot + 1) & mask) {
                if (((slot - home(keys[slot])) & mask) >= ((slot - hole) & mask)) {
                    keys[hole] = keys[slot];
                    values[hole] = values[slot];
                    hole = slot;
                }
            }
            values[hole] = null;
        }
        return removed;
    }

    /** A copy, in the order of the keys. */
    @SuppressWarnings("unchecked")
    public List<V> values() {
        return size == 0
                ? List.of()
                : IntStream.range(0, keys.length)
                        .filter(slot -> values[slot] != null)
                        .boxed()
                        .sorted(Comparator.comparingLong(slot -> keys[slot]))
                        .map(slot -> (V) requireNonNull(values[slot]))
                        .toList();
    }

    public List<V> removeAll() {
        List<V> all = values();
        Arrays.fill(values, null);
        size = 0;
        return all;
    }

    /** The key's slot, or the empty one where it belongs. */
    private int find(long key) {
        int slot = home(key);
        while (values[slot] != null && keys[slot] != key) {
            slot = (slot + 1) & (keys.length - 1);
        }
        return slot;
    }

    private int home(long key) {
        return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(keys.length - 1L));
    }

    private void grow() {
        long[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        keys = new long[2 * oldKeys.length];
        values = new Object[keys.length];
        for (int i = 0; i < oldKeys.length; i++) {
            if (oldValues[i] != null) {
                int slot = find(oldKeys[i]);
                keys[slot] = oldKeys[i];
                values[slot] = oldValues[i];
            }
        }
    }
}
