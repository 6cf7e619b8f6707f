package org.mpj.runtime.launch;

import org.mpj.runtime.agent.Event;
import org.mpj.runtime.hosts.Host;

/** What the coordinator learns. */
sealed interface News {
    record FromAgent(Event event) implements News {}

    record FromServer(Talk talk) implements News {}

    /**
     * A host's agent could not be started, or is gone.
     *
     * @param withOutput whether it had yet to hand over the output of a rank that has exited
     */
    record Lost(Host host, String what, boolean withOutput) implements News {}

    /** The launcher itself cannot go on. */
    record Broke(String reason) implements News {}

    /** The launcher has been told to end, by a signal. */
    record Interrupted() implements News {}

    /** The process that has spawned the job, and is none of its ranks, has failed. */
    record ParentFailed() implements News {}
}
