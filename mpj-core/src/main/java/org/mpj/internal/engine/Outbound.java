package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.memory.Data;
import org.mpj.spi.Link;

/**
 * What goes to one peer. A small message goes at once (eagerly) while the peer's budget lasts. Any other is offered, and
 * its bytes stream when a receive accepts it. Answers go first, then new messages in their order, then streams.
 */
final class Outbound {
    /** So that a long stream leaves time to read. */
    private static final int STREAM_FRAMES_PER_PUMP = 8;

    private static final int MAX_FRAME_BYTES = 1 << 30;

    private record Answer(int kind, long value) {}

    private final Engine engine;
    private final Peer peer;
    private final Limits limits;
    private final ArrayDeque<Answer> answers = new ArrayDeque<>();
    private final ArrayDeque<Send> unsent = new ArrayDeque<>();
    private final Map<Long, Send> offered = new HashMap<>();
    private final ArrayDeque<Send> accepted = new ArrayDeque<>();

    /** Null before the link is up, and after it has been shut down. */
    private @Nullable Link link;

    private long credit;
    private long offers;
    /** Whether the first of {@link #unsent} is an eager message that is partly written. */
    private boolean midMessage;

    private boolean saidBye;
    private boolean ended;

    /** Whether it is in the engine's list of those to {@link #pump}. */
    boolean scheduled;

    Outbound(Engine engine, Peer peer) {
        this.engine = engine;
        this.peer = peer;
        this.limits = engine.limits();
        this.credit = limits.budgetBytes();
    }

    void linked(Link link) {
        this.link = link;
        engine.schedule(this);
    }

    boolean trySend(long context, int source, int tag, Data data, long at, long bytes) {
        Link link = this.link;
        if (link == null || !unsent.isEmpty() || !mayBeEager(bytes) || peer.gone != null || engine.ended != null) {
            return false;
        }
        int frameBytes = Frames.WHOLE_HEADER + (int) bytes;
        ByteBuffer out = link.claim(Math.min(frameBytes, Link.MIN_FRAME_BYTES), frameBytes);
        if (out == null || out.remaining() < frameBytes) {
            return false;
        }
        int index = out.position();
        Frames.putEnvelope(out, index, Frames.WHOLE, source, tag, context, data.signature(at, bytes));
        data.read(at, out, index + Frames.WHOLE_HEADER, (int) bytes);
        credit -= Limits.charge(bytes);
        link.commit(frameBytes);
        link.flush();
        return true;
    }

    /** Whether a standard send of this size would go eagerly but for the budget. */
    boolean lacksCredit(long bytes) {
        return bytes <= limits.eagerBytes() && !mayBeEager(bytes);
    }

    private boolean mayBeEager(long bytes) {
        return bytes <= limits.eagerBytes() && Limits.charge(bytes) <= credit;
    }

    void add(Send send) {
        Fault gone = peer.gone;
        if (gone != null) {
            send.finish(gone);
            return;
        }
        unsent.add(send);
        pump();
        if (hasWork()) {
            engine.schedule(this);
        }
    }

    /** Queues a control frame. */
    void answer(int kind, long value) {
        if (!saidBye && !ended) {
            answers.add(new Answer(kind, value));
            engine.schedule(this);
        }
    }

    void credited(long bytes) {
        credit += bytes;
    }

    /** Takes the peer's answer to an offer. */
    void answered(int kind, long id) throws ProtocolException {
        Send send = offered.remove(id);
        if (send == null) {
            throw new ProtocolException("it answered an offer that was never made");
        }
        if (kind == Frames.ACCEPT) {
            accepted.add(send);
        } else if (kind == Frames.SKIP) {
            send.finish(null);
        } else {
            send.finish(peer.fault(Fault.Kind.OTHER, "closed the communicator without receiving the message"));
        }
        engine.schedule(this);
    }

    /** Whether a {@link #pump} could write something, given room. */
    boolean hasWork() {
        return link != null
                && (!answers.isEmpty()
                        || !unsent.isEmpty()
                        || !accepted.isEmpty()
                        || (engine.ended != null && !saidBye));
    }

    /** Writes what the link has room for, and returns the number of frames. */
    int pump() {
        Link link = this.link;
        if (link == null) {
            return 0;
        }
        int frames = 0;
        while (!answers.isEmpty() && writeControl(link, answers.element())) {
            answers.remove();
            frames++;
        }
        while (!unsent.isEmpty() && writeMessage(link, unsent.element())) {
            frames++;
        }
        for (int i = 0;
                i < STREAM_FRAMES_PER_PUMP && !accepted.isEmpty() && writeData(link, Frames.DATA, accepted);
                i++) {
            frames++;
        }
        if (engine.ended != null) {
            frames += takeLeave(link);
        }
        if (frames > 0 && this.link != null) {
            link.flush();
        }
        return frames;
    }

    /** Says goodbye after the last new message, and shuts the link once every transfer on it is over. */
    private int takeLeave(Link link) {
        int steps = 0;
        if (!saidBye && answers.isEmpty() && unsent.isEmpty() && writeControl(link, new Answer(Frames.BYE, 0))) {
            saidBye = true;
            steps++;
        }
        if (saidBye
                && offered.isEmpty()
                && accepted.isEmpty()
                && !requireNonNull(peer.inbound).expectsData()) {
            this.link = null;
            link.shutdown();
            steps++;
        }
        return steps;
    }

    private static boolean writeControl(Link link, Answer answer) {
        ByteBuffer out = link.claim(Frames.CONTROL_BYTES, Frames.CONTROL_BYTES);
        if (out == null) {
            return false;
        }
        out.putLong(out.position(), answer.kind).putLong(out.position() + Frames.VALUE, answer.value);
        link.commit(Frames.CONTROL_BYTES);
        return true;
    }

    private boolean writeMessage(Link link, Send send) {
        if (midMessage) {
            return writeData(link, Frames.MORE, unsent);
        }
        return (!send.synchronous() && mayBeEager(send.bytes)) ? writeEager(link, send) : writeOffer(link, send);
    }

    private boolean writeEager(Link link, Send send) {
        int wanted = Frames.WHOLE_HEADER + (int) send.bytes;
        ByteBuffer out = link.claim(Math.min(wanted, Link.MIN_FRAME_BYTES), wanted);
        if (out == null) {
            return false;
        }
        int index = out.position();
        midMessage = out.remaining() < wanted;
        int header = midMessage ? Frames.FIRST_HEADER : Frames.WHOLE_HEADER;
        putEnvelope(out, midMessage ? Frames.FIRST : Frames.WHOLE, send);
        if (midMessage) {
            out.putLong(index + Frames.BYTES, send.bytes);
        }
        credit -= Limits.charge(send.bytes);
        fill(link, out, header, unsent);
        return true;
    }

    private boolean writeOffer(Link link, Send send) {
        ByteBuffer out = link.claim(Frames.OFFER_BYTES, Frames.OFFER_BYTES);
        if (out == null) {
            return false;
        }
        putEnvelope(out, Frames.OFFER, send);
        out.putLong(out.position() + Frames.BYTES, send.bytes).putLong(out.position() + Frames.OFFER_ID, offers);
        link.commit(Frames.OFFER_BYTES);
        offered.put(offers++, unsent.remove());
        return true;
    }

    private static void putEnvelope(ByteBuffer out, int kind, Send send) {
        Frames.putEnvelope(out, out.position(), kind, send.source(), send.tag, send.remoteContext(), send.signature);
    }

    private boolean writeData(Link link, int kind, ArrayDeque<Send> queue) {
        Send send = queue.element();
        int wanted = (int) Math.min(Frames.DATA_HEADER + send.bytes - send.written, MAX_FRAME_BYTES);
        ByteBuffer out = link.claim(Math.min(wanted, Link.MIN_FRAME_BYTES), wanted);
        if (out == null) {
            return false;
        }
        out.putLong(out.position(), kind);
        fill(link, out, Frames.DATA_HEADER, queue);
        return true;
    }

    /** Ends a frame with the next bytes of the queue's first message, and that message if they are its last. */
    private void fill(Link link, ByteBuffer out, int header, ArrayDeque<Send> queue) {
        Send send = queue.element();
        long left = send.bytes - send.written;
        int room = out.remaining() - header;
        int length = left <= room ? (int) left : room & -Long.BYTES; // so that values are seldom cut
        send.data.read(send.at + send.written, out, out.position() + header, length);
        link.commit(header + length);
        send.written += length;
        if (length == left) {
            midMessage &= queue != unsent;
            queue.remove().finish(null);
        }
    }

    /** The peer takes no new message. What it has begun to get, or has accepted, still goes to it. */
    void refused(Fault fault) {
        while (unsent.size() > (midMessage ? 1 : 0)) {
            unsent.removeLast().finish(fault);
        }
        offered.values().forEach(send -> send.finish(fault));
        offered.clear();
        engine.schedule(this);
    }

    void end(Fault fault) {
        link = null;
        ended = true;
        midMessage = false;
        answers.clear();
        refused(fault);
        while (!accepted.isEmpty()) {
            accepted.remove().finish(fault);
        }
        engine.progress.changed();
    }

    /** Whether this rank can leave without harm to the peer. */
    boolean isSettled() {
        return ended || (peer.inbound == null && unsent.isEmpty());
    }

    /** How many messages the peer has yet to receive. */
    int undelivered() {
        return unsent.size() + offered.size() + accepted.size();
    }
}
