package org.mpj.compat.mpijava;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.ObjectCommunicator;
import org.mpj.compat.shared.Exchange;
import org.mpj.compat.shared.Pattern;

/**
 * The collectives that only move data, of values or of objects. A list of parts is empty where only the root has one. Each
 * method returns its last step, which is local and puts what has come into the program's array.
 *
 * <p>Two things follow MPJ Express. Where received blocks overlap, the higher rank's wins, except that a rank copies its own block
 * first in an allgather and last elsewhere. And the objects of that block are the program's own, not copies.
 */
public final class Moves {
    private final Communicator comm;
    private final ObjectCommunicator<Object[]> objects;

    public Moves(Communicator comm) {
        this.comm = comm;
        this.objects = comm.objects(ObjectMessages.CODEC);
    }

    public Runnable bcast(Part data, int root) {
        boolean isRoot = comm.rank() == root;
        if (!data.holdsObjects()) {
            List<Part> one = List.of(data);
            return values(Pattern.bcast(root), isRoot ? one : List.of(), isRoot ? List.of() : one, turn -> turn);
        }
        Object[] received = objects.bcast(isRoot ? data.pick() : null, root);
        return isRoot ? () -> {} : () -> data.put(received);
    }

    public Runnable gather(Part mine, List<Part> all, int root) {
        if (!mine.holdsObjects()) {
            return values(Pattern.gather(root), List.of(mine), all, this::ownLast);
        }
        Object[] own = mine.pick();
        List<Object[]> received = objects.gather(comm.rank() == root ? new Object[0] : own, root);
        return () -> put(received, own, all, this::ownLast);
    }

    public Runnable scatter(List<Part> all, Part mine, int root) {
        if (!mine.holdsObjects()) {
            return values(Pattern.scatter(root), all, List.of(mine), turn -> turn);
        }
        Object[] received = objects.scatter(pickOthers(all), root);
        return () -> mine.put(comm.rank() == root ? all.get(root).pick() : received);
    }

    public Runnable allgather(Part mine, List<Part> all) {
        if (!mine.holdsObjects()) {
            return values(Pattern.ALLGATHER, List.of(mine), all, this::ownFirst);
        }
        Object[] own = mine.pick();
        List<Object[]> received = objects.allgather(own);
        return () -> put(received, own, all, this::ownFirst);
    }

    public Runnable alltoall(List<Part> out, List<Part> in) {
        if (!out.get(0).holdsObjects()) {
            return values(Pattern.ALLTOALL, out, in, this::ownLast);
        }
        Object[] own = out.get(comm.rank()).pick();
        List<Object[]> received = objects.alltoall(pickOthers(out));
        return () -> put(received, own, in, this::ownLast);
    }

    private Runnable values(Pattern pattern, List<Part> out, List<Part> in, IntUnaryOperator order) {
        List<Buf<?>> blocks = new ArrayList<>(out.size());
        out.forEach(part -> blocks.add(part.view()));
        List<Buf<?>> rooms = new ArrayList<>(in.size());
        in.forEach(part -> rooms.add(part.room()));
        Exchange exchange = new Exchange(comm, pattern, blocks, rooms).run();
        return () -> exchange.deliver(order);
    }

    /** This rank's own objects do not travel. */
    private List<Object[]> pickOthers(List<Part> parts) {
        List<Object[]> picked = new ArrayList<>(parts.size());
        for (int rank = 0; rank < parts.size(); rank++) {
            Object[] block = parts.get(rank).pick();
            picked.add(rank == comm.rank() ? new Object[0] : block);
        }
        return picked;
    }

    private void put(List<Object[]> received, Object[] own, List<Part> parts, IntUnaryOperator order) {
        for (int turn = 0; turn < parts.size(); turn++) {
            int rank = order.applyAsInt(turn);
            parts.get(rank).put(rank == comm.rank() ? own : received.get(rank));
        }
    }

    private int ownFirst(int turn) {
        return turn == 0 ? comm.rank() : turn <= comm.rank() ? turn - 1 : turn;
    }

    private int ownLast(int turn) {
        return turn == comm.size() - 1 ? comm.rank() : turn < comm.rank() ? turn : turn + 1;
    }
}
