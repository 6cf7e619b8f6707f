package org.mpj.internal.objects;

import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.schedule.Sides;

/**
 * The collectives on objects. {@code org.mpj.ObjectCommunicator} documents them.
 *
 * @param <T> the type of the objects
 */
public sealed interface ObjectCollectives<T> permits IntraObjects, InterObjects {
    static <T> ObjectCollectives<T> of(Encoding<T> encoding) {
        Sides sides = encoding.comm.sides;
        return sides == null ? new IntraObjects<>(encoding) : new InterObjects<>(encoding, sides);
    }

    @Nullable
    T bcast(@Nullable T value, int root);

    @Nullable
    T scatter(@Nullable List<? extends T> values, int root);

    List<T> gather(T value, int root);

    List<T> allgather(T value);

    List<T> alltoall(List<? extends T> values);

    Optional<T> reduce(T value, BinaryOperator<T> operator, int root);

    T allreduce(T value, BinaryOperator<T> operator);
}
