package org.mpj.examples;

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
            long token = 0;
            for (int lap = 0; lap < laps; lap++) {
                if (rank == 0) {
                    world.send(token, next, TAG);
                    token = world.recvLong(previous, TAG);
                } else {
                    world.send(world.recvLong(previous, TAG) + rank, next, TAG);
                }
            }
            if (rank == 0) {
                if (token != (long) laps * size * (size - 1) / 2) {
                    throw new IllegalStateException("the token came back as " + token);
                }
                System.out.println("the token is " + token + " after " + laps + " laps of " + size + " ranks");
            }
        });
    }
}
