package org.mpj.internal.rma;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.Feature;
import org.mpj.internal.comm.RankState;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.FrameHandler;
import org.mpj.internal.messaging.Frames;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.messaging.PeerListener;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.report.ReportLine;

/** A rank's open windows, and the handler of their frames. Called under the progress lock, unless a method says otherwise. */
final class Windows implements Feature, FrameHandler, PeerListener {
    /** Warnings bear the name of the public class. */
    static final String LOGGER = "org.mpj.rma.Window";

    /** The tag of a window's messages in a trace. */
    static final int NO_TAG = -1;

    /** How long the memory of a released window may take to become free. */
    static final long RELEASE_NANOS = 2_000_000_000;

    /** Whether some rank has said that shared memory is too small. Safe from any thread. */
    final AtomicBoolean warnedOfMessages = new AtomicBoolean();

    /** Whether this rank has said that a close takes long. */
    final AtomicBoolean warnedOfClose = new AtomicBoolean();

    private final Messenger messenger;
    private final Progress progress;

    /** By the id of this rank's context. */
    private final Map<Long, WindowState<?>> open = new ConcurrentHashMap<>();

    private final Map<Peer, Requester> requesters = new HashMap<>();
    private final Map<Peer, Responder> responders = new HashMap<>();
    private long lastRelease = System.nanoTime();
    private long releasedBytes;
    private @Nullable CallCounter calls;

    Windows(RankState rank) {
        this.messenger = rank.messenger;
        this.progress = messenger.progress;
        for (Opcode opcode : Opcode.values()) {
            messenger.setHandler(opcode.kind(), this);
        }
        messenger.addListener(this);
    }

    /** Connects to a peer, so that its end will be noticed. Returns why this rank cannot work with it, or null. */
    static @Nullable Fault watch(Messenger messenger, Peer peer) {
        if (messenger.ended() == null && peer != messenger.self()) {
            peer.connect();
        }
        return messenger.ended() != null ? messenger.ended() : peer.gone();
    }

    void add(WindowState<?> window) {
        open.put(window.comm.context.id(), window);
    }

    void remove(WindowState<?> window, long sharedBytes) {
        releasedBytes = recentlyReleasedBytes() + sharedBytes;
        lastRelease = sharedBytes > 0 ? System.nanoTime() : lastRelease;
        open.remove(window.comm.context.id());
    }

    /** The most shared memory that closed windows may be about to give back. */
    long releasingBytes() {
        return recentlyReleasedBytes()
                + open.values().stream()
                        .mapToLong(window -> window.lifecycle.closedSharedBytes())
                        .sum();
    }

    private long recentlyReleasedBytes() {
        return System.nanoTime() - lastRelease < RELEASE_NANOS ? releasedBytes : 0;
    }

    /** Null if it has been released. */
    @Nullable
    WindowState<?> find(long id) {
        return open.get(id);
    }

    /** The requester for a peer. That of a peer that has gone is made anew each time, so that none piles up. */
    Requester requester(Peer peer) {
        return peer.gone() != null
                ? new Requester(messenger, peer)
                : requesters.computeIfAbsent(peer, absent -> new Requester(messenger, peer));
    }

    /** As {@link #requester}. */
    Responder responder(Peer peer) {
        return peer.gone() != null
                ? new Responder(this, messenger, peer)
                : responders.computeIfAbsent(peer, absent -> new Responder(this, messenger, peer));
    }

    /** For strict mode. */
    CallCounter calls() {
        if (calls == null) {
            calls = new CallCounter();
            progress.observe(calls);
        }
        return calls;
    }

    @Override
    public void handle(Connection from, long word, WireBuffer buffer, int index, int bytes) throws ProtocolException {
        if (bytes < WindowFrame.HEADER_BYTES) {
            throw new ProtocolException("a frame for a window is too short");
        }
        Opcode opcode = Opcode.ofKind(Frames.kind(word));
        long window = buffer.bytes.getLong(index + WindowFrame.WINDOW_AT);
        long argument = buffer.bytes.getLong(index + WindowFrame.ARGUMENT_AT);
        long accessBytes = buffer.bytes.getLong(index + WindowFrame.BYTES_AT);
        long payloadBytes = buffer.bytes.getLong(index + WindowFrame.PAYLOAD_BYTES_AT);
        Peer peer = from.peer;
        progress.events++;
        if (progress.observer != null && accessBytes > 0) {
            progress.observer.received(peer.id(), peer.label(), from.framesReceived(), NO_TAG, payloadBytes);
        }
        switch (opcode) {
            case PUT, GET, ACCUMULATE, GET_AND_ACCUMULATE, COMPARE_AND_EXCHANGE -> {
                progress.noteRequest();
                responder(peer)
                        .takeAccess(
                                opcode,
                                word,
                                window,
                                argument,
                                accessBytes,
                                buffer.bytes.getLong(index + WindowFrame.LOW_AT),
                                buffer.bytes.getLong(index + WindowFrame.HIGH_AT))
                        .receive(from, buffer, index, bytes);
            }
            case LOCK, UNLOCK -> {
                progress.noteRequest();
                responder(peer).takeLockRequest(opcode, window, argument);
            }
            case LAYOUT -> responder(peer).takeLayout(payloadBytes).receive(from, buffer, index, bytes);
            case DONE -> requester(peer).takeDone(argument);
            case RESULT -> requester(peer).takeResult(payloadBytes).receive(from, buffer, index, bytes);
            case FAILED -> requester(peer).takeFailure(argument, payloadBytes).receive(from, buffer, index, bytes);
            case GRANTED, HOLDER_FAILED -> {
                WindowState<?> state = open.get(window);
                if (state != null) {
                    state.locks.onNotification(opcode, argument, WindowFrame.holder(word));
                }
            }
        }
    }

    @Override
    public void peerGone(Peer peer, Fault why) {
        responders.remove(peer);
        Requester requester = requesters.remove(peer);
        if (requester != null) {
            requester.failAll(why);
        }
        open.values().forEach(window -> window.peerGone(peer));
    }

    @Override
    public void peerLeavesUrgently(Peer peer) {
        // No access waits for an answer before its data goes.
    }

    @Override
    public void selfEnded(Fault why) {
        requesters.values().forEach(requester -> requester.failAll(why));
        open.values().forEach(window -> window.failCalls(why));
    }

    @Override
    public void revoked(CommState comm, Fault why) {
        WindowState<?> window = open.get(comm.context.id());
        if (window != null) {
            window.failCalls(why);
        }
    }

    @Override
    public void beforeLeaving(boolean urgently) {
        List<WindowState<?>> all = List.copyOf(open.values());
        RuntimeException first = null;
        for (WindowState<?> window : urgently ? List.<WindowState<?>>of() : all) {
            try {
                window.lifecycle.close(false);
            } catch (RuntimeException e) {
                first = first != null ? first : e;
            }
        }
        all.forEach(window -> window.lifecycle.awaitRelease(urgently));
        if (first != null) {
            throw first;
        }
    }

    @Override
    public void release() {
        open.values().forEach(window -> window.lifecycle.releaseWithRank());
    }

    @Override
    public List<ReportLine> describeHeld() {
        return open.values().stream()
                .flatMap(window -> window.locks.describeHeld().stream())
                .toList();
    }
}
