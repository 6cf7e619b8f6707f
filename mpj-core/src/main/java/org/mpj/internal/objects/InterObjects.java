package org.mpj.internal.objects;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.AllocatingCollectives;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.schedule.Sides;

/** The collectives on objects between two groups. Each is one exchange among the ranks of both, in which most send nothing. */
final class InterObjects<T> implements ObjectCollectives<T> {
    private final Encoding<T> encoding;
    private final CommState comm;
    private final Sides sides;

    InterObjects(Encoding<T> encoding, Sides sides) {
        this.encoding = encoding;
        this.comm = encoding.comm;
        this.sides = sides;
    }

    @Override
    public @Nullable T bcast(@Nullable T value, int root) {
        T got = fromRoot("bcast", () -> Collections.singletonList(value), root);
        return root == CommState.ROOT ? value : got;
    }

    @Override
    public @Nullable T scatter(@Nullable List<? extends T> values, int root) {
        return fromRoot("scatter", () -> encoding.onePerRank("scatter", values), root);
    }

    @Override
    public List<T> gather(T value, int root) {
        return toRoot("gather", value, root);
    }

    @Override
    public List<T> allgather(T value) {
        return toAll("allgather", () -> Collections.singletonList(value));
    }

    @Override
    public List<T> alltoall(List<? extends T> values) {
        return toAll("alltoall", () -> encoding.onePerRank("alltoall", values));
    }

    @Override
    public Optional<T> reduce(T value, BinaryOperator<T> operator, int root) {
        return toRoot("reduce", value, root).stream().reduce(operator);
    }

    @Override
    public T allreduce(T value, BinaryOperator<T> operator) {
        return toAll("allreduce", () -> Collections.singletonList(value)).stream()
                .reduce(operator)
                .orElseThrow();
    }

    /** Gives each remote rank its own of the root's objects, or the only one. In the root's group the result is null. */
    private @Nullable T fromRoot(String call, Supplier<List<? extends T>> values, int root) {
        boolean isRoot = root == CommState.ROOT;
        List<T> got = exchange(
                call,
                () -> isRoot ? values.get() : List.of(),
                () -> member(call, root),
                rank -> isRoot,
                rank -> rank == root);
        return got.isEmpty() ? null : got.get(0);
    }

    private List<T> toRoot(String call, T value, int root) {
        return exchange(
                call,
                () -> root < 0 ? List.of() : Collections.singletonList(value),
                () -> member(call, root),
                rank -> rank == root,
                rank -> root == CommState.ROOT);
    }

    /** Gives each remote rank its own of these objects, or the only one. */
    private List<T> toAll(String call, Supplier<List<? extends T>> values) {
        return exchange(call, values, () -> ObjectAgreement.NO_ROOT, rank -> true, rank -> true);
    }

    /** The root's number among the ranks of both groups, if this rank knows it. */
    private int member(String call, int root) {
        if (root == CommState.ROOT || root == Context.PROC_NULL) {
            return root == Context.PROC_NULL ? ObjectAgreement.NO_ROOT : sides.self();
        }
        comm.checkRank(call, "root", root);
        return sides.remote(root);
    }

    /** The suppliers throw for bad arguments. */
    private List<T> exchange(
            String call, Supplier<List<? extends T>> values, IntSupplier root, IntPredicate to, IntPredicate from) {
        byte[][] in = comm.collectives.exclusive(call, () -> {
            List<byte[]> encoded =
                    encoding.encodeTogether(call, values, comm.collectives.checked(call, root::getAsInt));
            List<byte[]> out = new ArrayList<>(Collections.nCopies(sides.size(), new byte[0]));
            IntStream.range(0, sides.remoteSize())
                    .filter(to)
                    .forEach(rank -> out.set(sides.remote(rank), encoded.get(rank % encoded.size())));
            return AllocatingCollectives.alltoallBytes(comm.everyone, Encoding.asBlocks(out));
        });
        return IntStream.range(0, sides.remoteSize())
                .filter(from)
                .mapToObj(rank -> encoding.decodeAndDrop(call, in, sides.remote(rank)))
                .toList();
    }
}
