package org.mpj.collectives;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.mpj.internal.schedule.Size;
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
    private final Parts out;
    private final Parts in;

    /** How much of a block for another host is relayed: all of it, or nothing. */
    private final UnaryOperator<Size> relayedPart;

    /** The size of the block that a rank of this host, by its local number, sends to a peer or gets from it. */
    private interface Sizes {
        Size of(int member, int peer);
    }

    private TwoLevelAlltoall(Steps steps, Parts out, Parts in, UnaryOperator<Size> relayedPart) {
        this.steps = steps;
        this.hosts = new Hosts(steps);
        this.local = hosts.local();
        this.out = out;
        this.in = in;
        this.relayedPart = relayedPart;
    }

    static void equal(Steps steps, Parts out, Parts in, long limitBytes) {
        Size blockBytes = out.bytes(0, 1);
        Size relayed = steps.isAtMost(blockBytes, limitBytes) ? blockBytes : Size.ZERO;
        Sizes sizes = (member, peer) -> blockBytes;
        new TwoLevelAlltoall(steps, out, in, bytes -> relayed).write(sizes, sizes);
    }

    static void varying(Steps steps, Parts out, Parts in, long limitBytes) {
        TwoLevelAlltoall alltoall = new TwoLevelAlltoall(steps, out, in, bytes -> bytes.upTo(limitBytes));
        Steps local = alltoall.local;
        int size = steps.size();
        List<Size> own = out.sizes(size);
        own.addAll(in.sizes(size));
        Span numbers = steps.numbers(own, own.size() * (local.rank() == 0 ? local.size() : 1));
        Parts byMember = Parts.equal(numbers, Size.of((long) own.size() * Long.BYTES));
        if (local.rank() > 0) {
            local.send(0, numbers);
        } else {
            DirectGather.write(local, byMember.get(0), byMember, 0);
            steps.resize();
        }
        alltoall.write(
                (member, peer) -> Size.number(2 * size * member + peer),
                (member, peer) -> Size.number(2 * size * member + size + peer));
    }

    private void write(Sizes sent, Sizes received) {
        if (hosts.isLeader()) {
            relay(sent, received);
        } else {
            local.send(0, Span.join(relayed(out)));
            local.receive(0, Span.join(relayed(in)));
        }
        PairsAlltoall.write(steps.unlessEmpty(), peer -> direct(out, peer), peer -> direct(in, peer));
    }

    private void relay(Sizes sent, Sizes received) {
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
        Steps leaders = hosts.leaders().unlessEmpty();
        PairsAlltoall.write(
                leaders,
                host -> leaders.checking(
                        toHost.apply(host).stream().map(Span::bytes).toList()),
                host -> Span.join(toHost.apply(host)),
                host -> leaders.checking(
                        fromHost.apply(host).stream().map(Span::bytes).toList()),
                host -> Span.join(fromHost.apply(host)));
        for (int member = 1; member < local.size(); member++) {
            local.send(member, Span.join(incoming.get(member)));
        }
    }

    /** Where the leader keeps the relayed blocks, by member and peer. */
    private List<List<Span>> roomFor(Parts own, Sizes sizes) {
        List<List<Span>> room = new ArrayList<>(List.of(relayed(own)));
        for (int member = 1; member < local.size(); member++) {
            List<Span> blocks = new ArrayList<>();
            for (int peer = 0; peer < steps.size(); peer++) {
                blocks.add(steps.scratch(relayedBytes(peer, sizes.of(member, peer))));
            }
            room.add(blocks);
        }
        return room;
    }

    /** For each peer, this rank's block if it is relayed. */
    private List<Span> relayed(Parts blocks) {
        return IntStream.range(0, steps.size())
                .mapToObj(peer -> blocks.get(peer)
                        .slice(Size.ZERO, relayedBytes(peer, blocks.get(peer).bytes())))
                .toList();
    }

    /** This rank's block for a peer, unless it is relayed. */
    private Span direct(Parts blocks, int peer) {
        Span block = blocks.get(peer);
        return block.slice(Size.ZERO, block.bytes().minus(relayedBytes(peer, block.bytes())));
    }

    private Size relayedBytes(int peer, Size blockBytes) {
        return steps.host(peer) == steps.host(steps.rank()) ? Size.ZERO : relayedPart.apply(blockBytes);
    }
}
