package org.mpj.internal.p2p;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.FrameHandler;
import org.mpj.internal.messaging.Frames;
import org.mpj.internal.messaging.IncomingTransfer;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.OutgoingTransfer.Body;
import org.mpj.internal.progress.Observer;

/**
 * Writes and handles the frames that begin a message. Each has the message's envelope.
 *
 * <pre>
 * byte         0     1        4     8         16          24      32
 * EAGER        kind  source   tag   context   types       call    data...
 * LONG_EAGER   kind  source   tag   context   types       call    length
 * RTS          kind  source   tag   context   types       call    length
 * </pre>
 *
 * "Types" is the signature of the data's basic types. "Call" is 0, except in a collective, where it is the signature of the
 * sender's call.
 */
final class MessageFrames implements FrameHandler {
    /** A whole message. */
    static final int EAGER = Frames.FIRST_FREE_KIND;

    /** A message whose data follows at once, as a transfer. */
    static final int LONG_EAGER = EAGER + 1;

    /** Request to send: a message whose data waits for the receiver's answer. */
    static final int RTS = EAGER + 2;

    /** A control frame: the sender's buffered messages are not being received. Does the receiver's program wait for something else? */
    static final int STALLED = EAGER + 3;

    /** A control frame that answers STALLED, if the program does. */
    static final int WAITING = EAGER + 4;

    static final int ENVELOPE_BYTES = 32;

    private static final int CONTEXT_AT = 8;
    private static final int SIGNATURE_AT = 16;
    private static final int CALL_SIGNATURE_AT = 24;

    /** How a message may go. */
    enum Protocol {
        /** Only whole, in one frame that is flushed now and passes no queued one. */
        IMMEDIATE,
        /** Eagerly if the peer's credit allows that, and else by rendezvous. */
        ANY,
        RENDEZVOUS
    }

    private final Contexts contexts;
    private final Messenger messenger;

    MessageFrames(Contexts contexts, Messenger messenger) {
        this.contexts = contexts;
        this.messenger = messenger;
    }

    /** Says that the sender's memory has thrown, and that nothing has been sent. */
    static final class UnreadableDataException extends Exception {
        private static final long serialVersionUID = 1;

        UnreadableDataException(RuntimeException cause) {
            super(cause);
        }
    }

    /** Writes the frame that begins a message. Returns null if the link is full, or the message cannot go by this protocol. */
    static @Nullable Body write(
            Protocol protocol,
            Context context,
            int dest,
            int tag,
            long signature,
            long callSignature,
            Data data,
            long at,
            long bytes)
            throws UnreadableDataException {
        Connection connection = context.peer(dest).connection();
        if (connection == null) {
            return null;
        }
        boolean eager = protocol != Protocol.RENDEZVOUS && connection.credit.allows(bytes);
        if (protocol == Protocol.IMMEDIATE && !(eager && connection.mayWriteNow(ENVELOPE_BYTES + bytes))) {
            return null;
        }
        int kind = !eager ? RTS : ENVELOPE_BYTES + bytes <= connection.maxFrameBytes() ? EAGER : LONG_EAGER;
        WireBuffer out = connection.claim(ENVELOPE_BYTES + (kind == EAGER ? (int) bytes : Long.BYTES));
        if (out == null) {
            return null;
        }
        Observer observer = context.progress.observer;
        if (observer != null && tag != Context.CONTROL_TAG) { // before anything can come of the message
            observer.sent(connection.peer.id(), connection.peer.label(), connection.framesSent() + 1, tag, bytes);
        }
        ByteBuffer frame = out.bytes;
        int index = frame.position();
        frame.putLong(index, (long) tag << Integer.SIZE | (long) context.rank() << Frames.KIND_BITS | kind);
        frame.putLong(index + CONTEXT_AT, context.remoteId(dest));
        frame.putLong(index + SIGNATURE_AT, signature);
        frame.putLong(index + CALL_SIGNATURE_AT, callSignature);
        if (kind != EAGER) {
            frame.putLong(index + ENVELOPE_BYTES, bytes);
        } else if (bytes > 0) {
            try {
                data.pack(at, out, index + ENVELOPE_BYTES, (int) bytes);
            } catch (RuntimeException e) {
                connection.abortClaim();
                throw new UnreadableDataException(e);
            }
        }
        connection.commit();
        if (eager) {
            connection.credit.spend(bytes);
        }
        if (protocol == Protocol.IMMEDIATE) {
            connection.flush();
        }
        return !eager ? Body.ON_REQUEST : kind == EAGER ? Body.INCLUDED : Body.FOLLOWS;
    }

    @Override
    public void handle(Connection from, long word, WireBuffer in, int index, int frameBytes) throws ProtocolException {
        int kind = Frames.kind(word);
        if (kind == EAGER ? frameBytes < ENVELOPE_BYTES : frameBytes != ENVELOPE_BYTES + Long.BYTES) {
            throw new ProtocolException("a message's frame has the wrong length");
        }
        ByteBuffer frame = in.bytes;
        int source = (int) word >>> Frames.KIND_BITS;
        int tag = (int) (word >> Integer.SIZE);
        long contextId = frame.getLong(index + CONTEXT_AT);
        long signature = frame.getLong(index + SIGNATURE_AT);
        long callSignature = frame.getLong(index + CALL_SIGNATURE_AT);
        long bytes = kind == EAGER ? frameBytes - ENVELOPE_BYTES : frame.getLong(index + ENVELOPE_BYTES);
        if (kind != EAGER && (kind == RTS ? bytes < 0 : bytes <= 0 || bytes > messenger.eagerLimitBytes())) {
            throw new ProtocolException("a message has an absurd length");
        }
        long id = from.framesReceived();
        Context context = messenger.ended() != null ? null : contexts.find(contextId);
        Receive receive = tag == Context.CONTROL_TAG
                ? controlReceive(contextId, source, bytes)
                : context == null ? null : context.matcher(tag).takeReceive(source, tag);

        IncomingTransfer target = receive;
        UnexpectedMessage unexpected = null;
        if (receive != null) {
            receive.match(source, tag, signature, callSignature, bytes, id);
            if (kind == RTS) {
                receive.answerRts(from, id);
                return;
            }
            from.credit.consumed(bytes);
        } else {
            unexpected = contexts.spareMessages
                    .take(kind == RTS ? 0 : bytes)
                    .set(source, tag, signature, callSignature, bytes);
            unexpected.cameFrom(from, id, kind != RTS);
            target = unexpected;
        }
        if (kind == EAGER) {
            requireNonNull(target).takeFragment(in, index + ENVELOPE_BYTES, (int) bytes);
        } else if (kind == LONG_EAGER) {
            from.incoming.expect(id, requireNonNull(target));
        }
        if (unexpected != null && context != null) {
            context.addUnexpected(unexpected);
        } else if (unexpected != null) {
            discard(contextId, unexpected);
        }
    }

    private @Nullable Receive controlReceive(long contextId, int source, long bytes) {
        Context context = messenger.ended() != null ? null : contexts.findEvenIfClosed(contextId);
        return context == null ? null : context.controlMessages.receive(source, bytes);
    }

    /** For a message to a closed communicator, or to a rank that is leaving. */
    private void discard(long contextId, UnexpectedMessage message) {
        Context closed = contexts.findEvenIfClosed(contextId);
        if (closed != null) {
            closed.reportDiscarded(message);
        }
        message.discard(closed == null ? null : closed.discardCause());
    }
}
