package org.mpj;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.mpj.internal.engine.Context;
import org.mpj.internal.trace.TraceRecorder;

/** Sets the ranks of a world on one clock, for a trace: the wall clock of rank 0. */
final class Clocks {
    private static final int ROUND_TRIPS = 32;

    private Clocks() {}

    /**
     * What turns this JVM's {@link System#nanoTime()} into nanoseconds since 1970. Collective, if all ranks trace. The
     * processes of a host share that counter, so one rank asks for all of them.
     */
    static long offset(Communicator world) {
        Context context = world.scope.context;
        long own = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - System.nanoTime();
        Map<String, Integer> leaders = new LinkedHashMap<>();
        for (int rank = 0; rank < world.size(); rank++) {
            if (!context.peer(rank).settings().flag(TraceRecorder.PROPERTY, false)) {
                return own;
            }
            leaders.putIfAbsent(context.peer(rank).hostKey(), rank);
        }
        int leader = requireNonNull(leaders.get(context.peer(world.rank()).hostKey()));
        if (world.rank() == 0) {
            leaders.values().stream().skip(1).forEach(asker -> answer(world, asker, own));
        }
        return world.allgather(world.rank() == leader && leader != 0 ? ask(world) : own)[leader];
    }

    private static void answer(Communicator world, int asker, long offset) {
        long[] time = new long[1];
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            world.recv(Buf.of(time), asker, 0);
            time[0] = System.nanoTime() + offset;
            world.send(Buf.of(time), asker, 0);
        }
    }

    /** The answer was given at some moment of the round trip, so the shortest trip tells the most. */
    private static long ask(Communicator world) {
        long shortest = Long.MAX_VALUE;
        long offset = 0;
        long[] time = new long[1];
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            long start = System.nanoTime();
            world.sendrecv(Buf.of(time), 0, 0, Buf.of(time), 0, 0);
            long took = System.nanoTime() - start;
            if (took < shortest) {
                shortest = took;
                offset = time[0] - (start + took / 2);
            }
        }
        return offset;
    }
}
