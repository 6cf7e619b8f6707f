package org.mpj.examples.life;

import java.util.ArrayList;
import java.util.List;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.topology.Graph;

/**
 * Fills a tile's halo from its eight neighbours, in three ways. In each direction the tile sends its edge, and receives
 * into the halo on the opposite side.
 */
public final class Halos implements AutoCloseable {
    /** The ways to exchange. */
    public enum Method {
        /** One neighbour collective on a weighted graph. */
        COLLECTIVE,
        /** Eight isends and eight irecvs. */
        NONBLOCKING,
        /** The same sixteen, set up once. */
        PERSISTENT
    }

    private final int[] destinations = new int[8];
    private final int[] sources = new int[8];
    private final List<Buf<byte[]>> edges = new ArrayList<>();
    private final List<Buf<byte[]>> halos = new ArrayList<>();
    private final Graph graph;

    /** Describes the neighbours. Collective. */
    public Halos(Tile tile) {
        int rows = tile.size[0];
        int columns = tile.size[1];
        for (int down = -1; down <= 1; down++) {
            for (int right = -1; right <= 1; right++) {
                if (down != 0 || right != 0) {
                    int[] extent = {down == 0 ? rows : 1, right == 0 ? columns : 1};
                    destinations[edges.size()] = tile.grid().neighbor(down, right);
                    sources[edges.size()] = tile.grid().neighbor(-down, -right);
                    edges.add(tile.box(new int[] {down > 0 ? rows : 1, right > 0 ? columns : 1}, extent));
                    halos.add(tile.box(new int[] {haloAt(down, rows), haloAt(right, columns)}, extent));
                }
            }
        }
        int[] weights = edges.stream().mapToInt(edge -> (int) edge.sizeBytes()).toArray();
        graph = Graph.over(tile.grid().comm())
                .sources(sources)
                .destinations(destinations)
                .weights(weights, weights)
                .create();
    }

    /** Along one axis, where cells that move in this direction arrive. */
    private static int haloAt(int direction, int length) {
        return direction > 0 ? 0 : direction < 0 ? length + 1 : 1;
    }

    /** Returns what does one exchange. */
    public Runnable exchange(Method method) {
        return switch (method) {
            case COLLECTIVE -> collective();
            case NONBLOCKING -> this::nonblocking;
            case PERSISTENT -> persistent();
        };
    }

    private Runnable collective() {
        Blocks<byte[]> out = Blocks.of(edges);
        Blocks<byte[]> in = Blocks.of(halos);
        return () -> graph.neighborAlltoallv(out, in);
    }

    /** The direction is the tag, since on a small torus one rank is the neighbour in several. */
    private void nonblocking() {
        List<Request> requests = new ArrayList<>();
        for (int direction = 0; direction < 8; direction++) {
            requests.add(graph.comm().irecv(halos.get(direction), sources[direction], direction));
            requests.add(graph.comm().isend(edges.get(direction), destinations[direction], direction));
        }
        Request.awaitAll(requests);
    }

    private Runnable persistent() {
        List<PersistentRequest> requests = new ArrayList<>();
        for (int direction = 0; direction < 8; direction++) {
            requests.add(graph.comm().recvInit(halos.get(direction), sources[direction], direction));
            requests.add(graph.comm().sendInit(edges.get(direction), destinations[direction], direction));
        }
        return () -> {
            PersistentRequest.startAll(requests);
            Request.awaitAll(requests);
        };
    }

    @Override
    public void close() {
        graph.close();
    }
}
