package org.mpj.runtime.launch;

import org.mpj.runtime.agent.AgentEvent;
import org.mpj.runtime.hosts.Host;

/** What the coordinator learns. */
sealed interface CoordinatorEvent {
    record FromAgent(AgentEvent event) implements CoordinatorEvent {}

    record FromServer(JobMessage message) implements CoordinatorEvent {}

    /**
     * A host's agent could not be started, or is gone.
     *
     * @param withOutput whether it had yet to hand over the output of a rank that has exited with 0
     */
    record AgentLost(Host host, String what, boolean withOutput) implements CoordinatorEvent {}

    /** The launcher itself cannot go on. */
    record LauncherFailed(String reason) implements CoordinatorEvent {}

    /** A thread of the launcher has thrown, so the events that it should send may never come. */
    record ThreadFailed(String reason) implements CoordinatorEvent {}

    /** The launcher has been told to end, by a signal. */
    record Interrupted() implements CoordinatorEvent {}

    /** The process that has spawned the job, and is none of its ranks, has failed. */
    record ParentFailed() implements CoordinatorEvent {}
}
