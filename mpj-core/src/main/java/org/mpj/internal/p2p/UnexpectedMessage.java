package org.mpj.internal.p2p;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.IncomingTransfer;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.report.ReportLine;

/** A message that has come before any receive for it. The object serves another message once a receive has taken this one. */
public final class UnexpectedMessage implements IncomingTransfer {
    /** Fetched messages take up no more than this part of the heap. */
    private static final int HEAP_DIVISOR = 8;

    /** What a fetched message takes up beside its data. */
    private static final int BYTES_PER_FETCH = 192;

    /** Any number of messages may wait at their senders, so those must cost little here. */
    private static final Scratch NO_ROOM = new Scratch(0);

    /** Where the message's data is. */
    private enum State {
        /** It has come unasked, and is kept here. The last of it may still be on its way. */
        EAGER,
        /** It waits at the sender. */
        RTS,
        /** As {@link #EAGER}, but it was asked for, since the sender is leaving. */
        FETCHED,
        /** It is in a send of this rank itself. */
        LOCAL
    }

    final MatchQueue.Entry<UnexpectedMessage> entry = new MatchQueue.Entry<>(this);

    private final Contexts contexts;
    private int source;
    private int tag;
    private long signature;
    private long callSignature;
    private long bytes;

    private State state = State.EAGER;
    private @Nullable Connection from;
    private long id;
    private @Nullable Send local;
    private Scratch kept;
    private long received;
    private @Nullable Fault broken;

    UnexpectedMessage(Contexts contexts, long roomBytes) {
        this.contexts = contexts;
        this.kept = roomBytes == 0 ? NO_ROOM : new Scratch(roomBytes);
    }

    UnexpectedMessage set(int source, int tag, long signature, long callSignature, long bytes) {
        this.source = source;
        this.tag = tag;
        this.signature = signature;
        this.callSignature = callSignature;
        this.bytes = bytes;
        this.received = 0;
        this.broken = null;
        return this;
    }

    void cameFrom(Connection connection, long transferId, boolean eagerly) {
        from = connection;
        id = transferId;
        state = eagerly ? State.EAGER : State.RTS;
    }

    void cameFrom(Send send) {
        local = send;
        id = 0;
        state = State.LOCAL;
    }

    void deliverTo(Receive receive) {
        receive.match(source, tag, signature, callSignature, bytes, id);
        if (state == State.LOCAL) {
            requireNonNull(local).copyTo(receive);
        } else if (state == State.RTS) {
            receive.answerRts(requireNonNull(from), id);
        } else {
            returnBudget();
            if (broken != null) {
                receive.fail(broken);
            } else {
                receive.copy(kept, 0, received);
                if (received < bytes) {
                    requireNonNull(from).incoming.expect(id, receive);
                }
            }
        }
        from = null;
        local = null;
        if (state != State.FETCHED) {
            contexts.spareMessages.giveBack(this, kept.bytes());
        }
    }

    /** Nobody will ever receive it, since its communicator has been closed or revoked. See {@link Context#discardCause()}. */
    void discard(@Nullable Fault cause) {
        if (state == State.LOCAL) {
            requireNonNull(local)
                    .finish(
                            cause != null
                                    ? cause
                                    : Fault.of(
                                            Fault.Kind.OTHER,
                                            "this rank closed the communicator without receiving the message"));
        } else if (state == State.RTS) {
            requireNonNull(from).incoming.decline(id, cause != null ? cause.kind() : Fault.Kind.OTHER);
        } else {
            returnBudget();
        }
    }

    private void returnBudget() {
        if (state == State.EAGER) {
            requireNonNull(from).credit.consumed(bytes);
        } else {
            contexts.fetchedBytes -= bytes + BYTES_PER_FETCH;
        }
    }

    /** If its data waits at this peer, asks for it before any receive has, as far as there is room. */
    void fetchFrom(Peer peer) {
        Connection connection = from;
        long room = Runtime.getRuntime().maxMemory() / HEAP_DIVISOR - contexts.fetchedBytes - BYTES_PER_FETCH;
        if (state != State.RTS || connection == null || connection.peer != peer || bytes > room) {
            return;
        }
        try {
            kept = new Scratch(bytes);
        } catch (OutOfMemoryError e) {
            return; // the sender waits for the receive, then
        }
        state = State.FETCHED;
        contexts.fetchedBytes += bytes + BYTES_PER_FETCH;
        if (bytes == 0) {
            connection.incoming.skip(id);
        } else {
            connection.incoming.clearToSend(id, this);
        }
    }

    @Override
    public void takeFragment(WireBuffer in, int index, int length) {
        kept.unpack(received, in, index, length);
        received += length;
    }

    @Override
    public void fail(Fault fault) {
        broken = fault;
    }

    @Override
    public long received() {
        return received;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    public int source() {
        return source;
    }

    public int tag() {
        return tag;
    }

    public long signature() {
        return signature;
    }

    public long callSignature() {
        return callSignature;
    }

    /** As in {@code 4 ints (source 0, tag 8) on "world"}. */
    public ReportLine describe(Context home, String remark) {
        return ReportLine.about(
                Signature.describe(signature, bytes) + " (source ",
                source,
                home.rank(),
                Math.max(1, home.size()),
                ", tag " + tag + ") on \"" + home.name() + "\"" + remark);
    }
}
