package org.mpj.runtime.agent;

import java.util.List;
import java.util.function.Consumer;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.control.Surroundings;

/** What the coordinator asks of an agent. */
public sealed interface Order {
    /**
     * One process to start.
     *
     * @param process its number among all processes of the job
     */
    record Seat(int process, int rank) {
        /** Reports that this process will never run. */
        public void refuse(String reason, Consumer<Event> events) {
            events.accept(new Event.Said(process, new Message.CannotStart(reason)));
            events.accept(new Event.Exited(process, 1));
            events.accept(new Event.Drained(process));
        }
    }

    /**
     * Start these processes. Each is answered by an {@link Event.Exited}, even if it never ran.
     *
     * @param host the name by which the job knows the host
     * @param load how many processes of the job the host then has
     */
    record Start(Program program, List<Seat> seats, String host, int load, Surroundings surroundings)
            implements Order {}

    /** End these processes and their descendants, even if their {@link Start} is still under way. */
    record Kill(List<Integer> processes) implements Order {}

    /** Pass a message to these processes. */
    record Tell(List<Integer> processes, Message message) implements Order {}

    /** More of the standard input of process 0; nothing for its end. Answered by {@link Event.InputTaken}. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    record Input(byte[] bytes) implements Order {}

    /** An {@link Event.Printed} has been written out. */
    record PrintTaken() implements Order {}

    /** Likewise for a piece of a trace. */
    record TraceTaken() implements Order {}

    /**
     * Finish, and answer with {@link Event.Stopped}.
     *
     * @param kill whether to end the ranks and their descendants; otherwise every rank has exited already
     */
    record Stop(boolean kill) implements Order {}
}
