package org.mpj.compat.mpijava;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.ObjectCommunicator;
import org.mpj.compat.shared.Exchange;
import org.mpj.compat.shared.ExchangePattern;

/**
 * The collectives that only move data, of values or of objects. A list of slices is empty where only the root has one. Each
 * method returns its last step, which is local and puts what has come into the program's array.
 *
 * <p>Two things follow MPJ Express. Where received blocks overlap, the higher rank's wins, except that a rank copies its own block
 * first in an allgather and last elsewhere. And the objects of that block are the program's own, not copies.
 */
public final class DataMovement {
    private final Communicator comm;
    private final ObjectCommunicator<Object[]> objects;

    public DataMovement(Communicator comm) {
        this.comm = comm;
        this.objects = comm.objects(ObjectMessages.CODEC);
    }

    public Runnable bcast(ArraySlice data, int root) {
        boolean isRoot = comm.rank() == root;
        if (!data.holdsObjects()) {
            List<ArraySlice> one = List.of(data);
            return values(
                    ExchangePattern.bcast(root), isRoot ? one : List.of(), isRoot ? List.of() : one, turn -> turn);
        }
        Object[] received = objects.bcast(isRoot ? data.pick() : null, root);
        return isRoot ? () -> {} : () -> data.put(received);
    }

    public Runnable gather(ArraySlice mine, List<ArraySlice> all, int root) {
        if (!mine.holdsObjects()) {
            return values(ExchangePattern.gather(root), List.of(mine), all, this::ownLast);
        }
        Object[] own = mine.pick();
        List<Object[]> received = objects.gather(comm.rank() == root ? new Object[0] : own, root);
        return () -> put(received, own, all, this::ownLast);
    }

    public Runnable scatter(List<ArraySlice> all, ArraySlice mine, int root) {
        if (!mine.holdsObjects()) {
            return values(ExchangePattern.scatter(root), all, List.of(mine), turn -> turn);
        }
        Object[] received = objects.scatter(pickOthers(all), root);
        return () -> mine.put(comm.rank() == root ? all.get(root).pick() : received);
    }

    public Runnable allgather(ArraySlice mine, List<ArraySlice> all) {
        if (!mine.holdsObjects()) {
            return values(ExchangePattern.ALLGATHER, List.of(mine), all, this::ownFirst);
        }
        Object[] own = mine.pick();
        List<Object[]> received = objects.allgather(own);
        return () -> put(received, own, all, this::ownFirst);
    }

    public Runnable alltoall(List<ArraySlice> out, List<ArraySlice> in) {
        if (!out.get(0).holdsObjects()) {
            return values(ExchangePattern.ALLTOALL, out, in, this::ownLast);
        }
        Object[] own = out.get(comm.rank()).pick();
        List<Object[]> received = objects.alltoall(pickOthers(out));
        return () -> put(received, own, in, this::ownLast);
    }

    private Runnable values(
            ExchangePattern pattern, List<ArraySlice> out, List<ArraySlice> in, IntUnaryOperator order) {
        List<Buf<?>> blocks = new ArrayList<>(out.size());
        out.forEach(slice -> blocks.add(slice.view()));
        List<Buf<?>> rooms = new ArrayList<>(in.size());
        in.forEach(slice -> rooms.add(slice.room()));
        Exchange exchange = new Exchange(comm, pattern, blocks, rooms).run();
        return () -> exchange.deliver(order);
    }

    /** This rank's own objects do not travel. */
    private List<Object[]> pickOthers(List<ArraySlice> slices) {
        List<Object[]> picked = new ArrayList<>(slices.size());
        for (int rank = 0; rank < slices.size(); rank++) {
            Object[] block = slices.get(rank).pick();
            picked.add(rank == comm.rank() ? new Object[0] : block);
        }
        return picked;
    }

    private void put(List<Object[]> received, Object[] own, List<ArraySlice> slices, IntUnaryOperator order) {
        for (int turn = 0; turn < slices.size(); turn++) {
            int rank = order.applyAsInt(turn);
            slices.get(rank).put(rank == comm.rank() ? own : received.get(rank));
        }
    }

    private int ownFirst(int turn) {
        return turn == 0 ? comm.rank() : turn <= comm.rank() ? turn - 1 : turn;
    }

    private int ownLast(int turn) {
        return turn == comm.size() - 1 ? comm.rank() : turn < comm.rank() ? turn : turn + 1;
    }
}
