package org.mpj;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.schedule.Collective;

/**
 * One reduction of objects, up a binomial tree to rank 0. It cannot be a schedule, since the operator and the codec are
 * the user's and must not run under the progress lock; so it uses plain messages, on a duplicate of the communicator.
 *
 * <p>A rank that fails still passes a message up, and all ranks agree on the outcome before any returns.
 */
final class ObjectReduction<T> {
    private static final int VALUE = 0;
    private static final int FAILED = 1;

    private final ObjectCommunicator<T> objects;
    private final Communicator comm;
    private final String call;
    private final BinaryOperator<T> operator;

    ObjectReduction(ObjectCommunicator<T> objects, Communicator comm, String call, BinaryOperator<T> operator) {
        this.objects = objects;
        this.comm = comm;
        this.call = call;
        this.operator = requireNonNull(operator, "operator");
    }

    /** The encoded result, at the root. */
    Buf<byte[]> toRank(T value, int root) {
        try (Communicator own = comm.dup()) {
            Buf<byte[]> result = climb(own, value, root);
            if (root != 0 && own.rank() == 0) {
                own.send(result, root, VALUE);
            }
            return root != 0 && own.rank() == root ? Buf.of(receive(own, 0).value()) : result;
        }
    }

    Buf<byte[]> toAll(T value) {
        Buf<byte[]> result = toRank(value, 0);
        long length = comm.bcast(result.count(), 0);
        if (comm.rank() != 0) {
            return Allocating.receive(comm.scope, Collective.BCAST, 0, length);
        }
        comm.bcast(result, 0);
        return result;
    }

    /** A collective finishes in spite of an interrupt. */
    private static Received<byte[]> receive(Communicator own, int source) {
        ObjectRequest<byte[]> request = own.objects(Codec.bytes()).irecv(source, Comm.ANY_TAG);
        request.awaitUninterruptibly();
        return request.received();
    }

    private Buf<byte[]> climb(Communicator own, T value, int root) {
        int rank = own.rank();
        List<Buf<byte[]>> children = new ArrayList<>();
        boolean sound = true;
        for (int bit = 1; (rank & bit) == 0 && rank + bit < own.size(); bit <<= 1) {
            Received<byte[]> child = receive(own, rank + bit);
            sound &= child.tag() == VALUE;
            children.add(Buf.of(child.value()));
        }
        Buf<byte[]> result = Buf.of(new byte[0]);
        MpjException failure = null;
        try {
            result = sound ? combine(value, children) : result;
        } catch (MpjException e) {
            failure = e;
        }
        if (rank > 0) {
            own.send(result, rank - Integer.lowestOneBit(rank), sound && failure == null ? VALUE : FAILED);
        }
        int culprit = ObjectAgreement.firstFailure(own, comm.scope, call, root, failure != null);
        if (failure != null) {
            throw failure;
        }
        if (culprit < own.size()) {
            throw new MpjException(
                    comm.scope.message(call, "rank " + culprit + " could not encode or combine objects"));
        }
        return result;
    }

    private Buf<byte[]> combine(T value, List<Buf<byte[]>> children) {
        // The operator may change its operands, so it gets a copy of the caller's object.
        T combined = children.isEmpty() ? value : objects.decode(call, objects.encode(call, value));
        for (Buf<byte[]> child : children) {
            T next = objects.decode(call, child);
            try {
                combined = operator.apply(combined, next);
            } catch (RuntimeException | Error e) {
                throw comm.scope.failure(call, Fault.causedBy("the operator threw", e));
            }
        }
        return objects.encode(call, combined);
    }
}
