package org.mpj.collectives;

import java.util.stream.IntStream;
import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Along each dimension of the {@link Hypercube}, neighbours split the blocks that they still hold, and each reduces one half.
 *
 * <p>To keep rank order the nearest ranks must meet first, while to keep the halves in one piece the highest bit must come
 * first. The {@linkplain Hypercube#bitReversed() mirrored} numbering does both.
 *
 * <p>Cost, for a power of two: lg P rounds, (P - 1) n bytes. Otherwise at most two more rounds, and n + b bytes for each
 * pair.
 */
final class HalvingReduceScatter {
    private HalvingReduceScatter() {}

    static void write(Steps steps, Parts input, Span output) {
        Hypercube cube = new Hypercube(steps, 0);
        Parts byCorner = Parts.joined(IntStream.range(0, cube.corners())
                .map(cube::bitReverse)
                .mapToObj(corner -> input.range(cube.firstAt(corner), cube.firstAt(corner + 1)))
                .toList());
        if (cube.isIdle()) {
            cube.foldIn(byCorner.whole(), Span.EMPTY);
            cube.foldOut(output);
            return;
        }
        Steps corners = cube.bitReversed();
        Parts work = byCorner.over(steps.scratch(input.whole().bytes()));
        halve(corners, work.over(cube.foldIn(byCorner.whole(), work.whole())), work);
        Span result = work.get(corners.rank());
        steps.copy(result.slice(Size.ZERO, output.bytes()), output);
        cube.foldOut(result.slice(output.bytes(), result.bytes().minus(output.bytes())));
    }

    /** Leaves each rank's block of the result in its place in {@code work}, which may be the input. */
    static void halve(Steps corners, Parts input, Parts work) {
        int rank = corners.rank();
        Parts partial = input;
        for (int bit = corners.size() / 2; bit > 0; bit /= 2) {
            int peer = rank ^ bit;
            int mine = rank & -bit;
            int theirs = peer & -bit;
            corners.send(peer, partial.range(theirs, theirs + bit));
            corners.receiveInRankOrder(peer, partial.range(mine, mine + bit), work.range(mine, mine + bit));
            corners.await();
            partial = work;
        }
        corners.copy(partial.get(rank), work.get(rank));
    }
}
