package org.mpj.internal.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.AllocatingCollectives;
import org.mpj.internal.comm.ByteMessages;
import org.mpj.internal.comm.CollectiveCalls;
import org.mpj.internal.comm.CommFactory;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.PointToPoint;
import org.mpj.internal.comm.ValueRequest;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Fault;

/**
 * One reduction of objects, up a binomial tree to rank 0. It cannot be a schedule, since the operator and the codec are the
 * user's and must not run under the progress lock; so it uses plain messages, on a duplicate of the communicator.
 *
 * <p>A rank that fails still passes a message up, and all ranks agree on the outcome before any returns. After a death or a
 * revocation it leaves at once. So every receive is from any source, which makes it fail for the death of any member.
 */
final class ObjectReduction<T> {
    private static final int VALUE = 0;
    private static final int FAILED = 1;

    private final Encoding<T> encoding;
    private final CommState comm;
    private final String call;
    private final BinaryOperator<T> operator;

    /** Whether this rank and all below it in the tree have succeeded so far. */
    private boolean allSucceeded = true;

    /** The result of this rank and all below it, encoded. */
    private byte[] partialResult = {};

    /** The first exception of this rank's own steps. */
    private @Nullable RuntimeException failure;

    /** Says what type this rank expected, if a child has sent another. Otherwise it is empty. */
    private String mismatch = "";

    ObjectReduction(Encoding<T> encoding, String call, BinaryOperator<T> operator) {
        this.encoding = encoding;
        this.comm = encoding.comm;
        this.call = call;
        this.operator = requireNonNull(operator, "operator");
    }

    /** The encoded result, at the root. Called within {@link CollectiveCalls#exclusive}. */
    byte[] toRank(T value, int root) {
        try (CommState own = comm.collectives.checked(call, () -> CommFactory.dup(comm))) {
            byte[] result = comm.collectives.checked(call, () -> onDuplicate(own, () -> climb(own, value, root)));
            return root == 0 ? result : onDuplicate(own, () -> passToRoot(own, result, root));
        }
    }

    /** Runs steps on the duplicate. A death or a revocation that they meet is thrown as one on the caller's communicator. */
    private byte[] onDuplicate(CommState own, Supplier<byte[]> steps) {
        try {
            return steps.get();
        } catch (RuntimeException e) {
            Fault cause = own.deathOrRevocation();
            throw cause == null ? e : comm.failure(call, cause);
        }
    }

    private static byte[] passToRoot(CommState own, byte[] result, int root) {
        if (own.rank() == 0) {
            own.pointToPoint.send(Data.of(result), root, VALUE, PointToPoint.Mode.STANDARD);
        }
        return own.rank() == root ? receive(own).value() : result;
    }

    /** A collective finishes in spite of an interrupt. */
    private static ValueRequest<byte[]> receive(CommState own) {
        ValueRequest<byte[]> request = ByteMessages.irecv(own, "irecv", Context.ANY_SOURCE, Context.ANY_TAG);
        request.awaitAndReport(false);
        return request;
    }

    private byte[] climb(CommState own, T value, int root) {
        int rank = own.rank();
        SortedMap<Integer, byte[]> children = new TreeMap<>();
        for (int bit = 1; (rank & bit) == 0 && rank + bit < own.size(); bit <<= 1) {
            attempt(own, () -> {
                ValueRequest<byte[]> child = receive(own);
                allSucceeded &= child.tag() == VALUE;
                children.put(child.source(), child.value());
            });
        }
        if (allSucceeded) {
            attempt(own, () -> partialResult = combine(value, children.values()));
        }
        if (rank > 0) {
            int parent = rank - Integer.lowestOneBit(rank);
            attempt(
                    own,
                    () -> own.pointToPoint.send(
                            Data.of(partialResult), parent, allSucceeded ? VALUE : FAILED, PointToPoint.Mode.STANDARD));
        }
        int culprit = ObjectAgreement.firstFailure(own, comm, call, root, failure != null);
        if (culprit < own.size()) {
            throw failureAfter(own, culprit);
        }
        return partialResult;
    }

    /** What this rank throws, once all know who failed first. If that rank found another type, all report a mismatch. */
    private RuntimeException failureAfter(CommState own, int culprit) {
        String found = new String(AllocatingCollectives.bcast(own, mismatch.getBytes(UTF_8), culprit), UTF_8);
        if (failure != null) {
            return failure;
        }
        return found.isEmpty()
                ? comm.failure(call, "rank " + culprit + " could not encode, receive or combine objects")
                : comm.failure(call, Fault.of(Fault.Kind.TYPE_MISMATCH, "on rank " + culprit + ", " + found));
    }

    /** Runs a step. If it fails, the rank goes on, since others wait for its later steps. */
    private void attempt(CommState own, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            if (own.deathOrRevocation() != null) {
                throw e;
            }
            failure = failure != null ? failure : e;
            allSucceeded = false;
        }
    }

    private byte[] combine(T value, Collection<byte[]> children) {
        // The operator may change its operands, so it gets a copy of the caller's object.
        T combined = children.isEmpty() ? value : encoding.decode(call, encoding.encode(call, value));
        for (byte[] child : children) {
            T next = encoding.decode(call, ByteBuffer.wrap(child), problem -> mismatch = problem);
            try {
                combined = operator.apply(combined, next);
            } catch (RuntimeException | Error e) {
                throw comm.failure(call, Fault.causedBy("the operator threw", e));
            }
        }
        return encoding.encode(call, combined);
    }
}
