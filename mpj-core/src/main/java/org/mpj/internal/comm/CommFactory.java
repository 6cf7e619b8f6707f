package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.schedule.Collective;

/**
 * Makes communicators from a parent. Each rank makes its own end first, and one allgather on the parent tells everyone the
 * ends' ids; so creations from different parents share nothing, and may run at once.
 */
public final class CommFactory {
    /** Stands for "no colour", as no {@code int} does. */
    private static final long NO_COLOR = Long.MIN_VALUE;

    private static final int FIELDS = 4;
    private static final String SPLIT = "split";

    private CommFactory() {}

    public static CommState dup(CommState parent) {
        return requireNonNull(split(parent, "dup", 0, 0));
    }

    /** A split as a user asks for it. Null for a rank with no colour. */
    public static @Nullable CommState split(CommState parent, OptionalInt color, long key) {
        return split(parent, SPLIT, parent.collectives.checked(SPLIT, () -> checkedColor(parent, color)), key);
    }

    private static long checkedColor(CommState parent, OptionalInt color) {
        if (color.orElse(0) < 0) {
            throw parent.badArgument(
                    SPLIT,
                    "the colour is " + color.getAsInt()
                            + ", but must be 0 or more; for none, pass OptionalInt.empty()");
        }
        return color.isPresent() ? color.getAsInt() : NO_COLOR;
    }

    /** The communicator of the ranks with this colour, ordered by key and then by their rank in the parent. */
    static @Nullable CommState split(CommState parent, String method, long color, long key) {
        String how = method.equals(SPLIT) && color != NO_COLOR ? "split(" + color + ")" : method;
        Context context = parent.newContext();
        CommState made = null;
        try {
            long call = method.hashCode();
            long[] all = InternalCollectives.allgather(parent, color, key, context.id(), call);
            for (int rank = 0; rank < parent.size(); rank++) {
                if (all[FIELDS * rank + 3] != call) {
                    throw parent.failure(
                            how,
                            Fault.of(
                                    Fault.Kind.TYPE_MISMATCH,
                                    "rank " + rank + " makes a communicator in another way than this rank"));
                }
            }
            if (color != NO_COLOR) {
                int[] members = IntStream.range(0, parent.size())
                        .filter(rank -> all[FIELDS * rank] == color)
                        .boxed()
                        .sorted(Comparator.comparingLong(rank -> all[FIELDS * rank + 1]))
                        .mapToInt(Integer::intValue)
                        .toArray();
                made = bind(
                        parent,
                        context,
                        members,
                        Arrays.stream(members)
                                .mapToLong(rank -> all[FIELDS * rank + 2])
                                .toArray(),
                        how);
            }
            return made;
        } finally {
            if (made == null) {
                parent.discard(context);
            }
        }
    }

    /** {@code members} are ranks of the parent, and {@code ids} are those of their contexts. */
    static CommState bind(CommState parent, Context context, int[] members, long[] ids, String how) {
        Peer[] peers = Arrays.stream(members).mapToObj(parent.context::peer).toArray(Peer[]::new);
        parent.progress.lock();
        try {
            context.bind(peers, ids, Arrays.asList(peers).indexOf(parent.owner.messenger.self()));
            return new CommState(parent.owner, parent, context, parent.config, childName(parent.name(), how));
        } finally {
            parent.progress.unlock();
        }
    }

    /** As in {@code world.split(1).dup}. A long line of descent keeps its last part only. */
    static String childName(String parent, String how) {
        int kept = 60;
        return (parent.length() > kept ? "..." + parent.substring(parent.length() - kept) : parent) + "." + how;
    }

    /** Ranks may pass different groups, if those are disjoint; a group's first member then stands for it. Null outside the group. */
    public static @Nullable CommState create(CommState parent, List<UUID> group) {
        int[] ranks = parent.ranksOf(group);
        if (IntStream.of(ranks).anyMatch(rank -> rank < 0)) {
            throw parent.badArgument("create", "the group has members that the communicator lacks");
        }
        int rank = group.indexOf(parent.owner.messenger.self().id());
        CommState made = split(parent, "create", rank < 0 ? NO_COLOR : ranks[0], rank);
        if (made != null && !made.members().equals(group)) {
            made.close();
            throw parent.failure("create", "the group's members passed different groups");
        }
        return made;
    }

    public static CommState splitByHost(CommState parent) {
        return requireNonNull(split(parent, "splitByHost", parent.collectives.hosts()[parent.rank()], 0));
    }

    public static ValueRequest<CommState> idup(CommState parent) {
        return idup(parent, 1, (contexts, ids) -> copyOf(parent, contexts.get(0), ids, 1));
    }

    /** Makes some contexts, and starts to tell all ranks their ids. {@code finish} gets the contexts, and the ids of each rank in turn. */
    static ValueRequest<CommState> idup(
            CommState parent, int count, BiFunction<List<Context>, long[], CommState> finish) {
        List<Context> contexts = parent.newContexts(count);
        long[] all = new long[count * parent.size()];
        ValueRequest<CommState> request =
                new ValueRequest<>(parent, "idup", contexts, () -> finish.apply(contexts, all));
        try {
            parent.collectives.submit(
                    request, "idup", null, Collective.ALLGATHER, Data.of(idsOf(contexts)), Data.of(all), null, 0);
        } catch (RuntimeException e) {
            contexts.forEach(parent::discard);
            throw e;
        }
        return request;
    }

    static long[] idsOf(List<Context> contexts) {
        return contexts.stream().mapToLong(Context::id).toArray();
    }

    /** A duplicate. Each rank has {@code stride} of the ids, and the first of them is that of its context. */
    static CommState copyOf(CommState parent, Context context, long[] ids, int stride) {
        int[] members = IntStream.range(0, parent.size()).toArray();
        return bind(
                parent,
                context,
                members,
                Arrays.stream(members).mapToLong(rank -> ids[stride * rank]).toArray(),
                "dup");
    }
}
