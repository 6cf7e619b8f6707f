package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * First-in first-out queues, found by a {@code long} key. Adding, finding the first and removing any entry take constant
 * time and allocate nothing.
 *
 * <p>Each queue is a ring of entries. The first entries of the queues are chained in a hash table.
 */
final class KeyedQueues<T> {
    private static final int FIRST_BUCKETS = 4;

    static final class Entry<T> {
        final T value;
        private long key;
        private Entry<T> previous = this;
        private Entry<T> next = this;
        private @Nullable Entry<T> chain;
        private boolean first;
        private boolean queued;

        Entry(T value) {
            this.value = value;
        }

        boolean isQueued() {
            return queued;
        }
    }

    private @Nullable Entry<T>[] buckets = newBuckets(FIRST_BUCKETS);
    private int queues;

    boolean isEmpty() {
        return queues == 0;
    }

    @Nullable
    Entry<T> first(long key) {
        Entry<T> entry = buckets[bucket(key)];
        while (entry != null && entry.key != key) {
            entry = entry.chain;
        }
        return entry;
    }

    void add(long key, Entry<T> entry) {
        Entry<T> first = first(key);
        entry.key = key;
        entry.queued = true;
        entry.first = first == null;
        if (first != null) {
            entry.previous = first.previous;
            entry.next = first;
            first.previous.next = entry;
            first.previous = entry;
            return;
        }
        if (++queues > buckets.length) {
            grow();
        }
        chain(entry);
    }

    void remove(Entry<T> entry) {
        entry.queued = false;
        Entry<T> next = entry.next;
        if (entry.first) {
            unchain(entry);
            if (next == entry) {
                queues--;
                return;
            }
            next.first = true;
            chain(next);
        }
        entry.previous.next = next;
        next.previous = entry.previous;
        entry.previous = entry;
        entry.next = entry;
    }

    /** The values of one queue, in order. */
    List<T> values(long key) {
        List<T> values = new ArrayList<>();
        Entry<T> first = first(key);
        if (first != null) {
            collect(first, values);
        }
        return values;
    }

    /** The values of all queues. */
    List<T> values() {
        List<T> values = new ArrayList<>();
        for (int i = 0; i < buckets.length && queues > 0; i++) {
            for (Entry<T> first = buckets[i]; first != null; first = first.chain) {
                collect(first, values);
            }
        }
        return values;
    }

    private static <T> void collect(Entry<T> first, List<T> values) {
        Entry<T> entry = first;
        do {
            values.add(entry.value);
            entry = entry.next;
        } while (entry != first);
    }

    private void chain(Entry<T> entry) {
        int bucket = bucket(entry.key);
        entry.chain = buckets[bucket];
        buckets[bucket] = entry;
    }

    private void unchain(Entry<T> entry) {
        int bucket = bucket(entry.key);
        Entry<T> before = requireNonNull(buckets[bucket]);
        if (before == entry) {
            buckets[bucket] = entry.chain;
        } else {
            while (before.chain != entry) {
                before = requireNonNull(before.chain);
            }
            before.chain = entry.chain;
        }
        entry.chain = null;
    }

    private void grow() {
        @Nullable Entry<T>[] old = buckets;
        buckets = newBuckets(2 * old.length);
        for (Entry<T> head : old) {
            for (Entry<T> entry = head, following; entry != null; entry = following) {
                following = entry.chain;
                chain(entry);
            }
        }
    }

    private int bucket(long key) {
        return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(buckets.length - 1L));
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Entry<T>[] newBuckets(int count) {
        return (Entry<T>[]) new Entry<?>[count];
    }
}
