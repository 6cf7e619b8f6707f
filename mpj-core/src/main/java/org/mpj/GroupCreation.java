package org.mpj;

import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Progress;
import org.mpj.internal.engine.Receive;
import org.mpj.internal.engine.Send;

/** Makes a communicator among the members of a group, without the parent's other ranks. */
final class GroupCreation {
    private static final String PROBLEM = "the group must have this rank, and only ranks of the communicator";

    private GroupCreation() {}

    static Communicator create(Communicator parent, Group group, int tag) {
        Scope scope = parent.scope;
        if (checked(scope, null, () -> group.rank().isEmpty())) { // then no member waits for this rank
            throw scope.badArgument("createGroup", PROBLEM);
        }
        int[] members = checked(scope, group, () -> members(parent, group, tag));
        int self = group.rankOf(scope.job.engine.self().id());
        Context context = scope.newContext();
        long[] ids = new long[members.length];
        ids[self] = context.id();
        Fault fault = shareIds(scope, members, self, Buf.of(ids), Context.groupTag(tag));
        if (fault != null) {
            scope.discard(context);
            throw scope.failure("createGroup", fault);
        }
        int[] inGroup =
                parent.group().translateRanks(IntStream.range(0, parent.size()).toArray(), group);
        return Derivation.bind(parent, context, members, rank -> ids[inGroup[rank]], "group");
    }

    private static int[] members(Communicator parent, Group group, int tag) {
        int[] members = group.translateRanks(IntStream.range(0, group.size()).toArray(), parent.group());
        if (IntStream.of(members).anyMatch(rank -> rank == Group.UNDEFINED)) {
            throw parent.scope.badArgument("createGroup", PROBLEM);
        }
        parent.scope.checkDestination("createGroup", members[0], tag);
        return members;
    }

    /**
     * Counts a refusal for each member of the group, or for each rank if the group is not known. That count stamps the messages of later
     * calls, which so cannot meet those of a member that has another.
     */
    static <T> T checked(Scope scope, @Nullable Group group, Supplier<T> checks) {
        try {
            return checks.get();
        } catch (RuntimeException e) {
            for (int rank = 0; rank < scope.context.size(); rank++) {
                if (group == null || group.rankOf(scope.context.peer(rank).id()) != Group.UNDEFINED) {
                    scope.groupRefusals.merge(rank, 1L, Long::sum);
                }
            }
            throw e;
        }
    }

    /** Through the first member, since no collective of the parent's can leave ranks out. A fault goes to all in place of the ids. */
    private static @Nullable Fault shareIds(Scope scope, int[] members, int self, Buf<long[]> ids, int tag) {
        if (self > 0) {
            long stamp = scope.groupRefusals.getOrDefault(members[0], 0L);
            finish(
                    scope,
                    new Send(scope.context)
                            .stamped(stamp)
                            .set(members[0], tag, ids.data, (long) self * Long.BYTES, Long.BYTES, false));
            return finish(
                    scope,
                    new Receive(scope.context)
                            .expecting(stamp)
                            .set(members[0], tag, ids.data, 0, ids.sizeBytes(), true));
        }
        Fault fault = null;
        for (int i = 1; i < members.length; i++) {
            long stamp = scope.groupRefusals.getOrDefault(members[i], 0L);
            Fault own = finish(
                    scope,
                    new Receive(scope.context)
                            .expecting(stamp)
                            .set(members[i], tag, ids.data, (long) i * Long.BYTES, Long.BYTES, true));
            if (Receive.OTHER_CALL.equals(own)) {
                own = Fault.of(
                        Fault.Kind.OTHER,
                        "ranks " + members[0] + " and " + members[i]
                                + " are out of step, since only one of them has refused an earlier such call");
            }
            fault = fault != null ? fault : own;
        }
        for (int i = 1; i < members.length; i++) {
            Send answer = new Send(scope.context).stamped(scope.groupRefusals.getOrDefault(members[i], 0L));
            finish(
                    scope,
                    fault == null
                            ? answer.set(members[i], tag, ids.data, 0, ids.sizeBytes(), false)
                            : answer.setNotice(members[i], tag, fault));
        }
        return fault;
    }

    private static @Nullable Fault finish(Scope scope, Operation operation) {
        scope.enter("createGroup");
        try {
            operation.start();
            scope.progress.await(operation, Progress.FOREVER, false);
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
        return operation.fault();
    }
}
