package org.mpj.internal.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs messages with receives by MPI's rules, in a time that does not grow with the queues.
 *
 * <p>A pattern has one of four <em>forms</em>: its source is a wildcard or not, and so is its tag. A receive waits in the
 * queue of its pattern, so a message looks at four queues at most, and takes the receive that was posted first. A
 * message that finds none joins the queue of each pattern that fits it, but only for the forms that are in use.
 */
final class Matcher {
    private static final int WILD_SOURCE = 1;
    private static final int WILD_TAG = 2;
    private static final int WILD_BOTH = WILD_SOURCE | WILD_TAG;
    private static final int FORMS = 4;
    private static final long EVERYTHING = key(0, 0, WILD_BOTH);

    private final KeyedQueues<Receive> receives = new KeyedQueues<>();
    private final KeyedQueues<Arrival> arrivals = new KeyedQueues<>();
    private long posted;
    private int wildcardReceives;
    /** One bit for each form that arrivals are queued by. The queue of everything keeps the order for the others. */
    private int indexedForms = 1 << WILD_BOTH;

    void post(Receive receive) {
        int form = form(receive.wantedSource, receive.wantedTag);
        receive.postedAs = posted++;
        receives.add(key(receive.wantedSource, receive.wantedTag, form), receive.entry);
        wildcardReceives += form == 0 ? 0 : 1;
    }

    void withdraw(Receive receive) {
        receives.remove(receive.entry);
        wildcardReceives -= form(receive.wantedSource, receive.wantedTag) == 0 ? 0 : 1;
    }

    /** Removes and returns the receive that a message belongs to. */
    @Nullable
    Receive takeReceive(int source, int tag) {
        KeyedQueues.Entry<Receive> best = receives.first(key(source, tag, 0));
        for (int form = 1; wildcardReceives > 0 && form < FORMS; form++) {
            KeyedQueues.Entry<Receive> other = receives.first(key(source, tag, form));
            if (other != null && (best == null || other.value.postedAs < best.value.postedAs)) {
                best = other;
            }
        }
        if (best == null) {
            return null;
        }
        withdraw(best.value);
        return best.value;
    }

    void add(Arrival arrival) {
        for (int form = 0; form < FORMS; form++) {
            if ((indexedForms & 1 << form) != 0) {
                index(arrival, form);
            }
        }
    }

    /** The earliest message that fits a pattern. */
    @Nullable
    Arrival findArrival(int source, int tag) {
        if (arrivals.isEmpty()) {
            return null;
        }
        int form = form(source, tag);
        if ((indexedForms & 1 << form) == 0) {
            indexedForms |= 1 << form;
            arrivals().forEach(arrival -> index(arrival, form));
        }
        KeyedQueues.Entry<Arrival> entry = arrivals.first(key(source, tag, form));
        return entry == null ? null : entry.value;
    }

    @Nullable
    Arrival takeArrival(int source, int tag) {
        Arrival arrival = findArrival(source, tag);
        if (arrival != null) {
            remove(arrival);
        }
        return arrival;
    }

    void remove(Arrival arrival) {
        for (int i = 0; i < arrival.entries.size(); i++) {
            arrivals.remove(arrival.entries.get(i));
        }
    }

    boolean hasWildcardReceives() {
        return wildcardReceives > 0;
    }

    /** The message that has waited longest. */
    @Nullable
    Arrival oldestArrival() {
        KeyedQueues.Entry<Arrival> entry = arrivals.isEmpty() ? null : arrivals.first(EVERYTHING);
        return entry == null ? null : entry.value;
    }

    List<Arrival> arrivals() {
        return arrivals.values(EVERYTHING);
    }

    List<Receive> receives() {
        return receives.values();
    }

    private void index(Arrival arrival, int form) {
        KeyedQueues.Entry<Arrival> entry = new KeyedQueues.Entry<>(arrival);
        arrival.entries.add(entry);
        arrivals.add(key(arrival.source, arrival.tag, form), entry);
    }

    private static int form(int source, int tag) {
        return (source == Context.ANY_SOURCE ? WILD_SOURCE : 0) | (tag == Context.ANY_TAG ? WILD_TAG : 0);
    }

    private static long key(int source, int tag, int form) {
        long high = (form & WILD_SOURCE) != 0 ? Context.ANY_SOURCE : source;
        int low = (form & WILD_TAG) != 0 ? Context.ANY_TAG : tag;
        return high << Integer.SIZE | Integer.toUnsignedLong(low);
    }
}
