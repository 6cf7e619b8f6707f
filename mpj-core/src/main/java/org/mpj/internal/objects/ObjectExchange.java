package org.mpj.internal.objects;

import static org.mpj.internal.comm.SparseExchange.CALL;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.SparseExchange;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Sides;

/** The sparse exchange of objects. Those for one rank travel as one {@link Batch}; those that stay are not encoded. */
public final class ObjectExchange {
    private ObjectExchange() {}

    public static <T> List<T> run(
            Encoding<T> encoding, Collection<? extends T> values, ToIntFunction<? super T> owner) {
        CommState comm = encoding.comm;
        List<T> staying = new ArrayList<>();
        SortedMap<Integer, Scratch> in = SparseExchange.run(
                comm, Collective.OBJECT_EXCHANGE, () -> encode(encoding, values, owner, staying), Scratch::new);
        List<T> result = new ArrayList<>(staying.size());
        int self = comm.everyone.rank();
        decode(encoding, in.headMap(self), result);
        result.addAll(staying);
        decode(encoding, in.tailMap(self), result);
        return result;
    }

    private static <T> Map<Integer, Data> encode(
            Encoding<T> encoding, Collection<? extends T> values, ToIntFunction<? super T> owner, List<T> staying) {
        CommState comm = encoding.comm;
        Sides sides = comm.sides;
        Map<Integer, Batch> batches = new TreeMap<>();
        long begun = Profiler.beginEncoding();
        for (T value : values) {
            int rank = owner.applyAsInt(value);
            if (sides == null && rank == comm.rank()) {
                staying.add(value);
            } else {
                comm.checkRank(CALL, "owner", rank);
                batches.computeIfAbsent(sides == null ? rank : sides.remote(rank), dest -> new Batch())
                        .add(encoding.encodeUntimed(CALL, value));
            }
        }
        Map<Integer, Data> messages = new TreeMap<>();
        batches.forEach((dest, batch) -> messages.put(dest, batch.finish()));
        Profiler.endEncoding(begun);
        return messages;
    }

    private static <T> void decode(Encoding<T> encoding, Map<Integer, Scratch> messages, List<T> result) {
        long begun = Profiler.beginEncoding();
        for (Scratch message : messages.values()) {
            Batch.forEach(message, bytes -> result.add(encoding.decodeUntimed(CALL, ByteBuffer.wrap(bytes), null)));
        }
        Profiler.endEncoding(begun);
    }
}
