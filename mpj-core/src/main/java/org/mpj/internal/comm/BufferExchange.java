package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.schedule.Collective;

/** The sparse exchange of buffers, which are received into new arrays. */
public final class BufferExchange {
    private BufferExchange() {}

    /**
     * Returns the arrays by source. A null argument fails the call on every rank.
     *
     * @param <B> the program's type of buffer
     */
    public static <B> SortedMap<Integer, Object> run(
            CommState comm, Map<Integer, B> out, Function<B, Data> dataOf, @Nullable Primitive element) {
        SortedMap<Integer, ArrayData> in = SparseExchange.run(
                comm,
                Collective.EXCHANGE,
                () -> {
                    requireNonNull(element, "the element is null");
                    return messages(comm, out, dataOf);
                },
                bytes -> ArrayData.allocate(requireNonNull(element), bytes >> element.shift));
        SortedMap<Integer, Object> arrays = new TreeMap<>();
        in.forEach((source, data) -> arrays.put(source, data.storage().identity()));
        return arrays;
    }

    private static <B> Map<Integer, Data> messages(CommState comm, Map<Integer, B> out, Function<B, Data> dataOf) {
        Map<Integer, Data> messages = new TreeMap<>();
        out.forEach((dest, buffer) -> {
            if (dest != Context.PROC_NULL) {
                comm.checkRank(SparseExchange.CALL, "destination", dest);
                messages.put(
                        dest, dataOf.apply(requireNonNull(buffer, () -> "the buffer for rank " + dest + " is null")));
            }
        });
        return messages;
    }
}
