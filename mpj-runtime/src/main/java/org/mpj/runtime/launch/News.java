package org.mpj.runtime.launch;

import org.mpj.runtime.agent.Event;
import org.mpj.runtime.hosts.Host;

/** What the coordinator learns. */
sealed interface News {
    record FromAgent(Event event) implements News {}

    /** A host's agent could not be started, or is gone. An {@link Event.Stopped} follows for it. */
    record Lost(Host host, String what) implements News {}

    /** The launcher itself cannot go on. */
    record Broke(String reason) implements News {}

    /** The launcher has been told to end, by a signal. */
    record Interrupted() implements News {}
}
