package org.mpj.collectives;

import org.mpj.internal.schedule.Span;

/**
 * A broadcast among the hosts' leaders, and then one inside each host. The root leads its own.
 *
 * <p>Cost: for short data, H - 1 messages between H hosts.
 */
final class TwoLevelBcast {
    private TwoLevelBcast() {}

    static void write(Dispatch dispatch, Hosts hosts, Span data, int root) {
        hosts.promote(root);
        if (hosts.isLeader()) {
            dispatch.bcast(hosts.leaders(), data, hosts.of(root));
        }
        dispatch.bcast(hosts.local(), data, 0);
    }
}
