package org.mpj.internal.engine;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Link;

/** What comes from one peer. It decodes frames and hands their bytes on; answers are queued, never written from here. */
final class Inbound implements Link.Receiver {
    private final Engine engine;
    private final Peer peer;
    private final Outbound outbound;
    private final long creditPortion;
    /** What has accepted an offer. The peer streams to them in this order. */
    private final ArrayDeque<Sink> accepted = new ArrayDeque<>();

    /** Where the rest of an eager message goes. */
    private @Nullable Sink eager;

    /** How many frames have come. */
    long frames;

    private long creditOwed;
    private @Nullable Fault ended;

    Inbound(Engine engine, Peer peer, Outbound outbound) {
        this.engine = engine;
        this.peer = peer;
        this.outbound = outbound;
        this.creditPortion = engine.limits().creditPortion();
    }

    @Override
    public void frame(ByteBuffer in, int index, int bytes) throws ProtocolException {
        if (ended != null || engine.progress.fatalError != null) {
            return;
        }
        try {
            decode(in, index, bytes);
        } catch (Error e) {
            engine.progress.fatalError = e; // a transport may catch it
            throw e;
        }
    }

    private void decode(ByteBuffer in, int index, int bytes) throws ProtocolException {
        frames++;
        require(bytes >= Frames.DATA_HEADER, "a frame is too short");
        int kind = in.getInt(index) & Frames.KIND_MASK;
        if (kind == Frames.WHOLE) {
            require(bytes >= Frames.WHOLE_HEADER, "a frame is too short");
            eager(in, index, Frames.WHOLE_HEADER, bytes - Frames.WHOLE_HEADER, bytes - Frames.WHOLE_HEADER);
        } else {
            other(kind, in, index, bytes);
        }
    }

    private void other(int kind, ByteBuffer in, int index, int bytes) throws ProtocolException {
        switch (kind) {
            case Frames.FIRST -> {
                require(bytes >= Frames.FIRST_HEADER, "a frame is too short");
                eager(in, index, Frames.FIRST_HEADER, bytes - Frames.FIRST_HEADER, in.getLong(index + Frames.BYTES));
            }
            case Frames.MORE -> {
                if (continues(eager, in, index, bytes)) {
                    eager = null;
                }
            }
            case Frames.DATA -> {
                if (continues(accepted.peek(), in, index, bytes)) {
                    accepted.remove();
                    engine.loop.schedule(outbound); // a rank that is leaving has waited for this
                }
            }
            case Frames.OFFER -> {
                require(bytes == Frames.OFFER_BYTES, "an offer has the wrong length");
                offer(in, index);
            }
            default -> {
                require(bytes == Frames.CONTROL_BYTES, "a control frame has the wrong length");
                control(kind, in.getLong(index + Frames.VALUE));
            }
        }
    }

    private void control(int kind, long value) throws ProtocolException {
        switch (kind) {
            case Frames.ACCEPT, Frames.SKIP, Frames.DECLINE -> outbound.answered(kind, value);
            case Frames.CREDIT -> outbound.credited(value);
            case Frames.BYE -> peer.left(value != 0);
            case Frames.STALLED -> {
                if (!(Thread.currentThread() instanceof Helper)) {
                    outbound.answer(Frames.WAITING, 0);
                }
            }
            case Frames.WAITING -> engine.sendBacklog.receiverWaits = true;
            default -> throw new ProtocolException("a frame is of the unknown kind " + kind);
        }
    }

    private void eager(ByteBuffer in, int index, int header, int length, long total) throws ProtocolException {
        int source = in.getInt(index) >>> Frames.SOURCE_SHIFT;
        int tag = in.getInt(index + Frames.TAG);
        long signature = in.getLong(index + Frames.SIGNATURE);
        long stamp = in.getLong(index + Frames.STAMP);
        require(eager == null, "a message starts inside another");
        require(total >= length && total <= engine.limits().eagerBytes(), "a message has an absurd length");

        Context context = context(in, index);
        Receive receive = takeReceive(context, in, index, source, tag, total);
        Sink sink;
        if (receive != null) {
            consumed(total);
            receive.serial = frames;
            receive.matched(source, tag, signature, stamp, total);
            sink = receive;
        } else {
            Arrival.Eager arrival = new Arrival.Eager(this, source, tag, signature, stamp, (int) total);
            arrival.serial = frames;
            keep(context, in, index, arrival);
            sink = arrival;
        }
        if (length < total) {
            eager = sink;
        }
        if (length > 0) {
            sink.put(in, index + header, length);
        }
    }

    private void offer(ByteBuffer in, int index) throws ProtocolException {
        int source = in.getInt(index) >>> Frames.SOURCE_SHIFT;
        int tag = in.getInt(index + Frames.TAG);
        long total = in.getLong(index + Frames.BYTES);
        require(total >= 0, "a message has an absurd length");
        Arrival offer = new Arrival.Offer(
                this,
                in.getLong(index + Frames.OFFER_ID),
                source,
                tag,
                in.getLong(index + Frames.SIGNATURE),
                in.getLong(index + Frames.STAMP),
                total);
        offer.serial = frames;
        Context context = context(in, index);
        Receive receive = takeReceive(context, in, index, source, tag, total);
        if (receive != null) {
            offer.deliverTo(receive);
        } else {
            keep(context, in, index, offer);
        }
    }

    private @Nullable Context context(ByteBuffer in, int index) {
        return engine.ended != null ? null : engine.contexts.find(in.getLong(index + Frames.CONTEXT));
    }

    private @Nullable Receive takeReceive(
            @Nullable Context context, ByteBuffer in, int index, int source, int tag, long bytes) {
        if (tag != Context.CONTROL_TAG) {
            return context == null ? null : context.matcher(tag).takeReceive(source, tag);
        }
        Context home = engine.ended != null ? null : contextEvenIfClosed(in, index);
        return home == null ? null : home.controlMessages.receive(source, bytes);
    }

    private @Nullable Context contextEvenIfClosed(ByteBuffer in, int index) {
        return engine.contexts.findEvenIfClosed(in.getLong(index + Frames.CONTEXT));
    }

    private void keep(@Nullable Context context, ByteBuffer in, int index, Arrival arrival) {
        if (context != null) {
            context.addArrival(arrival);
            return;
        }
        Context closed = contextEvenIfClosed(in, index);
        if (closed != null) {
            closed.reportDiscarded(arrival);
        }
        arrival.discard();
    }

    /** Hands a fragment on, and says whether it was the last. */
    private static boolean continues(@Nullable Sink sink, ByteBuffer in, int index, int bytes)
            throws ProtocolException {
        int length = bytes - Frames.DATA_HEADER;
        if (sink == null || length > sink.missing()) {
            throw new ProtocolException("a fragment belongs to no message");
        }
        boolean last = length == sink.missing();
        sink.put(in, index + Frames.DATA_HEADER, length);
        return last;
    }

    /** A receive has matched the eager message that is still coming in. */
    void redirect(Receive receive) {
        eager = receive;
    }

    /** An eager message no longer takes up room here. */
    void consumed(long bytes) {
        creditOwed += Limits.charge(bytes);
        if (creditOwed >= creditPortion) {
            outbound.answer(Frames.CREDIT, creditOwed);
            creditOwed = 0;
        }
    }

    void accept(long offerId, Receive receive) {
        if (!receive.wantsBytes()) {
            outbound.answer(Frames.SKIP, offerId);
            receive.end();
        } else if (ended != null) {
            receive.fail(ended);
        } else {
            outbound.answer(Frames.ACCEPT, offerId);
            accepted.add(receive);
        }
    }

    /** Accepts an offer that no receive has matched. */
    void acceptEarly(long offerId, Sink sink) {
        outbound.answer(sink.missing() == 0 ? Frames.SKIP : Frames.ACCEPT, offerId);
        if (sink.missing() > 0) {
            accepted.add(sink);
        }
    }

    void decline(long offerId) {
        if (engine.ended == null) { // else the goodbye says it
            outbound.answer(Frames.DECLINE, offerId);
        }
    }

    boolean expectsData() {
        return !accepted.isEmpty();
    }

    @Override
    public void ended(String how) {
        if (frames == 0) { // it may have left before it saw this link, and so without a goodbye
            peer.neverAnswered(how);
        } else {
            peer.hungUp(how);
        }
    }

    void end(Fault fault) {
        ended = fault;
        if (eager != null) {
            eager.fail(fault);
            eager = null;
        }
        while (!accepted.isEmpty()) {
            accepted.remove().fail(fault);
        }
    }

    private static void require(boolean sound, String problem) throws ProtocolException {
        if (!sound) {
            throw new ProtocolException(problem);
        }
    }
}
