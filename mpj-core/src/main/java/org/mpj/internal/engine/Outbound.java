package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.spi.Link;

/**
 * What goes to one peer. A small message goes at once (eagerly) while the peer's budget lasts. Any other is offered, and
 * its bytes stream when a receive accepts it. Answers go first, then new messages in their order, then streams.
 */
final class Outbound {
    /** So that a long stream leaves time to read. */
    private static final int STREAM_FRAMES_PER_PUMP = 8;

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

    private int maxFrameBytes;
    private long credit;
    private long offers;
    /** Whether the first of {@link #unsent} is an eager message that is partly written. */
    private boolean midMessage;

    private @Nullable Burst burst;
    private boolean saidBye;
    private boolean ended;

    /** Whether it is in the work loop's list of those to {@link #pump}. */
    boolean scheduled;

    /** Whether it is in the list of those that wait for the next poll. */
    boolean held;

    /** How often the peer has returned credit or answered an offer: it grows while the peer receives. */
    long replies;

    /** The number of {@link #replies} at which a buffered send last gave up waiting for credit. */
    long stalledAt = -1;

    /** How many frames have gone. */
    long frames;

    Outbound(Engine engine, Peer peer) {
        this.engine = engine;
        this.peer = peer;
        this.limits = peer.limits();
        this.credit = limits.budgetBytes();
    }

    void linked(Link link) {
        this.link = link;
        maxFrameBytes = Math.min(link.maxFrameBytes(), Math.min(engine.fragmentBytes, limits.fragmentBytes()));
        burst = link.prefersBatches() ? new Burst() : null;
        engine.loop.schedule(this);
    }

    boolean trySend(long context, int source, int tag, long stamp, Data data, long at, long bytes) {
        Link link = this.link;
        if (link == null
                || !unsent.isEmpty()
                || !mayBeEager(bytes)
                || !fitsOneFrame(bytes)
                || peer.gone != null
                || engine.ended != null) {
            return false;
        }
        long signature = data.signature(at, bytes);
        ByteBuffer out = link.claim(Frames.WHOLE_HEADER + (int) bytes);
        if (out == null) {
            return false;
        }
        try {
            int index = out.position();
            announce(tag, bytes);
            Frames.putEnvelope(out, Frames.WHOLE, source, tag, context, signature, stamp);
            data.read(at, out, index + Frames.WHOLE_HEADER, (int) bytes);
            commit(link);
        } catch (RuntimeException e) {
            engine.breakDown(e);
            return false;
        }
        credit -= Limits.charge(bytes);
        link.flush();
        return true;
    }

    /** Called before the first frame of a message is committed, and so before anything can come of it. */
    private void announce(int tag, long bytes) {
        if (engine.observer != null && tag != Context.CONTROL_TAG) {
            engine.observer.sent(peer, frames + 1, tag, bytes);
        }
    }

    private void commit(Link link) {
        link.commit();
        frames++;
    }

    private boolean fitsOneFrame(long bytes) {
        return Frames.WHOLE_HEADER + bytes <= maxFrameBytes;
    }

    /** Whether a standard send of this size would go eagerly but for the budget. */
    boolean lacksCredit(long bytes) {
        return bytes <= limits.eagerBytes() && !mayBeEager(bytes);
    }

    /** Whether a message of this size lacks credit that is sure to come, once the peer has received what it has. */
    boolean expectsCredit(long bytes) {
        return lacksCredit(bytes)
                && Limits.charge(bytes) <= limits.budgetBytes() - limits.creditPortion()
                && peer.gone == null;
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
        if (send.patient) {
            engine.loop.scheduleForNextPoll(this);
        } else {
            engine.loop.pump(this);
        }
    }

    /** Whether a nonblocking send should wait for the next poll, to share a flush with those around it. */
    boolean joinsBurst(long bytes) {
        return burst != null && link != null && mayBeEager(bytes) && burst.takes(bytes, engine.progress.polls());
    }

    /** Queues a control frame. */
    void answer(int kind, long value) {
        if (!saidBye && !ended) {
            answers.add(new Answer(kind, value));
            engine.loop.schedule(this);
        }
    }

    void credited(long bytes) {
        credit += bytes;
        noteReply();
    }

    private void noteReply() {
        replies++;
        engine.progress.changed();
    }

    /** Takes the peer's answer to an offer. */
    void answered(int kind, long id) throws ProtocolException {
        Send send = offered.remove(id);
        if (send == null) {
            throw new ProtocolException("it answered an offer that was never made");
        }
        send.offered = false;
        noteReply();
        if (kind == Frames.ACCEPT) {
            accepted.add(send);
        } else if (kind == Frames.SKIP) {
            send.finish(null);
        } else {
            send.finish(peer.fault(Fault.Kind.OTHER, "closed the communicator without receiving the message"));
        }
        engine.loop.schedule(this);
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
        int written = 0;
        while (!answers.isEmpty() && writeControl(link, answers.element())) {
            answers.remove();
            written++;
        }
        while (!unsent.isEmpty() && writeMessage(link, unsent.element())) {
            written++;
        }
        for (int i = 0;
                i < STREAM_FRAMES_PER_PUMP && !accepted.isEmpty() && writeData(link, Frames.DATA, accepted);
                i++) {
            written++;
        }
        if (engine.ended != null) {
            written += takeLeave(link);
        }
        if (written > 0 && this.link != null) {
            link.flush();
        }
        return written;
    }

    /** Says goodbye after the last new message, and shuts the link once every transfer on it is over. */
    private int takeLeave(Link link) {
        int steps = 0;
        if (!saidBye
                && answers.isEmpty()
                && unsent.isEmpty()
                && writeControl(link, new Answer(Frames.BYE, engine.leavesUrgently ? 1 : 0))) {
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

    private boolean writeControl(Link link, Answer answer) {
        ByteBuffer out = link.claim(Frames.CONTROL_BYTES);
        if (out == null) {
            return false;
        }
        out.putLong(out.position(), answer.kind).putLong(out.position() + Frames.VALUE, answer.value);
        commit(link);
        return true;
    }

    private boolean writeMessage(Link link, Send send) {
        if (midMessage) {
            return writeData(link, Frames.MORE, unsent);
        }
        return (!send.synchronous() && mayBeEager(send.bytes)) ? writeEager(link, send) : writeOffer(link, send);
    }

    private boolean writeEager(Link link, Send send) {
        boolean whole = fitsOneFrame(send.bytes);
        int header = whole ? Frames.WHOLE_HEADER : Frames.FIRST_HEADER;
        ByteBuffer out = link.claim(header + nextLength(send, header));
        if (out == null) {
            return false;
        }
        int index = out.position();
        midMessage = !whole;
        putEnvelope(out, midMessage ? Frames.FIRST : Frames.WHOLE, send);
        if (midMessage) {
            out.putLong(index + Frames.BYTES, send.bytes);
        }
        credit -= Limits.charge(send.bytes);
        fill(link, out, header, unsent);
        return true;
    }

    private boolean writeOffer(Link link, Send send) {
        ByteBuffer out = link.claim(Frames.OFFER_BYTES);
        if (out == null) {
            return false;
        }
        putEnvelope(out, Frames.OFFER, send);
        out.putLong(out.position() + Frames.BYTES, send.bytes).putLong(out.position() + Frames.OFFER_ID, offers);
        commit(link);
        send.offered = true;
        offered.put(offers++, unsent.remove());
        return true;
    }

    private void putEnvelope(ByteBuffer out, int kind, Send send) {
        announce(send.tag, send.bytes);
        Frames.putEnvelope(out, kind, send.source(), send.tag, send.remoteContext(), send.signature, send.stamp);
    }

    private boolean writeData(Link link, int kind, ArrayDeque<Send> queue) {
        Send send = queue.element();
        ByteBuffer out = link.claim(Frames.DATA_HEADER + nextLength(send, Frames.DATA_HEADER));
        if (out == null) {
            return false;
        }
        out.putLong(out.position(), kind);
        fill(link, out, Frames.DATA_HEADER, queue);
        return true;
    }

    /** How much of a message its next frame holds. Fragments are whole cache lines if they can be, and cut no value. */
    private int nextLength(Send send, int header) {
        long left = send.bytes - send.written;
        int room = maxFrameBytes - header;
        return left <= room ? (int) left : room - room % Math.min(Link.MIN_FRAME_BYTES, Integer.highestOneBit(room));
    }

    /** Ends a frame with the next bytes of the queue's first message, and that message if they are its last. */
    private void fill(Link link, ByteBuffer out, int header, ArrayDeque<Send> queue) {
        Send send = queue.element();
        int length = nextLength(send, header);
        send.data.read(send.at + send.written, out, out.position() + header, length);
        commit(link);
        send.written += length;
        if (send.written == send.bytes) {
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
        engine.loop.schedule(this);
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

    boolean hasEnded() {
        return ended;
    }

    /** Whether something will happen on it with no help from either program: it connects, writes or ends. */
    boolean isInMotion() {
        return !ended && (link == null || hasWork());
    }

    boolean hasUndelivered() {
        return !accepted.isEmpty() || !offered.isEmpty() || !unsent.isEmpty();
    }

    /** The messages that the peer has yet to receive. */
    List<Send> undelivered() {
        return Stream.of(accepted, offered.values(), unsent)
                .flatMap(Collection::stream)
                .toList();
    }
}
