package org.mpj.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.mpj.Codec;

/**
 * What the {@link Dealer} and the {@link Workers} tell each other.
 *
 * @param batch the number of the batch that it is about
 * @param number as its kind says
 */
record PoolMessage(Kind kind, long batch, long number, List<byte[]> items) {
    static final int TO_WORKER_TAG = 0;
    static final int TO_DEALER_TAG = 1;

    /** Written out, since {@link Codec#of} would add to the start of every rank. */
    static final Codec<PoolMessage> CODEC = new Codec<>() {
        @Override
        public byte[] encode(PoolMessage message) {
            long length = 1 + 2 * Long.BYTES;
            for (byte[] item : message.items) {
                length += Integer.BYTES + item.length;
            }
            ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(length));
            out.put((byte) message.kind.ordinal()).putLong(message.batch).putLong(message.number);
            for (byte[] item : message.items) {
                out.putInt(item.length).put(item);
            }
            return out.array();
        }

        @Override
        public PoolMessage decode(ByteBuffer bytes) {
            ByteBuffer in = bytes.order(ByteOrder.BIG_ENDIAN);
            PoolMessage message =
                    new PoolMessage(Kind.values()[in.get()], in.getLong(), in.getLong(), new ArrayList<>());
            while (in.hasRemaining()) {
                byte[] item = new byte[in.getInt()];
                in.get(item);
                message.items.add(item);
            }
            return message;
        }
    };

    enum Kind {
        /** To the dealer, first: the rank has this number of threads. */
        READY,

        /** To a thread: the items are tasks. */
        TASKS,

        /** To a thread: the one item is a task that a worker has died with. It is answered by {@link #STARTED} before it runs. */
        RETRY,

        STARTED,

        /** To the dealer: the results of the batch's first tasks, which took this number of nanoseconds. The rest have not run. */
        RESULTS,

        /** As {@link #RESULTS}, with a last item: the stack trace of what the next task has thrown. */
        THREW,

        /** To a thread: the call is over. */
        END,

        /** As {@link #END}, since a task has failed on the rank of this number. The items are the message, the task and the stack trace. */
        TASK_FAILED,

        /** As {@link #END}, since the program's code has thrown in the dealer. The one item is the stack trace. */
        DEALER_THREW
    }

    static PoolMessage of(Kind kind, long number, byte[]... items) {
        return new PoolMessage(kind, 0, number, List.of(items));
    }

    String text(int item) {
        return new String(items.get(item), UTF_8);
    }

    static byte[] stackTrace(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return trace.toString().stripTrailing().getBytes(UTF_8);
    }
}
