package org.mpj.compat.mpijava;

import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import org.mpj.Communicator;
import org.mpj.ObjectCommunicator;

/** The reductions for {@code MPI.OBJECT}. As in MPJ Express, a result that only this rank adds to is its own objects, not copies. */
public final class ObjectReductions {
    private final Communicator comm;
    private final ObjectCommunicator<Object[]> objects;

    public ObjectReductions(Communicator comm) {
        this.comm = comm;
        this.objects = comm.objects(ObjectMessages.CODEC);
    }

    public void reduce(ArraySlice mine, ArraySlice result, BinaryOperator<Object[]> op, int root) {
        Object[] own = mine.pick();
        objects.reduce(own, op, root).ifPresent(combined -> result.put(comm.size() == 1 ? own : combined));
    }

    public void allreduce(ArraySlice mine, ArraySlice result, BinaryOperator<Object[]> op) {
        result.put(combineAll(mine, op));
    }

    /** This rank's result starts at item {@code first} of the whole. */
    public void reduceScatter(ArraySlice mine, ArraySlice result, long first, BinaryOperator<Object[]> op) {
        long size = mine.map().size();
        result.put(Arrays.copyOfRange(
                combineAll(mine, op), (int) (first * size), (int) ((first + result.count()) * size)));
    }

    private Object[] combineAll(ArraySlice mine, BinaryOperator<Object[]> op) {
        return comm.size() == 1 ? mine.pick() : objects.allreduce(mine.pick(), op);
    }

    public void scan(ArraySlice mine, ArraySlice result, BinaryOperator<Object[]> op) {
        Object[] own = mine.pick();
        List<Object[]> all = objects.allgather(own);
        result.put(
                comm.rank() == 0
                        ? own
                        : all.stream().limit(comm.rank() + 1L).reduce(op).orElseThrow());
    }
}
