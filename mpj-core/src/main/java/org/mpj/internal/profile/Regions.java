package org.mpj.internal.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The regions that one thread has open. Any thread may close one, so they are guarded by the monitor of the {@link ThreadProfile}. */
final class Regions {
    /** A region that lies deeper is not counted, so that a program that closes none uses no more memory. */
    static final int MAX_DEPTH = 1000;

    private final ThreadProfile owner;

    /** The outermost is first. */
    private final List<Open> open = new ArrayList<>();

    Regions(ThreadProfile owner) {
        this.owner = owner;
    }

    /** Opens a region, and returns what closes it. */
    Runnable open(int site) {
        synchronized (owner) {
            Open region = new Open(owner.countersOf(site));
            if (open.size() < MAX_DEPTH) {
                region.begin();
            }
            return region;
        }
    }

    void addOpenTo(Map<Site, Cost> sum, long now) {
        for (Open region : open) {
            if (region.isOutermostOfItsName) {
                sum.merge(region.counters.site, region.costUntil(now), Cost::plus);
            }
        }
    }

    /** One opening of a region. Running it closes it, and those that have been opened within it. */
    private final class Open implements Runnable {
        final Counters counters;
        final long openedAt = System.nanoTime();
        final Cost before = owner.total(openedAt);

        /** In a recursion, the time counts once. */
        final boolean isOutermostOfItsName;

        private boolean isOpen;

        Open(Counters counters) {
            this.counters = counters;
            this.isOutermostOfItsName = counters.depth == 0;
        }

        void begin() {
            isOpen = true;
            open.add(this);
            counters.calls++;
            counters.depth++;
            if (owner.track != null) {
                owner.track.beginRegion(counters.site.name());
            }
        }

        @Override
        public void run() {
            synchronized (owner) {
                while (isOpen) {
                    open.remove(open.size() - 1).end();
                }
            }
        }

        private void end() {
            isOpen = false;
            counters.depth--;
            if (isOutermostOfItsName) {
                counters.add(costUntil(System.nanoTime()));
            }
            if (owner.track != null) {
                owner.track.end();
            }
        }

        Cost costUntil(long now) {
            Cost after = owner.total(now);
            return new Cost(
                    0,
                    after.bytes() - before.bytes(),
                    after.waitNanos() - before.waitNanos(),
                    after.moveNanos() - before.moveNanos(),
                    after.encodeNanos() - before.encodeNanos(),
                    Math.max(0, now - openedAt - (after.nanos() - before.nanos())));
        }
    }
}
