package org.mpj.collectives;

import java.util.List;
import java.util.stream.IntStream;
import org.mpj.internal.schedule.Steps;

/**
 * Each leader gathers its host's blocks; the leaders allgather those, and broadcast the whole inside their hosts. Each
 * rank's block must be in its place.
 *
 * <p>Cost: each block enters each other host once; for short blocks, in H lg H messages between H hosts.
 */
final class TwoLevelAllgather {
    private TwoLevelAllgather() {}

    static void write(Dispatch dispatch, Hosts hosts, Parts all) {
        List<Parts> ofHost = IntStream.range(0, hosts.count())
                .mapToObj(host ->
                        Parts.joined(hosts.members(host).stream().map(all::get).toList()))
                .toList();
        Steps local = hosts.local();
        Parts here = ofHost.get(hosts.mine());
        BinomialGather.write(local, here.get(local.rank()), here, 0);
        if (hosts.isLeader()) {
            Parts byHost = Parts.joined(ofHost.stream().map(Parts::whole).toList());
            dispatch.allgather(hosts.leaders(), byHost.get(hosts.mine()), byHost);
        }
        dispatch.bcast(local, all.whole(), 0);
    }
}
