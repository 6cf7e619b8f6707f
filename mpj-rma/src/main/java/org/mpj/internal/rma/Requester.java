package org.mpj.internal.rma;

import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.LayoutEncoding;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.Credit;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.Task;

/**
 * This rank's requests to one peer, for all windows. They go in order, and are answered in order. What is unanswered counts against the
 * peer's budget, which bounds the memory that the peer's {@link Responder} needs.
 */
final class Requester extends Task {
    /** The longest piece of a put or a get on contiguous memory. */
    private static final int COPY_PIECE_BYTES = 1 << 20;

    /** The accesses that may wait for the budget before a nonblocking call waits too. */
    private static final int MOST_UNSENT = 1024;

    /** A request that has been sent: a range of an access. */
    private record Piece(RemoteAccess owner, WindowFrame frame, long at, long charge) {
        boolean isLast() {
            return at + frame.accessBytes == owner.access.bytes();
        }
    }

    private final Messenger messenger;
    private final Progress progress;
    private final Peer peer;
    private final ArrayDeque<RemoteAccess> unsent = new ArrayDeque<>();
    private final ArrayDeque<Piece> unanswered = new ArrayDeque<>();
    private long charged;

    /** The payload of the reply that is coming in. */
    private @Nullable Payload incoming;

    Requester(Messenger messenger, Peer peer) {
        this.messenger = messenger;
        this.progress = messenger.progress;
        this.peer = peer;
    }

    /** Sends what the budget allows of an access, and the rest later. With {@code mayBatch}, no caller waits for it yet. */
    void add(RemoteAccess access, boolean mayBatch) {
        unsent.add(access);
        Fault ended = Windows.watch(messenger, peer);
        if (ended != null) {
            failAll(ended);
        } else {
            send(mayBatch);
        }
    }

    @Nullable
    RemoteAccess lastIfBacklogged() {
        return unsent.size() < MOST_UNSENT ? null : unsent.getLast();
    }

    @Override
    protected int run() {
        return send(true);
    }

    private int send(boolean mayBatch) {
        int pieces = 0;
        for (;
                !unsent.isEmpty()
                        && (unanswered.isEmpty()
                                || charged < peer.connect().credit.budgetBytes());
                pieces++) {
            sendPiece(peer.connect(), unsent.element(), mayBatch);
        }
        return pieces;
    }

    private void sendPiece(Connection connection, RemoteAccess remote, boolean mayBatch) {
        MemoryAccess access = remote.access;
        Opcode opcode = access.opcode();
        long at = remote.sentBytes;
        boolean isCopy = !opcode.isAtomic() && access.layout().isContiguous();
        long bytes = access.pieceBytes(at, isCopy ? COPY_PIECE_BYTES : MemoryAccess.ATOMIC_PIECE_BYTES);
        Layout layout = access.layout().slice(at, bytes);
        boolean contiguous = layout.isContiguous();
        Data encodedLayout = contiguous ? ArrayData.EMPTY : Data.of(LayoutEncoding.encode(layout));

        WindowFrame frame = new WindowFrame(
                progress, opcode, remote.windowId(), access.address() + (contiguous ? layout.low() : 0));
        frame.setAccess(access, contiguous ? layout.uniformType() : null, bytes);
        frame.withPayload(access.operand(), at, opcode.operandBytes(access.operator(), bytes));
        Piece piece = new Piece(remote, frame, at, Credit.charge(bytes + encodedLayout.bytes()));
        unanswered.add(piece);
        charged += piece.charge;
        remote.sentBytes += bytes;
        if (piece.isLast()) {
            unsent.remove();
        }

        if (!contiguous) {
            WindowFrame first = new WindowFrame(progress, Opcode.LAYOUT, 0, 0).withPayload(encodedLayout);
            first.start();
            connection.send(first, true);
        }
        frame.start();
        connection.send(frame, mayBatch && connection.continuesBurst(frame.payloadBytes()));
    }

    void takeDone(long count) throws ProtocolException {
        for (long i = 0; i < count && expectsReply(); i++) {
            answered(null);
        }
    }

    /** Returns where the values go. */
    Payload takeResult(long bytes) throws ProtocolException {
        if (!expectsReply()) {
            return Payload.ignored(bytes);
        }
        Piece piece = unanswered.element();
        if (bytes != piece.frame.accessBytes) {
            throw new ProtocolException("a reply from a window has the wrong length");
        }
        incoming = new Payload(piece.owner.access.result(), piece.at, bytes) {
            @Override
            void ended(@Nullable Fault outcome) {
                answered(outcome);
            }
        };
        return incoming;
    }

    /** Returns where the fault's text goes. */
    Payload takeFailure(long notice, long bytes) throws ProtocolException {
        if (!expectsReply()) {
            return Payload.ignored(bytes);
        }
        byte[] text = new byte[Math.toIntExact(bytes)];
        incoming = new Payload(Data.of(text), 0, bytes) {
            @Override
            void ended(@Nullable Fault outcome) {
                answered(outcome != null ? outcome : Fault.ofNotice(notice, new String(text, StandardCharsets.UTF_8)));
            }
        };
        return incoming;
    }

    /** False once all requests have been failed. */
    private boolean expectsReply() throws ProtocolException {
        if (unanswered.isEmpty() && messenger.ended() == null && peer.gone() == null) {
            throw new ProtocolException("it answered an access to a window that was never made");
        }
        return !unanswered.isEmpty();
    }

    private void answered(@Nullable Fault outcome) {
        incoming = null;
        Piece piece = unanswered.poll();
        if (piece == null) {
            return;
        }
        charged -= piece.charge;
        Fault unreadable = piece.frame.fault();
        if (outcome != null) {
            piece.owner.pieceFailed(unreadable != null ? unreadable : outcome);
        }
        if (piece.isLast()) {
            piece.owner.finish();
        }
        if (!unsent.isEmpty()) {
            progress.defer(this);
        }
    }

    /** No reply is going to come, or none is wanted any more. */
    void failAll(Fault why) {
        if (incoming != null) {
            incoming.drop(why);
        }
        while (!unanswered.isEmpty() || !unsent.isEmpty()) {
            RemoteAccess access = unanswered.isEmpty() ? unsent.remove() : unanswered.remove().owner;
            access.pieceFailed(why);
            access.finish();
        }
        charged = 0;
    }
}
