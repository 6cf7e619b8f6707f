package org.mpj.shm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Link;

/** The two rings between this process and one peer: it writes to one in the peer's segment, and reads one in its own. */
final class ShmLink implements Link {
    final UUID peer;

    private final ShmTransport transport;
    private final InetSocketAddress peersBell;
    private final int maxFrameBytes;

    /** Null if the peer had gone before it could be mapped, and once neither side uses the link. */
    private @Nullable Segment remote;

    /** Null once nothing more will be written. */
    private @Nullable RingWriter writer;

    /** Null until the peer has opened it, and once it is free again. */
    private @Nullable RingReader reader;

    /** Null until the link has been reported, and once its end has. */
    private Link.@Nullable Receiver receiver;

    private boolean ended;

    /** Why this side is ending the link, if it is. */
    private @Nullable String closing;

    /** How the peer went, once it is known to write no more. */
    private @Nullable String lost;

    private @Nullable IOException unmappable;

    ShmLink(ShmTransport transport, UUID peer, Address address) {
        this.transport = transport;
        this.peer = peer;
        this.peersBell = Doorbell.at(address.bellPort());
        Segment mapped = null;
        try {
            mapped = Segment.map(address).orElse(null);
            writer = mapped == null
                    ? null
                    : mapped.openRing(transport.pid, transport.hello).orElse(null);
            lost = writer == null ? "its shared memory is gone" : null;
        } catch (IOException e) {
            unmappable = e;
        }
        remote = mapped;
        maxFrameBytes = writer == null ? MIN_FRAME_BYTES : writer.maxFrameBytes();
        wakePeer();
    }

    @Override
    public int maxFrameBytes() {
        return maxFrameBytes;
    }

    @Override
    public @Nullable ByteBuffer claim(int bytes) {
        return writer == null ? null : writer.claim(bytes);
    }

    @Override
    public void commit() {
        requireNonNull(writer).commit();
    }

    /** A commit has delivered already, but the peer may be asleep. */
    @Override
    public void flush() {
        wakePeer();
    }

    @Override
    public @Nullable ByteBuffer sharedMemory() {
        return remote == null ? null : remote.sharedMemory();
    }

    /** What has been written is in the peer's memory, so there is no answer to wait for. */
    @Override
    public void shutdown() {
        close("this rank closed the link");
    }

    private void close(String why) {
        closing = why;
        transport.requestUpdate();
    }

    private void wakePeer() {
        Segment segment = remote;
        int sleep = segment == null ? 0 : segment.sleepNumber();
        if (segment != null && sleep != 0) {
            transport.doorbell.signal(peersBell);
            segment.clearSleep(sleep);
        }
    }

    void accept(RingReader ring) {
        reader = ring;
    }

    /** Delivers at most one frame, so that the caller can post its next receive. An unexpected message costs one more copy. */
    int poll() {
        RingReader ring = reader;
        int length = ring == null ? 0 : ring.peek();
        if (ring == null || length == 0) {
            return 0;
        }
        int index = ring.take(length);
        try {
            if (receiver != null && closing == null) {
                receiver.frame(ring.memory, index, length);
            }
        } catch (ProtocolException e) {
            close("it broke the protocol: " + e.getMessage());
        }
        if (ring.release()) {
            VarHandle.fullFence();
            wakePeer();
        }
        return 1;
    }

    /** Looks whether the peer has closed its segment. With {@code alsoProcess}, which takes a system call, whether it has died. */
    void checkPeer(boolean alsoProcess) {
        if (lost == null && remote != null) {
            if (remote.isClosed()) {
                lost = "it closed the link";
            } else if (alsoProcess && !remote.address.isLive() && !remote.address.isForbidden()) {
                lost = remote.isClosed() ? "it closed the link" : "its process has ended";
            }
        }
    }

    /** Reports the link's start and end. Returns true once neither side uses it any more. */
    boolean update() {
        if (unmappable != null) { // the peer cannot be told, except by this process's end
            throw new UncheckedIOException("cannot map the shared memory of a peer: " + unmappable, unmappable);
        }
        if (receiver == null && !ended && (lost == null || reader != null)) {
            receiver = transport.endpoint.linked(peer, this);
        }
        boolean peerIsDone = lost != null || (reader != null && reader.writerHasEnded());
        if (peerIsDone && reader != null) {
            while (poll() > 0) {
                // The ring holds its last frames.
            }
            transport.segment.free(reader);
            reader = null;
        }
        if (!ended && (peerIsDone || closing != null)) {
            end(closing != null ? closing : lost != null ? lost : "it closed the link");
        }
        if (peerIsDone && remote != null) {
            transport.unusedMappings.add(new WeakReference<>(remote), remote.fileBytes());
            remote = null;
        }
        return peerIsDone;
    }

    private void end(String how) {
        Link.Receiver last = receiver;
        drop();
        if (last != null) {
            last.ended(how);
        } else {
            transport.endpoint.unreachable(peer, how);
        }
    }

    /** Whether the peer would wake this process for all that it waits for on this link. */
    boolean readyToSleep() {
        if (remote != null && remote.isClosed()) {
            transport.requestUpdate();
            return false;
        }
        return (reader == null || reader.readyToSleep()) && (writer == null || writer.readyToSleep());
    }

    /** Lets go of the ring in the peer's segment, and reports nothing.  */
    void drop() {
        if (writer != null) {
            writer.end();
            requireNonNull(remote).addChange();
            wakePeer();
        }
        writer = null;
        receiver = null;
        ended = true;
    }
}
