package org.mpj.examples;

import org.mpj.Buf;
import org.mpj.Mpj;

/** Passes a token round all ranks. Each adds its rank. */
public final class Ring {
    private static final int TAG = 0;

    private Ring() {}

    /** Takes the number of laps; 10 by default. */
    public static void main(String[] args) {
        int laps = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        Mpj.run(world -> {
            int rank = world.rank();
            int size = world.size();
            int next = (rank + 1) % size;
            int previous = (rank + size - 1) % size;
            long[] token = {0};
            for (int lap = 0; lap < laps; lap++) {
                if (rank == 0) {
                    world.send(Buf.of(token), next, TAG);
                    world.recv(Buf.of(token), previous, TAG);
                } else {
                    world.recv(Buf.of(token), previous, TAG);
                    token[0] += rank;
                    world.send(Buf.of(token), next, TAG);
                }
            }
            if (rank == 0) {
                if (token[0] != (long) laps * size * (size - 1) / 2) {
                    throw new IllegalStateException("the token came back as " + token[0]);
                }
                System.out.println("the token is " + token[0] + " after " + laps + " laps of " + size + " ranks");
            }
        });
    }
}
