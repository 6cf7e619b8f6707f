package org.mpj.collectives;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Bruck's algorithm, for short blocks of one size. A block that has to go d ranks ahead, round a ring, takes one hop for
 * each bit of d. All that take the same hop travel together.
 *
 * <p>Cost: lg P rounds, at most b P (P / 2) lg P bytes.
 */
final class BruckAlltoall {
    private BruckAlltoall() {}

    static void write(Steps steps, Parts out, Parts in) {
        int rank = steps.rank();
        int size = steps.size();
        Span[] byDistance = new Span[size];
        Arrays.setAll(byDistance, distance -> out.get((rank + distance) % size));
        steps.copy(byDistance[0], in.get(rank));
        for (int hop = 1; hop < size; hop *= 2) {
            List<Span> leaving = new ArrayList<>();
            List<Span> arriving = new ArrayList<>();
            for (int distance = hop; distance < size; distance = (distance + 1) | hop) {
                leaving.add(byDistance[distance]);
                boolean lastHop = distance < 2 * hop;
                byDistance[distance] =
                        lastHop ? in.get((rank - distance + size) % size) : steps.scratch(byDistance[distance].bytes());
                arriving.add(byDistance[distance]);
            }
            steps.send((rank + hop) % size, Span.join(leaving));
            steps.receive((rank - hop + size) % size, Span.join(arriving));
            steps.await();
        }
    }
}
