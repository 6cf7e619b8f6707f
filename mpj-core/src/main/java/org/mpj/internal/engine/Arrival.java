package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.report.ReportLine;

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
    final ReportLine describe(Context home, String remark) {
        return ReportLine.about(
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

    /** Its bytes wait at the sender, unless they are fetched. */
    static final class Offer extends Arrival {
        /** Fetched messages take up no more than this part of the heap. */
        private static final int HEAP_DIVISOR = 8;

        /** What a fetched message takes up beside its data. */
        private static final int BYTES_PER_COPY = 192;

        final Inbound from;
        private final long id;
        private @Nullable Copy copy;

        Offer(Inbound from, long id, int source, int tag, long signature, long stamp, long bytes) {
            super(source, tag, signature, stamp, bytes);
            this.from = from;
            this.id = id;
        }

        /** Takes the bytes before any receive has asked for them, if there is room. */
        void fetch(Engine engine) {
            if (copy != null
                    || bytes > Runtime.getRuntime().maxMemory() / HEAP_DIVISOR - engine.fetchedBytes - BYTES_PER_COPY) {
                return;
            }
            try {
                copy = new Copy(engine);
            } catch (OutOfMemoryError e) {
                return; // the sender waits for the receive, then
            }
            engine.fetchedBytes += bytes + BYTES_PER_COPY;
            from.acceptEarly(id, copy);
        }

        @Override
        void transfer(Receive receive) {
            if (copy == null) {
                from.accept(id, receive);
            } else {
                copy.handOver(receive);
            }
        }

        @Override
        void discard() {
            if (copy == null) {
                from.decline(id);
            } else {
                copy.release();
            }
        }

        /** Keeps the bytes that come before the receive, and passes on those that come after it. */
        private final class Copy implements Sink {
            private final Engine engine;
            private @Nullable Scratch kept = new Scratch(bytes);
            private @Nullable Receive receive;
            private @Nullable Fault broken;
            private long filled;

            Copy(Engine engine) {
                this.engine = engine;
            }

            @Override
            public long missing() {
                return bytes - filled;
            }

            @Override
            public void put(ByteBuffer in, int index, int length) {
                if (receive != null) {
                    receive.put(in, index, length);
                } else if (kept != null) {
                    kept.write(filled, in, index, length);
                }
                filled += length;
            }

            @Override
            public void fail(Fault fault) {
                broken = fault;
                if (receive != null) {
                    receive.fail(fault);
                }
            }

            void handOver(Receive matched) {
                receive = matched;
                if (broken != null) {
                    matched.fail(broken);
                } else if (filled > 0) {
                    matched.copy(requireNonNull(kept), 0, filled);
                }
                release();
            }

            void release() {
                kept = null;
                engine.fetchedBytes -= bytes + BYTES_PER_COPY;
            }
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
