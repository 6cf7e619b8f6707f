package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.trace.TraceRecorder;

/** Sets the ranks of a world on one clock, for a trace: the wall clock of rank 0. */
final class Clocks {
    private static final int ROUND_TRIPS = 32;

    private Clocks() {}

    /**
     * What turns this JVM's {@link System#nanoTime()} into nanoseconds since 1970. Collective, if all ranks trace. The
     * processes of a host share that counter, so one rank asks for all of them.
     */
    static long offset(CommState world) {
        Context context = world.context;
        long own = TraceRecorder.wallClockOffset();
        Map<String, Integer> leaders = new LinkedHashMap<>();
        for (int rank = 0; rank < world.size(); rank++) {
            if (!context.peer(rank).contact().settings().flag(TraceRecorder.PROPERTY, false)) {
                return own;
            }
            leaders.putIfAbsent(context.peer(rank).contact().hostKey(), rank);
        }
        int leader =
                requireNonNull(leaders.get(context.peer(world.rank()).contact().hostKey()));
        if (world.rank() == 0) {
            leaders.values().stream().skip(1).forEach(asker -> answer(world, asker, own));
        }
        return InternalCollectives.allgather(world, world.rank() == leader && leader != 0 ? ask(world) : own)[leader];
    }

    private static void answer(CommState world, int asker, long offset) {
        long[] time = new long[1];
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            world.pointToPoint.recv(Data.of(time), asker, 0, Envelope::bytes);
            time[0] = System.nanoTime() + offset;
            world.pointToPoint.send(Data.of(time), asker, 0, PointToPoint.Mode.STANDARD);
        }
    }

    /** The answer was given at some moment of the round trip, so the shortest trip tells the most. */
    private static long ask(CommState world) {
        long shortest = Long.MAX_VALUE;
        long offset = 0;
        long[] time = new long[1];
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            long start = System.nanoTime();
            world.pointToPoint.sendrecv(Data.of(time), 0, 0, Data.of(time), 0, 0, Envelope::bytes);
            long took = System.nanoTime() - start;
            if (took < shortest) {
                shortest = took;
                offset = time[0] - (start + took / 2);
            }
        }
        return offset;
    }
}
