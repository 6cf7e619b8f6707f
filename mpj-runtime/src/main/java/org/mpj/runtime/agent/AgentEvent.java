package org.mpj.runtime.agent;

import org.mpj.runtime.control.ControlMessage;

/** What an agent reports. */
public sealed interface AgentEvent {
    /** Whether it is a piece of a trace, which like output is answered by {@link AgentCommand.OutputAck}. */
    static boolean isTrace(AgentEvent event) {
        return event instanceof FromRank fromRank && fromRank.message() instanceof ControlMessage.Traced;
    }

    /** A process sent a message. */
    record FromRank(int process, ControlMessage message) implements AgentEvent {}

    /** A process has ended. Comes after all that it {@link FromRank}. */
    record Exited(int process, int exitCode) implements AgentEvent {}

    /** All that a process has printed has been handed over. It follows each {@link Exited}. */
    record OutputEnded(int process) implements AgentEvent {}

    /** A process has printed this, on another host. Answered by {@link AgentCommand.OutputAck}. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    record OutputChunk(int process, Output.Stream stream, byte[] text) implements AgentEvent {}

    /** An {@link AgentCommand.Input} has been passed on. */
    record InputAck() implements AgentEvent {}

    /** The agent has no rank left, and has handed over all their output. */
    record Stopped() implements AgentEvent {}
}
