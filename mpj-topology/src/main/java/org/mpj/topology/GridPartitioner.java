package org.mpj.topology;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.mpj.Comm;

/**
 * Places a grid on hosts by recursive bisection: the hosts are divided in two, and the cells are cut across whichever axis
 * severs the fewest edges.
 */
final class GridPartitioner {
    private final Grid grid;
    private final int[] sizes;
    private final int[] placement;

    private GridPartitioner(Grid grid, int[] present) {
        this.grid = grid;
        this.sizes = RankReordering.sizes(present);
        this.placement = new int[present.length];
    }

    /** Returns the present placement if it finds no better one. */
    static int[] cut(Grid grid, int[] present) {
        GridPartitioner partitioner = new GridPartitioner(grid, present);
        partitioner.place(IntStream.range(0, present.length).boxed().toList(), 0, partitioner.sizes.length);
        return partitioner.crossings(partitioner.placement) < partitioner.crossings(present)
                ? partitioner.placement
                : present;
    }

    private void place(List<Integer> cells, int firstHost, int endHost) {
        int hosts = endHost - firstHost;
        if (hosts == 1) {
            cells.forEach(cell -> placement[cell] = firstHost);
            return;
        }
        // The largest prime factor goes first, while there is most room: nine hosts part as three and six, six as two
        // and four.
        int factor = largestPrimeFactor(hosts);
        int middle = firstHost + hosts / factor * (factor / 2);
        int count = Arrays.stream(sizes, firstHost, middle).sum();
        List<Integer> best = cells;
        long fewest = Long.MAX_VALUE;
        for (int axis = 0; axis < grid.axes(); axis++) {
            List<Integer> sorted = sortedAlong(axis, cells);
            long severed = edgesBetween(sorted.subList(0, count), sorted.subList(count, sorted.size()));
            if (severed < fewest) {
                fewest = severed;
                best = sorted;
            }
        }
        place(best.subList(0, count), firstHost, middle);
        place(best.subList(count, best.size()), middle, endHost);
    }

    private static int largestPrimeFactor(int number) {
        int smallest = IntStream.rangeClosed(2, number)
                .filter(d -> number % d == 0)
                .findFirst()
                .orElseThrow();
        return smallest == number ? number : largestPrimeFactor(number / smallest);
    }

    private List<Integer> sortedAlong(int axis, List<Integer> cells) {
        Comparator<Integer> order = Comparator.comparingInt(cell -> grid.coords(cell)[axis]);
        return cells.stream()
                .sorted(order.thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    private long edgesBetween(List<Integer> some, List<Integer> others) {
        Set<Integer> far = new HashSet<>(others);
        return some.stream()
                .flatMapToInt(cell -> Arrays.stream(grid.neighbors(cell)))
                .filter(far::contains)
                .count();
    }

    private long crossings(int[] hostOf) {
        return IntStream.range(0, hostOf.length)
                .mapToLong(cell -> Arrays.stream(grid.neighbors(cell))
                        .filter(other -> other != Comm.PROC_NULL && hostOf[other] != hostOf[cell])
                        .count())
                .sum();
    }
}
