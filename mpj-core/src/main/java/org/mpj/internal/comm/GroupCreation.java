package org.mpj.internal.comm;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.Send;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;

/** Makes a communicator among the members of a group, without the parent's other ranks. */
public final class GroupCreation {
    private static final String CALL = "createGroup";
    private static final String PROBLEM = "the group must have this rank, and only ranks of the communicator";

    private GroupCreation() {}

    public static CommState create(CommState parent, List<UUID> group, int tag) {
        int self = group.indexOf(parent.owner.messenger.self().id());
        if (self < 0) { // then no member waits for this rank
            throw parent.badArgument(CALL, PROBLEM);
        }
        int[] members = parent.ranksOf(group);
        try {
            if (IntStream.of(members).anyMatch(rank -> rank < 0)) {
                throw parent.badArgument(CALL, PROBLEM);
            }
            parent.checkDestination(CALL, members[0], tag);
        } catch (RuntimeException e) {
            countRefusal(parent, IntStream.of(members));
            throw e;
        }
        Context context = parent.newContext();
        long[] ids = new long[members.length];
        ids[self] = context.id();
        Fault fault = shareIds(parent, members, self, Data.of(ids), Context.groupTag(tag));
        if (fault != null) {
            parent.discard(context);
            throw parent.failure(CALL, fault);
        }
        return CommFactory.bind(parent, context, members, ids, "group");
    }

    /** Runs checks that come before the group is known. If they throw on some members only, later calls among the members fail. */
    public static <T, X extends Exception> T checked(CommState parent, CollectiveCalls.Body<T, X> checks) throws X {
        try {
            return checks.run();
        } catch (Exception e) {
            countRefusal(parent, IntStream.range(0, parent.size()));
            throw e;
        }
    }

    /** The count marks the messages of later calls, which so cannot meet those of a member that has another. */
    private static void countRefusal(CommState parent, IntStream members) {
        members.forEach(rank -> parent.groupRefusals.merge(rank, 1L, Long::sum));
    }

    /** Through the first member, since no collective of the parent's can leave ranks out. A fault goes to all in place of the ids. */
    private static @Nullable Fault shareIds(CommState parent, int[] members, int self, Data ids, int tag) {
        Context context = parent.context;
        if (self > 0) {
            long callSignature = callSignature(parent, members[0]);
            finish(
                    parent,
                    new Send(context).set(members[0], tag, callSignature, ids, (long) self * Long.BYTES, Long.BYTES));
            return finish(parent, new Receive(context).set(members[0], tag, callSignature, ids, 0, ids.bytes()));
        }
        Fault fault = null;
        for (int i = 1; i < members.length; i++) {
            Fault own = finish(
                    parent,
                    new Receive(context)
                            .set(
                                    members[i],
                                    tag,
                                    callSignature(parent, members[i]),
                                    ids,
                                    (long) i * Long.BYTES,
                                    Long.BYTES));
            if (Receive.OTHER_CALL.equals(own)) {
                own = Fault.of(
                        Fault.Kind.OTHER,
                        "ranks " + members[0] + " and " + members[i]
                                + " are out of step, since only one of them has refused an earlier such call");
            }
            fault = fault != null ? fault : own;
        }
        for (int i = 1; i < members.length; i++) {
            long callSignature = callSignature(parent, members[i]);
            Send answer = new Send(context);
            finish(
                    parent,
                    fault == null
                            ? answer.set(members[i], tag, callSignature, ids, 0, ids.bytes())
                            : answer.setNotice(members[i], tag, callSignature, fault));
        }
        return fault;
    }

    private static long callSignature(CommState parent, int member) {
        return parent.groupRefusals.getOrDefault(member, 0L);
    }

    private static @Nullable Fault finish(CommState parent, Operation operation) {
        parent.enter(CALL);
        try {
            operation.start();
            parent.progress.await(operation, Progress.FOREVER, false);
        } catch (Error e) {
            parent.progress.fatalError = e;
            throw e;
        } finally {
            parent.progress.exit();
        }
        return operation.fault();
    }
}
