package org.mpj;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The collectives on objects between two groups. Each is one exchange among the ranks of both, in which most send nothing. */
final class InterObjects<T> {

    private final ObjectCommunicator<T> objects;
    private final InterCommunicator comm;

    InterObjects(ObjectCommunicator<T> objects, InterCommunicator comm) {
        this.objects = objects;
        this.comm = comm;
    }

    /** Gives each remote rank its own of the root's objects, or the only one. In the root's group the result is null. */
    @Nullable
    T fromRoot(String call, Supplier<List<? extends T>> values, int root) {
        boolean isRoot = root == InterCommunicator.ROOT;
        List<T> got = exchange(
                call,
                () -> isRoot ? values.get() : List.of(),
                () -> member(call, root),
                rank -> isRoot,
                rank -> rank == root);
        return got.isEmpty() ? null : got.get(0);
    }

    List<T> toRoot(String call, T value, int root) {
        return exchange(
                call,
                () -> root < 0 ? List.of() : Collections.singletonList(value),
                () -> member(call, root),
                rank -> rank == root,
                rank -> root == InterCommunicator.ROOT);
    }

    /** Gives each remote rank its own of these objects, or the only one. */
    List<T> toAll(String call, Supplier<List<? extends T>> values) {
        return exchange(call, values, () -> ObjectAgreement.NO_ROOT, rank -> true, rank -> true);
    }

    /** The root's number among the ranks of both groups, if this rank knows it. */
    private int member(String call, int root) {
        if (root == InterCommunicator.ROOT || root == Comm.PROC_NULL) {
            return root == Comm.PROC_NULL ? ObjectAgreement.NO_ROOT : comm.sides.self();
        }
        comm.scope.checkRank(call, "root", root);
        return comm.sides.remote(root);
    }

    /** The suppliers throw for bad arguments. */
    private List<T> exchange(
            String call, Supplier<List<? extends T>> values, IntSupplier root, IntPredicate to, IntPredicate from) {
        Blocks<byte[]> in = comm.scope.exclusive(call, () -> {
            List<Buf<byte[]>> encoded = objects.agreed(call, values, comm.scope.checked(call, root::getAsInt));
            List<Buf<byte[]>> out = new ArrayList<>(Collections.nCopies(comm.both.size(), Buf.of(new byte[0])));
            IntStream.range(0, comm.remoteSize())
                    .filter(to)
                    .forEach(rank -> out.set(comm.sides.remote(rank), encoded.get(rank % encoded.size())));
            return comm.both.alltoallv(Blocks.of(out));
        });
        return IntStream.range(0, comm.remoteSize())
                .filter(from)
                .mapToObj(rank -> objects.decode(call, in.get(comm.sides.remote(rank))))
                .toList();
    }
}
