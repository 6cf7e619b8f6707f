package org.mpj.runtime.launch;

import java.util.List;
import org.mpj.runtime.control.ControlMessage;

/**
 * What the launchers of one world and their server tell each other. The server repeats what happens to a rank to every
 * client, its sender included. So all see the same things in the same order, and blame the same rank.
 */
sealed interface JobMessage {
    /**
     * A client's first message.
     *
     * @param nodes how many nodes it expects, or 0 if it is a plain client, which leaves that to the server
     * @param joinSeconds how long it waits for the others, or 0 for as long as the server does
     * @param hosts the host of each of its ranks
     */
    record Register(int client, int nodes, long joinSeconds, List<String> hosts) implements JobMessage {}

    /** These have yet to come, as in {@code nodes 2-3}. */
    record Waiting(String missing) implements JobMessage {}

    /**
     * All clients have come.
     *
     * @param firstOwn the first rank of the client that hears this
     * @param places where each rank of the world runs
     */
    record Begin(int firstOwn, List<String> places) implements JobMessage {}

    record FromRank(int rank, ControlMessage message) implements JobMessage {}

    record Exited(int rank, int exitCode) implements JobMessage {}

    /** A host is lost, with these ranks. */
    record HostLost(List<Integer> ranks, String what) implements JobMessage {}

    /** A new process has taken the place of a lost rank. What comes of that rank from now on is of the new one. */
    record Replaced(int rank, String place) implements JobMessage {}

    /** To one client: it is to start any replacements of these ranks, since their own client is lost. */
    record Adopt(List<Integer> ranks) implements JobMessage {}

    /** From a client, its last message. From the server, why the client must end. */
    record End(Outcome outcome) implements JobMessage {}
}
