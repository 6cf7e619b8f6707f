package org.mpj.collectives;

/**
 * Each host reduces to its leader; the leaders allreduce, and broadcast the result inside their hosts. It is in rank order
 * only if the hosts are.
 *
 * <p>Cost: between H hosts, that of an allreduce on H ranks.
 */
final class TwoLevelAllreduce {
    private TwoLevelAllreduce() {}

    static void write(Dispatch dispatch, Hosts hosts, Vector vector) {
        dispatch.reduce(hosts.local(), vector, 0);
        if (hosts.isLeader()) {
            dispatch.allreduce(hosts.leaders(), new Vector(vector.output(), vector.output()));
        }
        dispatch.bcast(hosts.local(), vector.output(), 0);
    }
}
