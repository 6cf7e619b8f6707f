package org.mpj.runtime.launch;

import java.util.List;
import org.mpj.runtime.control.Message;

/** What the coordinator asks of an agent. */
sealed interface Order {
    /** Start these ranks of the world. */
    record Start(Program program, List<Integer> ranks) implements Order {}

    /** Pass a message to each of your ranks. */
    record Broadcast(Message message) implements Order {}

    /**
     * Finish, and answer with {@link Event.Stopped}. The last order.
     *
     * @param kill whether to end the ranks and their descendants; otherwise every rank has exited already
     */
    record Stop(boolean kill) implements Order {}
}
