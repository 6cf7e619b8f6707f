package org.mpj.internal.inmemory;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Link;

/** One end of a link. Each frame is a buffer of its own, posted to the other end's inbox. */
final class InMemoryLink implements Link {

    final InMemoryLink far;

    private final InMemoryTransport home;
    private final LinkDelays delays;
    /** What this end has sent and the other has not polled. */
    private final AtomicInteger inFlightBytes = new AtomicInteger();

    private Link.@Nullable Receiver receiver;
    private @Nullable ByteBuffer claimed;

    /** Makes both ends, and is the near one. */
    InMemoryLink(InMemoryTransport near, InMemoryTransport other) {
        this.home = near;
        this.delays = near.delaysTo(other);
        this.far = new InMemoryLink(other, this);
    }

    private InMemoryLink(InMemoryTransport home, InMemoryLink far) {
        this.home = home;
        this.delays = home.delaysTo(far.home);
        this.far = far;
    }

    void deliverTo(Link.Receiver receiver) {
        this.receiver = receiver;
    }

    @Override
    public int maxFrameBytes() {
        return delays.maxFrameBytes;
    }

    @Override
    public @Nullable ByteBuffer claim(int bytes) {
        if (inFlightBytes.get() >= delays.windowBytes) {
            return null;
        }
        claimed = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        return claimed;
    }

    @Override
    public void commit() {
        ByteBuffer frame = requireNonNull(claimed);
        int bytes = frame.capacity();
        claimed = null;
        inFlightBytes.addAndGet(bytes);
        far.home.post(delays, () -> far.receive(frame, bytes));
    }

    @Override
    public void flush() {
        // A commit has delivered already.
    }

    private void receive(ByteBuffer frame, int bytes) {
        int before = far.inFlightBytes.getAndAdd(-bytes);
        if (before >= far.delays.windowBytes && before - bytes < far.delays.windowBytes) {
            far.home.post(() -> {}); // the sender may be asleep, waiting for room
        }
        try {
            if (receiver != null) {
                receiver.frame(frame, 0, bytes);
            }
        } catch (ProtocolException e) {
            end("it broke the protocol: " + e.getMessage());
        }
    }

    @Override
    public void shutdown() {
        drop();
    }

    /** Ends the other end, after the frames so far. It answers by ending this one. */
    void drop() {
        far.home.post(delays, () -> far.end("it closed the link"));
    }

    private void end(String how) {
        Link.Receiver last = receiver;
        if (last != null) {
            receiver = null;
            last.ended(how);
            drop();
        }
    }
}
