package org.mpj.shm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Link;

/** This process's dealings with one peer: it writes to the peer's ring, and is handed the peer's frames from its own. */
final class ShmLink implements Link {
    /** How long one slot may stay claimed and unwritten after a peer's end. Its sender may merely be paused. */
    private static final long STALL_NANOS = 60_000_000_000L;

    private final ShmTransport transport;
    private final UUID peer;
    private final Address address;

    /** Null once nothing more will be written. */
    private @Nullable Outbox outbox;

    private final int maxFrameBytes;
    private Link.@Nullable Receiver receiver;
    private boolean greeted;
    private boolean heard;
    private boolean ended;

    /** Why this side is ending the link, if it is. */
    private @Nullable String closing;
    /** How the peer went, if it has. Its frames lie before {@link #lastSlot}. */
    private @Nullable String lost;

    private int lastSlot;
    private boolean mayHaveDied;
    private int stalledSlot;
    private long stalledSinceNanos;
    private @Nullable IOException unmappable;

    ShmLink(ShmTransport transport, UUID peer, Address address) {
        this.transport = transport;
        this.peer = peer;
        this.address = address;
        try {
            ByteBuffer memory = Segment.map(address).orElse(null);
            if (memory == null) {
                lose("its shared memory is gone");
            } else {
                outbox = new Outbox(new Ring(memory), transport.bell, address.bellPort());
            }
        } catch (IOException e) {
            unmappable = e;
        }
        maxFrameBytes = outbox == null ? MIN_FRAME_BYTES : outbox.maxFrameBytes();
        transport.needsTending(this);
    }

    @Override
    public int maxFrameBytes() {
        return maxFrameBytes;
    }

    @Override
    public @Nullable ByteBuffer claim(int bytes) {
        Outbox out = outbox;
        return out != null && (greeted || greet(out)) ? out.claim(bytes) : null;
    }

    @Override
    public void commit() {
        requireNonNull(outbox).commit(Ring.FRAME);
    }

    @Override
    public void flush() {
        // A commit has delivered already.
    }

    /** What has been written is in the peer's memory, so there is no answer to wait for. */
    @Override
    public void shutdown() {
        closing = "this rank closed the link";
        transport.needsTending(this);
    }

    private boolean greet(Outbox out) {
        greeted = write(out, Ring.HELLO, transport.hello);
        return greeted;
    }

    private static boolean write(Outbox out, int kind, byte[] content) {
        ByteBuffer room = out.claim(content.length);
        if (room != null) {
            room.put(room.position(), content);
            out.commit(kind);
        }
        return room != null;
    }

    /** Takes what the peer has written. */
    void read(int kind, ByteBuffer memory, int index, int length) {
        heard = true;
        if (ended || closing != null || unmappable != null) {
            return;
        }
        try {
            if (kind == Ring.FRAME) {
                requireNonNull(receiver).frame(memory, index, length);
            } else if (kind == Ring.HELLO) {
                report();
            } else {
                end("it closed the link");
            }
        } catch (ProtocolException e) {
            closing = "it broke the protocol: " + e.getMessage();
            transport.needsTending(this);
        }
    }

    /** Does what had to wait for a poll, or for room. Returns whether all is done. */
    boolean tend() {
        if (unmappable != null) { // the peer cannot be told, except by this process's end
            throw new UncheckedIOException("cannot map the shared memory of a peer: " + unmappable, unmappable);
        }
        Outbox out = outbox;
        if (out == null) {
            if (lost != null && transport.inbox.hasReached(lastSlot)) {
                end(lost);
            } else if (mayHaveDied && !ended) {
                checkForStall();
            }
            return ended;
        }
        report();
        if (!greeted && !greet(out)) {
            return false;
        }
        if (closing != null && write(out, Ring.END, new byte[0])) {
            end(closing);
        }
        return closing == null || ended;
    }

    /** Nothing behind a slot that a dead peer had claimed can be read, whoever sent it. */
    private void checkForStall() {
        long now = System.nanoTime();
        if (!transport.inbox.isWaitingAt(stalledSlot)) {
            stalledSlot = transport.inbox.nextSlot();
            stalledSinceNanos = now;
        } else if (now - stalledSinceNanos > STALL_NANOS) {
            throw new IllegalStateException("a peer has died while it was writing to this rank's shared memory");
        }
    }

    private void report() {
        if (receiver == null) {
            receiver = transport.endpoint.linked(peer, this);
        }
    }

    private void end(String how) {
        outbox = null;
        if (!ended) {
            ended = true;
            if (receiver != null) {
                receiver.ended(how);
            } else {
                transport.endpoint.unreachable(peer, how);
            }
        }
    }

    private void lose(String how) {
        mayHaveDied = outbox == null || !outbox.ownerHasClosed();
        outbox = null;
        lost = how;
        lastSlot = transport.inbox.claimed();
        stalledSlot = transport.inbox.nextSlot();
        stalledSinceNanos = System.nanoTime();
        transport.needsTending(this);
    }

    /** Looks whether the peer's process is still there. That takes a system call. */
    void checkPulse() {
        if (outbox != null && !address.isLive()) {
            lose(outbox.ownerHasClosed() ? "it closed the link" : "its process has ended");
        }
    }

    /** Whether the peer would wake this process for all that it waits for on this link. */
    boolean readyToSleep() {
        Outbox out = outbox;
        if (out == null) {
            return ended;
        }
        if (out.ownerHasClosed()) {
            lose("it closed the link");
            return false;
        }
        // A peer wakes only those that it knows of.
        return !out.takeRefusal() || (heard && out.awaitRoom());
    }

    boolean hasEnded() {
        return ended;
    }

    void wakePeer() {
        if (outbox != null) {
            outbox.wakeOwner();
        }
    }

    /** Lets go of the peer's ring, and reports nothing. */
    void drop() {
        if (outbox != null) {
            outbox.abandonClaim();
            outbox.wakeOwner();
        }
        outbox = null;
        ended = true;
    }
}
