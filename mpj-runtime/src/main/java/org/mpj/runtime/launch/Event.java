package org.mpj.runtime.launch;

import org.mpj.runtime.control.Message;

/** What the coordinator learns. */
sealed interface Event {
    /** A rank sent a message. */
    record Said(int rank, Message message) implements Event {}

    /** A rank's process has ended. Comes after all that the rank {@link Said}. */
    record Exited(int rank, int exitCode) implements Event {}

    /** An agent has no rank left, and has handed over all their output. */
    record Stopped() implements Event {}

    /** The launcher itself cannot go on. */
    record Broke(String reason) implements Event {}

    /** The launcher has been told to end, by a signal. */
    record Interrupted() implements Event {}
}
