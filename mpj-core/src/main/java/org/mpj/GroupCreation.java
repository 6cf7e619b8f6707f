package org.mpj;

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
    private GroupCreation() {}

    static Communicator create(Communicator parent, Group group, int tag) {
        Scope scope = parent.scope;
        int[] members = group.translateRanks(IntStream.range(0, group.size()).toArray(), parent.group());
        int self = group.rankOf(scope.job.engine.self().id());
        if (self == Group.UNDEFINED || IntStream.of(members).anyMatch(rank -> rank == Group.UNDEFINED)) {
            throw scope.badArgument("createGroup", "the group must have this rank, and only ranks of the communicator");
        }
        scope.checkDestination("createGroup", members[0], tag);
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

    /** Through the first member, since no collective of the parent's can leave ranks out. A fault goes to all in place of the ids. */
    private static @Nullable Fault shareIds(Scope scope, int[] members, int self, Buf<long[]> ids, int tag) {
        if (self > 0) {
            finish(
                    scope,
                    new Send(scope.context)
                            .set(members[0], tag, ids.data, (long) self * Long.BYTES, Long.BYTES, false));
            return finish(scope, new Receive(scope.context).set(members[0], tag, ids.data, 0, ids.sizeBytes(), true));
        }
        Fault fault = null;
        for (int i = 1; i < members.length; i++) {
            Fault own = finish(
                    scope,
                    new Receive(scope.context).set(members[i], tag, ids.data, (long) i * Long.BYTES, Long.BYTES, true));
            fault = fault != null ? fault : own;
        }
        for (int i = 1; i < members.length; i++) {
            Send answer = new Send(scope.context);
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
