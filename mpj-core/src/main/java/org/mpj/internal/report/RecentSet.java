package org.mpj.internal.report;

import java.util.LinkedHashSet;
import java.util.Set;

/** A set that forgets its oldest element when it is full, so that a long job's records stay bounded. Safe from any thread. */
public final class RecentSet<T> {
    private final int capacity;
    private final Set<T> elements = new LinkedHashSet<>();

    public RecentSet(int capacity) {
        this.capacity = capacity;
    }

    /** Returns whether the element is new. */
    public synchronized boolean add(T element) {
        boolean added = elements.add(element);
        if (elements.size() > capacity) {
            elements.remove(elements.iterator().next());
        }
        return added;
    }

    public synchronized boolean contains(T element) {
        return elements.contains(element);
    }

    public synchronized void remove(T element) {
        elements.remove(element);
    }

    public synchronized boolean isEmpty() {
        return elements.isEmpty();
    }

    public synchronized void clear() {
        elements.clear();
    }
}
