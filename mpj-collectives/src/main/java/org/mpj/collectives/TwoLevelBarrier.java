package org.mpj.collectives;

import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Span;

/**
 * Each host's ranks report to its leader; the leaders hold a barrier, and then release their hosts.
 *
 * <p>Cost: H lg H messages between H hosts.
 */
final class TwoLevelBarrier {
    private TwoLevelBarrier() {}

    static void write(Hosts hosts) {
        BinomialGather.write(hosts.local(), Span.EMPTY, Parts.equal(Span.EMPTY, Size.ZERO), 0);
        if (hosts.isLeader()) {
            DisseminationBarrier.write(hosts.leaders());
        }
        BinomialBcast.write(hosts.local(), Span.EMPTY, 0);
    }
}
