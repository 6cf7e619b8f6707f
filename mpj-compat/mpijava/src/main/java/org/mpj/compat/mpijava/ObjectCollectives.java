package org.mpj.compat.mpijava;

import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import org.mpj.Communicator;
import org.mpj.ObjectCommunicator;

/** The collectives for {@code MPI.OBJECT}. A list of parts is empty where only the root has one. */
public final class ObjectCollectives {
    private final Communicator comm;
    private final ObjectCommunicator<Object[]> objects;

    public ObjectCollectives(Communicator comm) {
        this.comm = comm;
        this.objects = comm.objects(ObjectMessages.CODEC);
    }

    public void bcast(Part data, int root) {
        if (comm.rank() == root) {
            objects.bcast(data.pick(), root);
        } else {
            data.put(objects.bcast(null, root));
        }
    }

    public void gather(Part mine, List<Part> all, int root) {
        put(objects.gather(mine.pick(), root), all);
    }

    public void scatter(List<Part> all, Part mine, int root) {
        mine.put(objects.scatter(pick(all), root));
    }

    public void allgather(Part mine, List<Part> all) {
        put(objects.allgather(mine.pick()), all);
    }

    public void alltoall(List<Part> out, List<Part> in) {
        put(objects.alltoall(pick(out)), in);
    }

    public void reduce(Part mine, Part result, BinaryOperator<Object[]> op, int root) {
        objects.reduce(mine.pick(), op, root).ifPresent(result::put);
    }

    public void allreduce(Part mine, Part result, BinaryOperator<Object[]> op) {
        result.put(objects.allreduce(mine.pick(), op));
    }

    /** This rank's result starts at item {@code first} of the whole. */
    public void reduceScatter(Part mine, Part result, long first, BinaryOperator<Object[]> op) {
        long size = mine.shape().size();
        result.put(Arrays.copyOfRange(
                objects.allreduce(mine.pick(), op), (int) (first * size), (int) ((first + result.count()) * size)));
    }

    public void scan(Part mine, Part result, BinaryOperator<Object[]> op) {
        result.put(objects.allgather(mine.pick()).stream()
                .limit(comm.rank() + 1L)
                .reduce(op)
                .orElseThrow());
    }

    private static List<Object[]> pick(List<Part> parts) {
        return parts.stream().map(Part::pick).toList();
    }

    private static void put(List<Object[]> received, List<Part> parts) {
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).put(received.get(i));
        }
    }
}
