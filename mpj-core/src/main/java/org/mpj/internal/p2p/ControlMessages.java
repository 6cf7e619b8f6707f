package org.mpj.internal.p2p;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.progress.Task;

/** The control messages of one context. They need no posted receive, and wait here until the context has a monitor. */
final class ControlMessages {
    /** No control message is longer. */
    private static final int MAX_BYTES = 1 << 16;

    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    private record Message(int source, byte[] bytes) {}

    private final Context context;
    private final ArrayDeque<Message> undelivered = new ArrayDeque<>(0);

    ControlMessages(Context context) {
        this.context = context;
    }

    /** A receive for the control message that is coming in. */
    Receive receive(int source, long bytes) {
        byte[] room = new byte[(int) Math.min(bytes, MAX_BYTES)];
        Receive receive = new Receive(context).set(source, Context.CONTROL_TAG, Data.of(room));
        receive.setListener(done -> {
            if (done.fault() == null) {
                undelivered.add(new Message(source, room));
                context.progress.defer(Task.of(this::deliver));
            }
        });
        receive.reset();
        return receive;
    }

    void deliver() {
        CollectiveMonitor monitor = context.monitor;
        for (@Nullable Message next; monitor != null && (next = undelivered.poll()) != null; ) {
            monitor.control(next.source, next.bytes);
        }
    }
}
