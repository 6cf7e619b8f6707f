package org.mpj;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.mpj.internal.coll.Invocation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Peer;

/**
 * Makes communicators from a parent. Each rank makes its own end first, and one allgather on the parent tells everyone
 * the ends' ids; so creations from different parents share nothing, and may run at once.
 */
final class Derivation {
    /** Stands for "no colour", as no {@code int} does. */
    static final long NO_COLOR = Long.MIN_VALUE;

    private static final int FIELDS = 4;
    private static final String SPLIT = "split";

    private Derivation() {}

    /** A split as a user asks for it. */
    static Optional<Communicator> split(Communicator parent, OptionalInt color, long key) {
        return split(parent, SPLIT, parent.scope.checked(SPLIT, () -> checkedColor(parent, color)), key);
    }

    private static long checkedColor(Communicator parent, OptionalInt color) {
        if (color.orElse(0) < 0) {
            throw parent.scope.badArgument(
                    SPLIT,
                    "the colour is " + color.getAsInt()
                            + ", but must be 0 or more; for none, pass OptionalInt.empty()");
        }
        return color.isPresent() ? color.getAsInt() : NO_COLOR;
    }

    /** The communicator of the ranks with this colour, ordered by key and then by their rank in the parent. */
    static Optional<Communicator> split(Communicator parent, String method, long color, long key) {
        Scope scope = parent.scope;
        String how = method.equals(SPLIT) && color != NO_COLOR ? "split(" + color + ")" : method;
        Context context = scope.newContext();
        boolean kept = false;
        try {
            long call = method.hashCode();
            long[] all = new long[FIELDS * parent.size()];
            parent.allgather(Buf.of(new long[] {color, key, context.id(), call}), Buf.of(all));
            for (int rank = 0; rank < parent.size(); rank++) {
                if (all[FIELDS * rank + 3] != call) {
                    throw scope.failure(
                            how,
                            Fault.of(
                                    Fault.Kind.TYPE_MISMATCH,
                                    "rank " + rank + " makes a communicator in another way than this rank"));
                }
            }
            if (color == NO_COLOR) {
                return Optional.empty();
            }
            int[] members = IntStream.range(0, parent.size())
                    .filter(rank -> all[FIELDS * rank] == color)
                    .boxed()
                    .sorted(Comparator.comparingLong(rank -> all[FIELDS * rank + 1]))
                    .mapToInt(Integer::intValue)
                    .toArray();
            Communicator made = bind(parent, context, members, rank -> all[FIELDS * rank + 2], how);
            kept = true;
            return Optional.of(made);
        } finally {
            if (!kept) {
                scope.discard(context);
            }
        }
    }

    static Communicator bind(Communicator parent, Context context, int[] members, IntToLongFunction idOf, String how) {
        Scope scope = parent.scope;
        Peer[] peers = Arrays.stream(members).mapToObj(scope.context::peer).toArray(Peer[]::new);
        long[] ids = Arrays.stream(members).mapToLong(idOf).toArray();
        scope.progress.lock();
        try {
            context.bind(peers, ids, Arrays.asList(peers).indexOf(scope.job.engine.self()));
            return new Communicator(scope.job, context, scope.terms, childName(scope.name(), how));
        } finally {
            scope.progress.unlock();
        }
    }

    /** As in {@code world.split(1).dup}. A long line of descent keeps its last part only. */
    static String childName(String parent, String how) {
        int kept = 60;
        return (parent.length() > kept ? "..." + parent.substring(parent.length() - kept) : parent) + "." + how;
    }

    /** Ranks may pass different groups, if those are disjoint; a group's first member then stands for it. */
    static Optional<Communicator> create(Communicator parent, Group group) {
        Group own = parent.group();
        if (group.difference(own).size() > 0) {
            throw parent.scope.badArgument("create", "the group has members that the communicator lacks");
        }
        int rank = group.rankOf(parent.job().engine.self().id());
        long color = rank == Group.UNDEFINED ? NO_COLOR : own.rankOf(group.members.get(0));
        Optional<Communicator> made = split(parent, "create", color, rank);
        if (made.isPresent() && !made.get().group().equals(group)) {
            made.get().close();
            throw new MpjException(parent.scope.message("create", "the group's members passed different groups"));
        }
        return made;
    }

    /** The colour of a rank's host is the lowest rank on it. */
    static Communicator splitByHost(Communicator parent) {
        Context context = parent.scope.context;
        String host = parent.job().engine.self().hostKey();
        int color = 0;
        while (!context.peer(color).hostKey().equals(host)) {
            color++;
        }
        return split(parent, "splitByHost", color, 0).orElseThrow();
    }

    /** Starts a duplicate. Each rank's {@code more} ids travel too, and {@code finish} gets those of all ranks. */
    static <T> ObjectRequest<T> idup(Communicator parent, long[] more, BiFunction<Communicator, long[], T> finish) {
        Scope scope = parent.scope;
        Context context = scope.newContext();
        long[] own = LongStream.concat(LongStream.of(context.id()), LongStream.of(more))
                .toArray();
        long[] all = new long[own.length * parent.size()];
        Invocation exchange = scope.invocations.allgather(Buf.of(own), Buf.of(all));
        scope.enter("idup");
        try {
            scope.checkThread("idup");
            Operation run = scope.team.prepare(exchange, false);
            run.start();
            ObjectRequest<T> request = new ObjectRequest<>(
                    scope,
                    Label.of("idup"),
                    run,
                    () -> finish.apply(
                            bind(
                                    parent,
                                    context,
                                    IntStream.range(0, parent.size()).toArray(),
                                    rank -> all[own.length * rank],
                                    "dup"),
                            IntStream.range(0, all.length)
                                    .filter(i -> i % own.length != 0)
                                    .mapToLong(i -> all[i])
                                    .toArray()));
            request.noteStart(Data.EMPTY);
            return request;
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
    }
}
