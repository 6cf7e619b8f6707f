package org.mpj.runtime.agent;

import org.mpj.runtime.control.Message;

/** What an agent reports. */
public sealed interface Event {
    /** Whether it is a piece of a trace, which like output is answered by {@link Order.PrintTaken}. */
    static boolean isTrace(Event event) {
        return event instanceof Said said && said.message() instanceof Message.Traced;
    }

    /** A process sent a message. */
    record Said(int process, Message message) implements Event {}

    /** A process has ended. Comes after all that it {@link Said}. */
    record Exited(int process, int exitCode) implements Event {}

    /** All that a process has printed has been handed over. It follows each {@link Exited}. */
    record Drained(int process) implements Event {}

    /** A process has printed this, on another host. Answered by {@link Order.PrintTaken}. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    record Printed(int process, Output.Stream stream, byte[] text) implements Event {}

    /** An {@link Order.Input} has been passed on. */
    record InputTaken() implements Event {}

    /** The agent has no rank left, and has handed over all their output. */
    record Stopped() implements Event {}
}
