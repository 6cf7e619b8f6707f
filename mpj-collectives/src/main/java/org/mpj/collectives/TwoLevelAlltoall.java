package org.mpj.collectives;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Short blocks for other hosts are relayed: they go to the sender's leader, from there with all others for the same host
 * to that one's leader, and from there to their ranks. Long blocks, and those that stay on their host, go directly.
 *
 * <pre>
 * host A   1 --+                +--> 4   host B
 *          2 --+--> 0 ===> 3 ---+--> 5
 * </pre>
 *
 * Where sizes vary, each rank first tells its leader its own.
 *
 * <p>Cost: for short blocks, at most H (H - 1) messages between H hosts.
 */
final class TwoLevelAlltoall {
    private final Steps steps;
    private final Hosts hosts;
    private final Steps local;
    private final long limitBytes;
    private final Parts out;
    private final Parts in;

    /** The size of the block that a rank of this host, by its local number, sends to a peer or gets from it. */
    private interface Sizes {
        long of(int member, int peer);
    }

    private TwoLevelAlltoall(Steps steps, Parts out, Parts in, long limitBytes) {
        this.steps = steps;
        this.hosts = new Hosts(steps);
        this.local = hosts.local();
        this.limitBytes = limitBytes;
        this.out = out.over(steps.input());
        this.in = in.over(steps.output());
    }

    static void equal(Steps steps, long blockBytes, long limitBytes) {
        Parts blocks = Parts.equal(Span.EMPTY, blockBytes);
        Sizes sizes = (member, peer) -> blockBytes;
        new TwoLevelAlltoall(steps, blocks, blocks, limitBytes).write(sizes, sizes);
    }

    static void varying(Steps steps, long[] sent, long[] received, long limitBytes) {
        Parts out = Parts.sized(Span.EMPTY, sent);
        Parts in = Parts.sized(Span.EMPTY, received);
        Steps local = new Hosts(steps).local();
        Span own = steps.constants(sent).then(steps.constants(received));
        if (local.rank() > 0) {
            local.send(0, own);
            new TwoLevelAlltoall(steps, out, in, limitBytes).asMember();
            return;
        }
        Parts all = Parts.equal(own.then(steps.scratch(own.bytes() * (local.size() - 1))), own.bytes());
        DirectGather.write(local, own, all, 0);
        int size = steps.size();
        steps.thenPlan(
                all.whole(),
                (numbers, rest) -> new TwoLevelAlltoall(rest, out, in, limitBytes)
                        .asLeader(
                                (member, peer) -> numbers[2 * size * member + peer],
                                (member, peer) -> numbers[2 * size * member + size + peer]));
    }

    private void write(Sizes sent, Sizes received) {
        if (hosts.isLeader()) {
            asLeader(sent, received);
        } else {
            asMember();
        }
    }

    private void asMember() {
        local.send(0, Span.join(relayed(out)));
        local.receive(0, Span.join(relayed(in)));
        exchangeTheRest();
    }

    private void asLeader(Sizes sent, Sizes received) {
        List<List<Span>> outgoing = roomFor(out, sent);
        List<List<Span>> incoming = roomFor(in, received);
        for (int member = 1; member < local.size(); member++) {
            local.receive(member, Span.join(outgoing.get(member)));
        }
        steps.await();

        // Between two leaders the blocks are ordered by sender, and then by receiver.
        IntFunction<List<Span>> toHost = host -> outgoing.stream()
                .flatMap(ofMember -> hosts.members(host).stream().map(ofMember::get))
                .toList();
        IntFunction<List<Span>> fromHost = host -> hosts.members(host).stream()
                .flatMap(peer -> incoming.stream().map(ofMember -> ofMember.get(peer)))
                .toList();
        PairsAlltoall.pairsWithData(
                hosts.leaders().checking(host -> sizes(toHost.apply(host)), host -> sizes(fromHost.apply(host))),
                host -> Span.join(toHost.apply(host)),
                host -> Span.join(fromHost.apply(host)));
        for (int member = 1; member < local.size(); member++) {
            local.send(member, Span.join(incoming.get(member)));
        }
        exchangeTheRest();
    }

    private static long[] sizes(List<Span> blocks) {
        return blocks.stream().mapToLong(Span::bytes).toArray();
    }

    /** Where the leader keeps the relayed blocks, by member and peer. */
    private List<List<Span>> roomFor(Parts own, Sizes sizes) {
        List<List<Span>> room = new ArrayList<>(List.of(relayed(own)));
        for (int member = 1; member < local.size(); member++) {
            List<Span> blocks = new ArrayList<>();
            for (int peer = 0; peer < steps.size(); peer++) {
                long bytes = sizes.of(member, peer);
                blocks.add(isRelayed(peer, bytes) ? steps.scratch(bytes) : Span.EMPTY);
            }
            room.add(blocks);
        }
        return room;
    }

    /** For each peer, this rank's block if it is relayed. */
    private List<Span> relayed(Parts blocks) {
        return IntStream.range(0, steps.size())
                .mapToObj(peer -> isRelayed(peer, blocks.get(peer).bytes()) ? blocks.get(peer) : Span.EMPTY)
                .toList();
    }

    private void exchangeTheRest() {
        PairsAlltoall.pairsWithData(steps, peer -> direct(out, peer), peer -> direct(in, peer));
    }

    private Span direct(Parts blocks, int peer) {
        Span block = blocks.get(peer);
        return isRelayed(peer, block.bytes()) ? Span.EMPTY : block;
    }

    private boolean isRelayed(int peer, long bytes) {
        return bytes <= limitBytes && steps.host(peer) != steps.host(steps.rank());
    }
}
