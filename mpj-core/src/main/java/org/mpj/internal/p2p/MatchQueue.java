package org.mpj.internal.p2p;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Receives, probes or messages in the order in which they came. It finds the earliest that matches a source and a tag, in a time
 * that does not grow with its length: the oldest few are searched one by one, and any others through a {@link MatchIndex}.
 */
final class MatchQueue<T> {
    private static final int MOST_SEARCHED = 32;

    /** A value's place in a queue. */
    static final class Entry<T> {
        final T value;
        int source;
        int tag;

        /** Its place in the order of the indexed entries; 0 if it is not one of them. */
        long order;

        /** Its places in the index, made when they are first needed. */
        MatchIndex.@Nullable Node<T> nodes;

        private @Nullable Entry<T> previous;
        private @Nullable Entry<T> next;
        private boolean queued;

        Entry(T value) {
            this.value = value;
        }

        boolean isQueued() {
            return queued;
        }
    }

    private final boolean holdsPatterns;
    private @Nullable Entry<T> first;
    private @Nullable Entry<T> last;
    private int length;

    /** Every entry in it is younger than every entry that is not. */
    private @Nullable MatchIndex<T> index;

    /** @param holdsPatterns whether the wildcards are in its entries, and not in what is sought */
    MatchQueue(boolean holdsPatterns) {
        this.holdsPatterns = holdsPatterns;
    }

    boolean isEmpty() {
        return first == null;
    }

    void add(Entry<T> entry, int source, int tag) {
        Entry<T> before = last;
        entry.source = source;
        entry.tag = tag;
        entry.queued = true;
        last = entry;
        length++;
        if (before == null) {
            first = entry;
            return;
        }
        before.next = entry;
        entry.previous = before;
        if (length > MOST_SEARCHED || before.order != 0) {
            index = index != null ? index : new MatchIndex<>(holdsPatterns, false);
            index.add(entry);
        }
    }

    @Nullable
    T find(int source, int tag) {
        for (Entry<T> entry = first; entry != null; entry = entry.next) {
            if ((entry.source == source || entry.source == Context.ANY_SOURCE || source == Context.ANY_SOURCE)
                    && (entry.tag == tag || entry.tag == Context.ANY_TAG || tag == Context.ANY_TAG)) {
                return entry.value;
            }
            if (entry.order != 0) {
                return findInIndex(entry, source, tag);
            }
        }
        return null;
    }

    private @Nullable T findInIndex(Entry<T> firstIndexed, int source, int tag) {
        if ((source == Context.ANY_SOURCE || tag == Context.ANY_TAG)
                && !requireNonNull(index).findsWildcards()) {
            index = new MatchIndex<>(false, true);
            for (Entry<T> entry = firstIndexed; entry != null; entry = entry.next) {
                index.add(entry);
            }
        }
        return requireNonNull(index).find(source, tag);
    }

    void remove(Entry<T> entry) {
        Entry<T> before = entry.previous;
        Entry<T> after = entry.next;
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
        entry.previous = null;
        entry.next = null;
        entry.queued = false;
        length--;
        if (entry.order != 0) {
            requireNonNull(index).remove(entry);
        }
    }

    @Nullable
    T oldest() {
        return first == null ? null : first.value;
    }

    /** A copy, the oldest first. */
    List<T> values() {
        List<T> values = new ArrayList<>(length);
        for (Entry<T> entry = first; entry != null; entry = entry.next) {
            values.add(entry.value);
        }
        return values;
    }
}
