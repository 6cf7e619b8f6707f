package org.mpj.internal.comm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.job.Channel;
import org.mpj.internal.job.Records;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.reduce.Operator;
import org.mpj.internal.schedule.Collective;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;

/**
 * Makes an intercommunicator of two groups whose leaders can talk. The leaders exchange three things, and each time tell
 * their groups the answer, or what went wrong:
 *
 * <ol>
 *   <li>whether any rank is on another machine, so that all must listen for such;
 *   <li>their groups' contacts, and the ids of the contexts that the ranks have made for the purpose;
 *   <li>that their groups know the other's now. Nobody calls a rank of the other group before that.
 * </ol>
 *
 * No step spans both groups, so a rank that dies meanwhile fails the other group as a whole or not at all.
 */
final class IntercommFactory {
    private static final byte[] NOTHING = {};

    /** How a leader reaches the other. */
    interface Connector {
        Channel open() throws IOException;

        /** Undoes what {@link #open} has started, and returns the reason that the user is to see. */
        default String failed(String reason) {
            return reason;
        }

        /** Ends the other leader's wait for the next exchange, unless closing the channel or a time limit does. */
        default void abandon(String reason) {}
    }

    private interface Turn {
        byte[] take() throws IOException;
    }

    private record Member(Contact contact, int worldRank, int worldSize, long contextId, List<Long> endIds) {}

    private final CommState local;
    private final int leader;
    private final String call;
    private final Connector connector;

    /** What the whole local group knows, and so what hides the contacts' secrets within it. */
    private final Secret seal;

    private @Nullable Channel channel;

    /** Whether this rank is the leader, and the other leader expects a further exchange. */
    private boolean exchangeExpected;

    IntercommFactory(CommState local, int leader, String call, Connector connector) {
        local.checkRank(call, "root", leader);
        this.local = local;
        this.leader = leader;
        this.call = call;
        this.connector = connector;
        this.exchangeExpected = local.rank() == leader;
        this.seal = local.context.peer(leader).contact().secret();
    }

    CommState create(String name) {
        Context context = local.newContext();
        List<Context> ends = local.newContexts(Intercomms.CONTEXTS);
        CommState made = null;
        try {
            boolean multiHostHere =
                    InternalCollectives.allreduce(local, Operator.MAX, local.owner.multiHost ? 1 : 0)[0] != 0;
            byte[] terms = lead(() -> {
                channel = connector.open();
                boolean multiHostThere = channel().exchange(new byte[multiHostHere ? 1 : 0]).length > 0;
                return new byte[] {
                    (byte) (multiHostHere || multiHostThere || channel().isRemote() ? 1 : 0),
                    (byte) (channel().isFirst() ? 1 : 0)
                };
            });
            List<Member> members = exchangeMembers(context, ends, terms[0] == 1, terms[1] == 1);
            made = Intercomms.bind(
                    bind(context, members, name),
                    ends,
                    terms[1] == 1 ? local.size() : members.size() - local.size(),
                    members.stream()
                            .flatMap(member -> member.endIds.stream())
                            .mapToLong(id -> id)
                            .toArray(),
                    name);
            local.collectives.run("barrier", Collective.BARRIER, null, null, null, 0);
            lead(() -> {
                exchangeExpected = false;
                return channel().exchange(NOTHING);
            });
            return made;
        } catch (RuntimeException e) {
            try (CommState unused = made) {
                if (exchangeExpected) {
                    connector.abandon(String.valueOf(e.getMessage()));
                }
            } catch (RuntimeException later) {
                e.addSuppressed(later);
            }
            throw e;
        } finally {
            if (channel != null) {
                channel.close();
            }
            if (made == null) {
                local.discard(context);
                ends.forEach(local::discard);
            }
        }
    }

    /** The members of both groups. */
    private List<Member> exchangeMembers(Context context, List<Context> ends, boolean multiHost, boolean first) {
        byte[] own = NOTHING;
        String problem = null;
        try {
            Peer self = local.owner.messenger.self();
            own = encode(
                    List.of(new Member(
                            local.owner.contact(multiHost),
                            self.worldRank(),
                            local.owner.world.size(),
                            context.id(),
                            ends.stream().map(Context::id).toList())),
                    seal);
        } catch (IOException | IllegalArgumentException e) {
            problem = "rank " + local.rank() + " cannot listen: " + e.getMessage();
        }
        String agreed = Problems.firstProblem(local, problem);
        byte[] ours = (byte[]) AllocatingCollectives.gatherv(local, Data.of(own), Primitive.BYTE, leader)
                .array();
        byte[] all = lead(() -> {
            byte[] theirProblem = channel().exchange(agreed == null ? NOTHING : agreed.getBytes(UTF_8));
            if (agreed != null || theirProblem.length > 0) {
                throw new IOException(
                        agreed != null ? agreed : "in the other group, " + new String(theirProblem, UTF_8));
            }
            List<Member> members = decode(ours, seal);
            Secret shared = channel().seal();
            members.addAll(first ? members.size() : 0, decode(channel().exchange(encode(members, shared)), shared));
            if (members.stream().map(member -> member.contact.id()).distinct().count() < members.size()) {
                throw new IOException("the two groups have a rank in common");
            }
            return encode(members, seal);
        });
        return decode(all, seal);
    }

    private CommState bind(Context context, List<Member> members, String name) {
        Messenger messenger = local.owner.messenger;
        CommConfig config = CommConfig.of(members.get(0).contact.settings());
        return local.locked(() -> {
            Peer[] peers = members.stream()
                    .map(member -> messenger.peers.learn(member.contact, member.worldRank, member.worldSize))
                    .toArray(Peer[]::new);
            context.bind(
                    peers,
                    members.stream().mapToLong(Member::contextId).toArray(),
                    Arrays.asList(peers).indexOf(messenger.self()));
            return new CommState(local.owner, local, context, config, name);
        });
    }

    /** The leader takes a turn. Every rank gets its result, or throws its failure. */
    private byte[] lead(Turn turn) {
        byte[] result = NOTHING;
        String problem = null;
        if (local.rank() == leader) {
            try {
                result = turn.take();
            } catch (IOException | RuntimeException e) {
                exchangeExpected = false; // the channel has failed, or both leaders have found the same problem
                problem = connector.failed(Objects.requireNonNullElse(e.getMessage(), e.toString()));
            }
        }
        boolean failed = InternalCollectives.bcast(local, problem != null ? 1 : 0, leader) != 0;
        byte[] answer = AllocatingCollectives.bcast(local, problem != null ? problem.getBytes(UTF_8) : result, leader);
        if (failed) {
            throw local.failure(call, new String(answer, UTF_8));
        }
        return answer;
    }

    private Channel channel() {
        return requireNonNull(channel);
    }

    private static byte[] encode(List<Member> members, Secret seal) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        members.forEach(member -> bytes.writeBytes(new Records(seal).encode(Member.class, member)));
        return bytes.toByteArray();
    }

    private static List<Member> decode(byte[] bytes, Secret seal) {
        return new Records(seal).decode(Member.class, bytes);
    }
}
