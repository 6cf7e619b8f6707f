package org.mpj.internal.report;

import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What one rank is doing at one moment.
 *
 * @param id its process's identity; empty if it is not in the job
 * @param activity differs between two moments if any of its threads has done anything in between
 * @param doings what its threads wait for, or else where they are
 * @param unreceived the messages that have come and that no receive has taken
 * @param awaited the processes that its threads wait for
 * @param traffic one for each process that it is linked to
 * @param foreigners the processes of other worlds that might yet send to it
 */
public record RankSnapshot(
        String id,
        State state,
        long activity,
        List<ReportLine> doings,
        List<ReportLine> unreceived,
        List<String> awaited,
        List<Traffic> traffic,
        List<String> foreigners) {

    public static final RankSnapshot LEFT = of(State.LEFT, List.of(ReportLine.of("has left the job")));
    public static final RankSnapshot NOT_JOINED = busy("has not joined the job");

    public enum State {
        /** It may go on by itself. */
        BUSY,
        /** Only a message could make it go on. */
        STUCK,
        LEFT
    }

    /** How many frames have gone to a peer, and come from it. */
    public record Traffic(String peer, long sent, long received) {}

    /** Whether nothing is on its way from the other to this one. */
    boolean hasAllFrom(RankSnapshot other) {
        return frames(other.id, Traffic::received) == other.frames(id, Traffic::sent);
    }

    private long frames(String peer, ToLongFunction<Traffic> direction) {
        return traffic.stream()
                .filter(link -> link.peer.equals(peer))
                .mapToLong(direction)
                .sum();
    }

    public static RankSnapshot busy(String doing) {
        return of(State.BUSY, List.of(ReportLine.of(doing)));
    }

    public static RankSnapshot of(State state, List<ReportLine> doings) {
        return new RankSnapshot("", state, 0, doings, List.of(), List.of(), List.of(), List.of());
    }
}
