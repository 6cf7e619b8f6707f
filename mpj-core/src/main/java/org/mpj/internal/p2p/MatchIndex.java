package org.mpj.internal.p2p;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.messaging.LongMap;

/**
 * Finds the earliest matching entry of a long {@link MatchQueue} by hashing. Four patterns match a message: its source or the
 * wildcard, with its tag or the wildcard. So a message looks up all four among receives. Among messages, it is filed under all four once
 * a wildcard has been sought.
 */
final class MatchIndex<T> {
    private static final int PATTERNS = 4;

    /** An entry's place in the ring of those that are filed under one key. */
    static final class Node<T> {
        private final MatchQueue.Entry<T> entry;

        /** The same entry's node for the next pattern. */
        private final @Nullable Node<T> sibling;

        private Node<T> previous = this;
        private Node<T> next = this;

        private Node(MatchQueue.Entry<T> entry, int count) {
            this.entry = entry;
            this.sibling = count > 1 ? new Node<>(entry, count - 1) : null;
        }
    }

    private final LongMap<Node<T>> earliest = new LongMap<>();
    private final int keysFiled;
    private final int keysSought;
    private long added;

    MatchIndex(boolean holdsPatterns, boolean findsWildcards) {
        this.keysFiled = findsWildcards ? PATTERNS : 1;
        this.keysSought = holdsPatterns ? PATTERNS : 1;
    }

    boolean findsWildcards() {
        return keysFiled == PATTERNS;
    }

    void add(MatchQueue.Entry<T> entry) {
        entry.order = ++added;
        if (entry.nodes == null || (entry.nodes.sibling != null) != findsWildcards()) {
            entry.nodes = new Node<>(entry, keysFiled);
        }
        int pattern = 0;
        for (Node<T> node = entry.nodes; node != null; node = node.sibling) {
            long key = key(entry.source, entry.tag, pattern++);
            Node<T> head = earliest.get(key);
            if (head == null) {
                earliest.put(key, node);
            } else {
                node.previous = head.previous;
                node.next = head;
                head.previous.next = node;
                head.previous = node;
            }
        }
    }

    void remove(MatchQueue.Entry<T> entry) {
        entry.order = 0;
        int pattern = 0;
        for (Node<T> node = entry.nodes; node != null; node = node.sibling) {
            long key = key(entry.source, entry.tag, pattern++);
            if (node.next == node) {
                earliest.remove(key);
            } else if (earliest.get(key) == node) {
                earliest.put(key, node.next);
            }
            node.previous.next = node.next;
            node.next.previous = node.previous;
            node.previous = node;
            node.next = node;
        }
    }

    @Nullable
    T find(int source, int tag) {
        MatchQueue.Entry<T> best = null;
        for (int pattern = 0; pattern < keysSought; pattern++) {
            Node<T> head = earliest.get(key(source, tag, pattern));
            if (head != null && (best == null || head.entry.order < best.order)) {
                best = head.entry;
            }
        }
        return best == null ? null : best.value;
    }

    /** The pattern's first bit makes the source a wildcard, and its second the tag. */
    private static long key(int source, int tag, int pattern) {
        long high = (pattern & 1) != 0 ? Context.ANY_SOURCE : source;
        return high << Integer.SIZE | Integer.toUnsignedLong((pattern & 2) != 0 ? Context.ANY_TAG : tag);
    }
}
