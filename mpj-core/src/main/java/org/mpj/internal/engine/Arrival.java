package org.mpj.internal.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.diagnosis.Line;
import org.mpj.internal.memory.Signature;

/** A message that came before any receive for it. */
public abstract class Arrival {
    final int source;
    final int tag;
    final long signature;
    final long stamp;
    final long bytes;
    /** Its places in the matcher's queues. */
    final List<KeyedQueues.Entry<Arrival>> entries = new ArrayList<>(2);

    /** The number of its first frame on its link; 0 if it is from this rank itself. */
    long serial;

    private Arrival(int source, int tag, long signature, long stamp, long bytes) {
        this.source = source;
        this.tag = tag;
        this.signature = signature;
        this.stamp = stamp;
        this.bytes = bytes;
    }

    public final int source() {
        return source;
    }

    public final int tag() {
        return tag;
    }

    public final long signature() {
        return signature;
    }

    public final long stamp() {
        return stamp;
    }

    public final long bytes() {
        return bytes;
    }

    /** As in {@code 4 ints (source 0, tag 8) on "world"}. */
    final Line describe(Context home, String remark) {
        return Line.about(
                Signature.describe(signature, bytes) + " (source ",
                source,
                home.rank(),
                Math.max(1, home.size()),
                ", tag " + tag + ") on \"" + home.name() + "\"" + remark);
    }

    final void deliverTo(Receive receive) {
        receive.serial = serial;
        receive.matched(source, tag, signature, stamp, bytes);
        transfer(receive);
    }

    abstract void transfer(Receive receive);

    /** Nobody will ever receive it. */
    abstract void discard();

    /** Its bytes came with it, and are kept here. The last of them may still be on their way. */
    static final class Eager extends Arrival implements Sink {
        private final Inbound from;
        private final ByteBuffer kept;
        private int filled;
        private @Nullable Fault broken;

        Eager(Inbound from, int source, int tag, long signature, long stamp, int bytes) {
            super(source, tag, signature, stamp, bytes);
            this.from = from;
            this.kept = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        }

        @Override
        public long missing() {
            return bytes - filled;
        }

        @Override
        public void put(ByteBuffer in, int index, int length) {
            kept.put(filled, in, index, length);
            filled += length;
        }

        @Override
        public void fail(Fault fault) {
            broken = fault;
        }

        @Override
        void transfer(Receive receive) {
            from.consumed(bytes);
            if (broken != null) {
                receive.fail(broken);
                return;
            }
            if (filled < bytes) {
                from.redirect(receive);
            }
            if (filled > 0) {
                receive.put(kept, 0, filled);
            }
        }

        @Override
        void discard() {
            from.consumed(bytes);
        }
    }

    /** Its bytes wait at the sender. */
    static final class Offer extends Arrival {
        private final Inbound from;
        private final long id;

        Offer(Inbound from, long id, int source, int tag, long signature, long stamp, long bytes) {
            super(source, tag, signature, stamp, bytes);
            this.from = from;
            this.id = id;
        }

        @Override
        void transfer(Receive receive) {
            from.accept(id, receive);
        }

        @Override
        void discard() {
            from.decline(id);
        }
    }

    /** It is from this rank itself. */
    static final class Local extends Arrival {
        private final Send send;

        Local(Send send) {
            super(send.source(), send.tag, send.signature, send.stamp, send.bytes);
            this.send = send;
        }

        @Override
        void transfer(Receive receive) {
            if (bytes > 0) {
                receive.copy(send.data, send.at, bytes);
            }
            send.finish(null);
        }

        @Override
        void discard() {
            send.finish(Fault.of(Fault.Kind.OTHER, "this rank closed the communicator without receiving the message"));
        }
    }
}
