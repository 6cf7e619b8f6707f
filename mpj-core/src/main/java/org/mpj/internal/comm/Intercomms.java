package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.schedule.Sides;

/**
 * Makes intercommunicators from a communicator of both their groups, and from each other. Beside that communicator, each needs
 * two contexts: one for its messages, and one for its collectives.
 */
public final class Intercomms {
    static final int CONTEXTS = 2;

    private Intercomms() {}

    /** Collective over {@code everyone}, which it takes over. Its first {@code firstSize} ranks are one of the groups. */
    private static CommState over(CommState everyone, int firstSize, String name) {
        List<Context> contexts = everyone.newContexts(CONTEXTS);
        try {
            return bind(
                    everyone,
                    contexts,
                    firstSize,
                    InternalCollectives.allgather(everyone, CommFactory.idsOf(contexts)),
                    name);
        } catch (RuntimeException e) {
            contexts.forEach(everyone::discard);
            everyone.close();
            throw e;
        }
    }

    /** Local. The ids are an equal number from each rank of {@code everyone} in turn, and each rank's last two are of its contexts. */
    static CommState bind(CommState everyone, List<Context> contexts, int firstSize, long[] ids, String name) {
        Sides sides = new Sides(firstSize, everyone.size(), everyone.rank());
        Context all = everyone.context;
        int stride = ids.length / all.size();
        Context messages = contexts.get(contexts.size() - 2);
        Context collectives = contexts.get(contexts.size() - 1);
        everyone.progress.lock();
        try {
            messages.bind(
                    sides.remote().mapToObj(all::peer).toArray(Peer[]::new),
                    sides.remote()
                            .mapToLong(member -> ids[stride * (member + 1) - 2])
                            .toArray(),
                    sides.localRank());
            collectives.bind(
                    IntStream.range(0, all.size()).mapToObj(all::peer).toArray(Peer[]::new),
                    IntStream.range(0, all.size())
                            .mapToLong(member -> ids[stride * (member + 1) - 1])
                            .toArray(),
                    all.rank());
            return new CommState(everyone, messages, collectives, sides, name);
        } finally {
            everyone.progress.unlock();
        }
    }

    public static CommState dup(CommState inter) {
        return over(
                CommFactory.dup(inter.everyone), sides(inter).firstSize(), CommFactory.childName(inter.name(), "dup"));
    }

    public static ValueRequest<CommState> idup(CommState inter) {
        return CommFactory.idup(inter.everyone, 1 + CONTEXTS, (contexts, ids) -> {
            CommState copy = CommFactory.copyOf(inter.everyone, contexts.get(0), ids, contexts.size());
            return bind(copy, contexts, sides(inter).firstSize(), ids, copy.name());
        });
    }

    /** Null for a rank with no colour, and if the remote group has no rank of its colour. */
    public static @Nullable CommState split(CommState inter, OptionalInt color, int key) {
        boolean first = sides(inter).isFirst();
        CommState part = CommFactory.split(inter.everyone, color, (first ? 0 : 1L << 33) + key);
        if (part == null) {
            return null;
        }
        int remote = (int) IntStream.of(inter.ranksOf(part.members()))
                .filter(rank -> rank >= 0)
                .count();
        if (remote == 0) {
            part.close();
            return null;
        }
        return over(part, first ? part.size() - remote : remote, part.name());
    }

    public static CommState merge(CommState inter, boolean high) {
        return requireNonNull(CommFactory.split(inter.everyone, "merge", 0, high ? 1 : 0));
    }

    private static Sides sides(CommState inter) {
        return requireNonNull(inter.sides);
    }
}
