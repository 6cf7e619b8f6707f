package org.mpj.runtime.control;

import java.util.List;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.internal.profile.RankProfile;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.ToSupervisor;
import org.mpj.internal.trace.TraceChunk;
import org.mpj.spi.Contact;

/**
 * What a rank and its launcher tell each other.
 *
 * <pre>
 * launcher                  rank
 *    RankInfo       --&gt;
 *                   &lt;--     Join       \
 *    AllJoined      --&gt;                 | each time the program joins
 *                   &lt;--     Left       /
 *                   &lt;--     Exiting
 * </pre>
 *
 * A rank may send {@link CannotStart}, {@link Threw} or {@link Abort} at any time. Each ends the job. In between, it may send a {@link Spawn} or a
 * {@link DirectoryRequest}, answer a {@link SnapshotRequest}, and send what it has {@link Traced} or {@link Profiled}.
 */
public sealed interface ControlMessage {
    /** What a rank needs to know of its job. {@code crowded} says that its host has more ranks than cores. */
    record RankInfo(String host, int ranksOnHost, boolean crowded, String transport, long agentPid, WorldInfo worldInfo)
            implements ControlMessage {}

    /** The rank wants to join, and waits for {@link AllJoined}. */
    record Join(Contact contact) implements ControlMessage {}

    /** Every rank wants to join. The contacts are in rank order. */
    record AllJoined(List<Contact> contacts) implements ControlMessage {}

    /** The rank wants a new world that connects to {@code port}. Answered by a {@link Reply} of the same id. */
    record Spawn(int id, List<SpawnCommand> commands, String port) implements ControlMessage {}

    /** The rank no longer waits for that world. */
    record CancelSpawn(int id) implements ControlMessage {}

    /** The rank consults the directory of services, and sets a port there if {@code sets}. Answered by a {@link Reply}. */
    record DirectoryRequest(int id, String service, boolean sets, String port) implements ControlMessage {}

    /**
     * To a {@link DirectoryRequest}, the port. To a {@link Spawn}, nothing once the new world has met its parents; or else the cause of its
     * failure, once none of its ranks is left.
     */
    record Reply(int id, String text) implements ControlMessage {}

    /** A spawned rank has met its parents. */
    record ParentsConnected() implements ControlMessage {}

    /** The launcher asks what the rank is doing. Answered by {@link SnapshotReply}. */
    record SnapshotRequest(int round, boolean thorough) implements ControlMessage {}

    record SnapshotReply(int round, RankSnapshot snapshot) implements ControlMessage {}

    /** The next part of the rank's trace. */
    record Traced(RankId who, String host, TraceChunk chunk) implements ControlMessage {}

    /** The rank's profile, as its JVM shuts down. */
    record Profiled(RankId who, int worldSize, RankProfile profile) implements ControlMessage {}

    /** The rank is leaving, with these totals. */
    record LeftWith(CollectiveTotals totals) implements ControlMessage {}

    /** The rank has found this fault on leaving. It counts only if every rank exits with 0. */
    record FailIfAllSucceed(String fault) implements ControlMessage {}

    /** No rank can go on. One that is waiting to leave gives up, so that its exception or exit code shows. */
    record Deadlocked() implements ControlMessage {}

    /** For the job's supervisor. */
    record ForSupervisor(ToSupervisor message) implements ControlMessage {}

    /** From the job's supervisor. It belongs to the job that the last {@link AllJoined} began. */
    record OfSupervisor(FromSupervisor message) implements ControlMessage {}

    /** The rank has left in good order. */
    record Left() implements ControlMessage {}

    /** The program cannot run at all, for a reason that is not peculiar to this rank. */
    record CannotStart(String reason) implements ControlMessage {}

    /**
     * The program threw.
     *
     * @param missingPeer the rank whose absence caused it, or {@link #NO_PEER}, or {@link #UNKNOWN_PEER}
     */
    record Threw(String stackTrace, int missingPeer) implements ControlMessage {
        /** The exception is the rank's own. */
        public static final int NO_PEER = -1;

        /** The exception complains of other ranks, but of no single one. */
        public static final int UNKNOWN_PEER = -2;
    }

    /** The program asks to end the job. */
    record Abort(int exitCode) implements ControlMessage {}

    /**
     * The rank's JVM shuts down.
     *
     * @param descendantPids the processes that descend from it. Once it is gone, nobody else could tell
     * @param signal the number of the SIGTERM or SIGHUP that is the cause; else 0
     */
    record Exiting(List<Long> descendantPids, int signal) implements ControlMessage {}
}
