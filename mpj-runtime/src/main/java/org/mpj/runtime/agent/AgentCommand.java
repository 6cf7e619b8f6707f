package org.mpj.runtime.agent;

import java.util.List;
import java.util.function.Consumer;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.WorldInfo;

/** What the coordinator asks of an agent. */
public sealed interface AgentCommand {
    /**
     * One process to start.
     *
     * @param process its number among all processes of the job
     */
    record Assignment(int process, int rank) {
        /** Reports that this process will never run. */
        public void refuse(String reason, Consumer<AgentEvent> events) {
            events.accept(new AgentEvent.FromRank(process, new ControlMessage.CannotStart(reason)));
            events.accept(new AgentEvent.Exited(process, 1));
            events.accept(new AgentEvent.OutputEnded(process));
        }
    }

    /**
     * Start these processes. Each is answered by an {@link AgentEvent.Exited}, even if it never ran.
     *
     * @param host the name by which the job knows the host
     * @param load how many processes of the job the host then has
     */
    record Start(Program program, List<Assignment> assignments, String host, int load, WorldInfo worldInfo)
            implements AgentCommand {}

    /** End these processes and their descendants, even if their {@link Start} is still under way. */
    record Kill(List<Integer> processes) implements AgentCommand {}

    /** Pass a message to these processes. */
    record Forward(List<Integer> processes, ControlMessage message) implements AgentCommand {}

    /** More of the standard input of process 0; nothing for its end. Answered by {@link AgentEvent.InputAck}. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    record Input(byte[] bytes) implements AgentCommand {}

    /** An {@link AgentEvent.OutputChunk} has been written out. */
    record OutputAck() implements AgentCommand {}

    /** Likewise for a piece of a trace. */
    record TraceAck() implements AgentCommand {}

    /**
     * Finish, and answer with {@link AgentEvent.Stopped}.
     *
     * @param kill whether to end the ranks and their descendants; otherwise every rank has exited already
     */
    record Stop(boolean kill) implements AgentCommand {}
}
