package org.mpj.runtime.control;

import java.util.List;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.trace.TraceChunk;
import org.mpj.spi.Contact;

/**
 * What a rank and its launcher tell each other.
 *
 * <pre>
 * launcher                  rank
 *    Place          --&gt;
 *                   &lt;--     Meet       \
 *    Met            --&gt;                 | each time the program joins
 *                   &lt;--     Left       /
 *                   &lt;--     Exiting
 * </pre>
 *
 * A rank may send {@link CannotStart}, {@link Threw} or {@link Abort} at any time. Each ends the job. In between, it may ask for a {@link Spawn} or {@link Consult} the
 * directory, answer an {@link Ask}, and send what it has {@link Traced}.
 */
public sealed interface Message {
    /** What a rank needs to know of its job. {@code crowded} says that its host has more ranks than cores. */
    record Place(
            String host, int ranksOnHost, boolean crowded, String transport, long agentPid, Surroundings surroundings)
            implements Message {}

    /** The rank wants to join, and waits for {@link Met}. */
    record Meet(Contact contact) implements Message {}

    /** Every rank wants to join. The contacts are in rank order. */
    record Met(List<Contact> contacts) implements Message {}

    /** The rank wants a new world that connects to {@code port}. Answered by a {@link Reply} of the same id. */
    record Spawn(int id, List<SpawnCommand> recipes, String port) implements Message {}

    /** The rank no longer waits for that world. */
    record Abandon(int id) implements Message {}

    /** The rank consults the directory of services, and sets a port there if {@code sets}. Answered by a {@link Reply}. */
    record Consult(int id, String service, boolean sets, String port) implements Message {}

    /**
     * To a {@link Consult}, the port. To a {@link Spawn}, nothing once the new world has met its parents; or else the cause of its
     * failure, once none of its ranks is left.
     */
    record Reply(int id, String text) implements Message {}

    /** A spawned rank has met its parents. */
    record Joined() implements Message {}

    /** The launcher asks what the rank is doing. Answered by {@link Stands}. */
    record Ask(int round, boolean thorough) implements Message {}

    record Stands(int round, RankSnapshot snapshot) implements Message {}

    /** The next part of the rank's trace. */
    record Traced(RankId who, String host, TraceChunk chunk) implements Message {}

    /** The rank is leaving, with these totals. */
    record LeftWith(CollectiveTotals totals) implements Message {}

    /** The rank has found this fault on leaving. It counts only if every rank exits with 0. */
    record FailIfAllSucceed(String fault) implements Message {}

    /** No rank can go on. One that is waiting to leave gives up, so that its exception or exit code shows. */
    record Deadlocked() implements Message {}

    /** The rank has left in good order. */
    record Left() implements Message {}

    /** The program cannot run at all, for a reason that is not peculiar to this rank. */
    record CannotStart(String reason) implements Message {}

    /**
     * The program threw.
     *
     * @param missingPeer the rank whose absence caused it, or {@link #NO_PEER}, or {@link #UNKNOWN_PEER}
     */
    record Threw(String stackTrace, int missingPeer) implements Message {
        /** The exception is the rank's own. */
        public static final int NO_PEER = -1;

        /** The exception complains of other ranks, but of no single one. */
        public static final int UNKNOWN_PEER = -2;
    }

    /** The program asks to end the job. */
    record Abort(int exitCode) implements Message {}

    /** The rank's JVM shuts down, and these processes descend from it. Once it is gone, nobody else could tell. */
    record Exiting(List<Long> descendantPids) implements Message {}
}
