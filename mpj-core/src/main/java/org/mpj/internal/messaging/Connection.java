package org.mpj.internal.messaging;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.Task;
import org.mpj.spi.Link;

/**
 * The frames to and from one peer, over a transport's {@link Link}. It exists from the moment that either side wants to talk, and
 * queues what is sent before the link is up. Control frames go before transfers.
 */
@SuppressWarnings("ReferenceEquality") // buffers are told apart by identity
public final class Connection implements Link.Receiver {
    public final Peer peer;
    public final Credit credit;
    public final IncomingTransfers incoming = new IncomingTransfers(this);

    final Messenger messenger;
    final OutgoingTransfers outgoing = new OutgoingTransfers(this);

    /** Why no frame goes or comes any more, or null. */
    @Nullable
    Fault ended;

    /** The data in a full fragment. It is whole cache lines if it can be, and so cuts no value. */
    int fragmentBytes;

    private final Progress progress;
    private final FrameHandler[] handlers;
    private final Task deferredWrite = new Writer();
    private final Task writeAtNextPoll = new Writer();

    /** Null before the link is up, and after it has been shut down. */
    private @Nullable Link link;

    private boolean wasLinked;
    private int maxFrameBytes;

    /** {@link #maxFrameBytes}, or 0 while a new transfer must queue or fail. */
    private int maxImmediateBytes;

    private WireBuffer in = WireBuffer.EMPTY;
    private WireBuffer out = WireBuffer.EMPTY;
    private @Nullable BurstDetector burstDetector;

    // The control frames that wait for room are those from the first index up to the second.
    private long[] controlFrames = new long[4];
    private int controlStart;
    private int controlEnd;

    private long framesSent;
    private long framesReceived;
    private long replies;
    private boolean saidBye;

    Connection(Messenger messenger, Peer peer) {
        this.messenger = messenger;
        this.progress = messenger.progress;
        this.handlers = messenger.handlers;
        this.peer = peer;
        this.credit = new Credit(this, messenger.limits(), peer.limits());
    }

    void linked(Link opened) {
        link = opened;
        wasLinked = true;
        maxFrameBytes = Math.min(
                opened.maxFrameBytes(),
                Math.min(messenger.maxFrameBytes, peer.limits().fragmentBytes()));
        int room = maxFrameBytes - Frames.DATA_HEADER_BYTES;
        fragmentBytes = room - room % Math.min(Link.MIN_FRAME_BYTES, Integer.highestOneBit(room));
        burstDetector = opened.prefersBatches() ? new BurstDetector() : null;
        writeSoon();
    }

    public int maxFrameBytes() {
        return maxFrameBytes;
    }

    /** Whether a header frame of this length may be written at once, without passing one that is queued. */
    public boolean mayWriteNow(long frameBytes) {
        return frameBytes <= maxImmediateBytes;
    }

    /** As {@link Link#claim}: the frame starts at the position of the buffer's bytes. Null if the link is full. */
    public @Nullable WireBuffer claim(int bytes) {
        ByteBuffer claimed = requireNonNull(link).claim(bytes);
        if (claimed == null) {
            return null;
        }
        if (claimed != out.bytes) {
            out = messenger.wireBuffers.of(claimed);
        }
        return out;
    }

    public void commit() {
        requireNonNull(link).commit();
        framesSent++;
    }

    /** Commits the last claim as a frame that the peer ignores. */
    public void abortClaim() {
        out.bytes.putLong(out.bytes.position(), Frames.word(Frames.ABORT, 0));
        commit();
    }

    /** Sends on their way the frames that were written outside {@link OutgoingTransfer#writeHeader}. */
    public void flush() {
        if (link != null) {
            link.flush();
        }
    }

    /** As {@link Link#sharedMemory()}. Null too unless the link is up. */
    public @Nullable ByteBuffer sharedMemory() {
        return link == null ? null : link.sharedMemory();
    }

    /** Queues a transfer, and writes what there is room for: now, or in the next poll if it is {@code partOfBurst}. */
    public void send(OutgoingTransfer transfer, boolean partOfBurst) {
        outgoing.add(transfer);
        maxImmediateBytes = 0;
        if (partOfBurst) {
            progress.deferToNextPoll(writeAtNextPoll);
            return;
        }
        try {
            write();
        } catch (RuntimeException e) {
            messenger.breakDown(e);
        }
    }

    /** Notes a nonblocking send, and says whether it follows others so closely that it should share a flush with the next ones. */
    public boolean continuesBurst(long bytes) {
        return burstDetector != null
                && link != null
                && credit.allows(bytes)
                && burstDetector.shouldHold(bytes, progress.polls());
    }

    /** Queues a control frame. A handler may call this. */
    public void sendControl(int kind, long value) {
        if (!saidBye && ended == null) {
            if (controlEnd == controlFrames.length) {
                controlEnd -= controlStart;
                controlFrames = Arrays.copyOfRange(controlFrames, controlStart, controlStart + 2 * controlEnd + 4);
                controlStart = 0;
            }
            controlFrames[controlEnd++] = Frames.word(kind, value);
            progress.defer(deferredWrite);
        }
    }

    void writeSoon() {
        maxImmediateBytes = 0;
        progress.defer(deferredWrite);
    }

    /** Writes queued frames while the link has room, and tries again at the next poll. Returns how much it has done. */
    private int write() {
        Link open = link;
        if (open == null) {
            return 0;
        }
        long before = framesSent;
        while (controlStart < controlEnd && writeControl(controlFrames[controlStart])) {
            controlStart++;
        }
        if (controlStart == controlEnd) {
            controlStart = 0;
            controlEnd = 0;
        }
        outgoing.write();
        boolean leaving = messenger.ended() != null;
        if (leaving && !saidBye && controlEnd == 0 && !outgoing.hasQueued()) {
            saidBye = writeControl(Frames.word(Frames.BYE, messenger.leavesUrgently ? 1 : 0));
        }
        maxImmediateBytes = leaving || peer.gone != null || outgoing.hasQueued() ? 0 : maxFrameBytes;
        if (saidBye && outgoing.isEmpty() && incoming.isEmpty()) {
            link = null;
            open.shutdown();
            return 1;
        }
        if (framesSent != before) {
            open.flush();
        }
        if (canWrite()) {
            progress.deferToNextPoll(writeAtNextPoll);
        }
        return (int) (framesSent - before);
    }

    private boolean writeControl(long word) {
        WireBuffer frame = claim(Long.BYTES);
        if (frame != null) {
            frame.bytes.putLong(frame.bytes.position(), word);
            commit();
        }
        return frame != null;
    }

    private boolean canWrite() {
        return controlEnd > 0 || outgoing.canWrite() || (messenger.ended() != null && !saidBye);
    }

    @Override
    public void frame(ByteBuffer buffer, int index, int bytes) throws ProtocolException {
        if (ended != null || progress.fatalError != null) {
            return;
        }
        try {
            framesReceived++;
            if (bytes < Long.BYTES) {
                throw new ProtocolException("a frame is too short");
            }
            if (buffer != in.bytes) {
                in = messenger.wireBuffers.of(buffer);
            }
            long word = buffer.getLong(index);
            // A message goes to MessageFrames.handle, and this layer's own kinds to the method below.
            handlers[Frames.kind(word)].handle(this, word, in, index, bytes);
        } catch (Error e) {
            progress.fatalError = e; // a transport may catch it
            throw e;
        }
    }

    /** The {@link FrameHandler} of this layer's own kinds, and of those that have no other. */
    void handle(long word, WireBuffer buffer, int index, int bytes) throws ProtocolException {
        int kind = Frames.kind(word);
        switch (kind) {
            case Frames.DATA -> incoming.handleData(word, buffer, index, bytes);
            case Frames.ABORT -> incoming.handleAbort(word, buffer, index, bytes);
            case Frames.CTS, Frames.SKIP, Frames.DECLINE, Frames.REVOKED, Frames.GAVE_UP -> {
                outgoing.answered(kind, Frames.value(word));
                replies++;
                progress.defer(deferredWrite);
            }
            case Frames.CREDIT -> {
                credit.returned(Frames.value(word));
                replies++;
            }
            case Frames.BYE -> {
                peer.left(Frames.value(word) != 0);
                outgoing.failUnstarted(requireNonNull(peer.gone));
                writeSoon();
            }
            default -> throw new ProtocolException("a frame is of the unknown kind " + kind);
        }
    }

    @Override
    public void ended(String how) {
        if (framesReceived == 0) { // it may have left before it saw this link, and so without a goodbye
            peer.neverAnswered(how);
        } else {
            peer.hungUp(how);
        }
    }

    void end(Fault fault) {
        ended = fault;
        link = null;
        maxImmediateBytes = 0;
        controlStart = 0;
        controlEnd = 0;
        in = WireBuffer.EMPTY;
        out = WireBuffer.EMPTY;
        outgoing.failAll(fault);
        incoming.failAll(fault);
    }

    /** The number of the last frame that has gone, counted from 1. */
    public long framesSent() {
        return framesSent;
    }

    /** The number of the last frame that has come. Within a handler, it is the id of the transfer that the frame begins. */
    public long framesReceived() {
        return framesReceived;
    }

    /** How often the peer has returned credit or answered a transfer. It grows while the peer receives. */
    public long replies() {
        return replies;
    }

    /** Whether the link has come up and has not ended. */
    public boolean isOpen() {
        return wasLinked && ended == null;
    }

    /** Whether something will happen on it with no help from either program: it connects, writes or ends. */
    public boolean isActive() {
        return ended == null && (link == null || canWrite());
    }

    public boolean hasUndelivered() {
        return !outgoing.isEmpty();
    }

    /** Whether this rank can leave without harm to the peer. */
    boolean isFinished() {
        return ended != null || (!wasLinked && !outgoing.hasQueued());
    }

    private final class Writer extends Task {
        @Override
        protected int run() {
            return write();
        }
    }
}
