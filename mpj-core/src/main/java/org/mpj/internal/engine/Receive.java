package org.mpj.internal.engine;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.datatype.Signature;

/** One incoming message: first a pattern that waits for a match, then the place where the message's bytes go. */
public final class Receive extends Operation implements Sink {
    /** Makes the memory for a message whose size was not known. It runs under the lock, so it is never user code. */
    public interface Allocator {
        Data allocate(long bytes);
    }

    private static final int MAX_NOTICE_BYTES = 1 << 16;

    /** The fault of a message with another stamp than was expected. */
    public static final Fault OTHER_CALL = Fault.of(Fault.Kind.TYPE_MISMATCH, "the ranks are in different calls");

    private final Context context;
    final KeyedQueues.Entry<Receive> entry = new KeyedQueues.Entry<>(this);
    /** Its place among the receives that were posted on its matcher. */
    long postedAs;

    int wantedSource;
    int wantedTag;

    /** As {@link Arrival#serial}. */
    long serial;

    private @Nullable Allocator allocator;
    /** Null while the bytes are thrown away. */
    private @Nullable Data into;

    private long at;
    private long capacity;
    private long wantedStamp;
    private boolean exact;

    private int source;
    private int tag;
    private long signature;
    private long stamp;
    private long bytes;
    private long filled;
    private boolean cancelled;
    private @Nullable Fault problem;

    public Receive(Context context) {
        super(context.engine);
        this.context = context;
    }

    /** Says what the next {@link #start()} receives. If {@code exact}, a shorter message is a fault too. */
    public Receive set(int source, int tag, @Nullable Data into, long at, long capacity, boolean exact) {
        this.wantedSource = source;
        this.wantedTag = tag;
        this.allocator = null;
        this.into = into;
        this.at = at;
        this.capacity = capacity;
        this.exact = exact;
        return this;
    }

    /** Makes the next {@link #start()} receive a message of any size. */
    public Receive set(int source, int tag, Allocator allocator) {
        set(source, tag, null, 0, 0, false);
        this.allocator = allocator;
        return this;
    }

    /** Marks it as part of a collective. */
    public Receive expecting(long stamp) {
        wantedStamp = stamp;
        return this;
    }

    @Override
    public void start() {
        reset();
        Fault refusal = engine.ended;
        if (wantedSource == Context.PROC_NULL) {
            source = Context.PROC_NULL;
            finish(null);
        } else if (refusal != null) {
            finish(refusal);
        } else {
            matchOrPost();
        }
    }

    /** Starts with a message that a matched probe has taken out of the queue. */
    public void start(Arrival reserved) {
        reset();
        context.unreserve(reserved);
        if (engine.ended != null) {
            finish(engine.ended);
        } else {
            reserved.deliverTo(this);
        }
    }

    /** Starts without a place in the queue, for a message that the caller hands over. */
    void startUnposted() {
        reset();
    }

    private void reset() {
        begin();
        context.hold();
        source = Context.ANY_SOURCE;
        tag = Context.ANY_TAG;
        signature = Signature.BYTES;
        stamp = wantedStamp;
        bytes = 0;
        filled = 0;
        cancelled = false;
        problem = null;
    }

    private void matchOrPost() {
        Matcher matcher = context.matcher(wantedTag);
        Arrival arrival = matcher.takeArrival(wantedSource, wantedTag);
        if (arrival != null) {
            arrival.deliverTo(this);
            return;
        }
        Fault gone = context.watch(wantedSource);
        if (gone != null) {
            finish(context.withNearMiss(gone, this));
        } else {
            matcher.post(this);
        }
    }

    @Override
    public boolean cancel() {
        if (!entry.isQueued()) {
            return cancelled;
        }
        cancelled = true;
        withdraw(null);
        return true;
    }

    @Override
    public boolean isUnmatched() {
        return entry.isQueued();
    }

    /** Lets go of the receiver's memory. The message is still taken when it comes, and thrown away. */
    public void abandon() {
        into = null;
        listen(null);
    }

    @Override
    public boolean deserted() {
        return entry.isQueued() && wantedSource == Context.ANY_SOURCE && context.deserted();
    }

    @Override
    public void giveUp() {
        withdraw(Context.EVERYONE_GONE);
    }

    @Override
    public List<Need> needs() {
        return reached() ? List.of() : List.of(Need.message(context, Need.SOURCE, wantedSource, wantedTag));
    }

    void withdraw(@Nullable Fault why) {
        context.matcher(wantedTag).withdraw(this);
        finish(why);
    }

    /** Takes the envelope of the message that matched. Its bytes follow, by {@link #put} or {@link #copy}. */
    void matched(int source, int tag, long signature, long stamp, long bytes) {
        this.stamp = stamp;
        this.source = source;
        this.tag = tag;
        this.signature = signature;
        this.bytes = bytes;
        if (Signature.isNotice(signature)) {
            into = bytes <= MAX_NOTICE_BYTES ? new Scratch(bytes) : null;
            at = 0;
        } else if (stamp != wantedStamp) {
            problem = OTHER_CALL;
        } else if (allocator != null) {
            allocate(allocator);
        } else if (into != null) {
            problem = Mismatch.between(signature, bytes, into, at, capacity, exact ? source : Mismatch.NOT_EXACT);
        }
        if (problem != null) {
            into = null;
        }
        if (bytes == 0) {
            end();
        }
    }

    private void allocate(Allocator allocator) {
        try {
            into = allocator.allocate(bytes);
            problem = Mismatch.between(signature, bytes, into, 0, into.bytes(), Mismatch.NOT_EXACT);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            problem = Fault.causedBy("cannot make room for " + Signature.describe(signature, bytes), e);
        }
    }

    /** Whether the matched message's bytes are of any use. If not, {@link #end()} spares the sender the work. */
    boolean wantsBytes() {
        return into != null && !reached();
    }

    @Override
    public long missing() {
        return bytes - filled;
    }

    @Override
    public void put(ByteBuffer in, int index, int length) {
        if (into != null) {
            into.write(at + filled, in, index, length);
        }
        advance(length);
    }

    /** Takes the next bytes from this process's own memory. */
    void copy(Data from, long fromAt, long length) {
        if (into != null) {
            from.copyTo(fromAt, into, at + filled, length);
        }
        advance(length);
    }

    private void advance(long length) {
        filled += length;
        if (filled == bytes && length > 0) {
            end();
        }
    }

    /** Completes a matched receive, if that has not happened yet. */
    void end() {
        if (!reached()) {
            if (engine.observer != null) {
                announce(engine.observer);
            }
            finish(Signature.isNotice(signature) ? notice() : problem);
        }
    }

    private void announce(Observer observer) {
        if (serial != 0 && tag != Context.CONTROL_TAG) {
            observer.received(context.peer(source), serial, tag, bytes);
        }
    }

    /** Another world's numbers for its ranks mean nothing here. */
    private Fault notice() {
        Fault told = Fault.ofNotice(signature, noticeText());
        Peer sender = context.peer(source);
        return sender.foreign && told.kind() == Fault.Kind.PEER_FAILED
                ? Fault.of(told.kind(), sender + " reports that, in its terms, " + told.text())
                : told;
    }

    private String noticeText() {
        if (into == null) {
            return "it failed on rank " + source;
        }
        byte[] text = new byte[(int) bytes];
        into.copyTo(0, Data.of(text), 0, bytes);
        return new String(text, StandardCharsets.UTF_8);
    }

    @Override
    public void fail(Fault fault) {
        finish(fault);
    }

    private void finish(@Nullable Fault outcome) {
        into = null;
        context.release();
        complete(outcome);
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

    public long stamp() {
        return stamp;
    }

    public long bytes() {
        return bytes;
    }

    public boolean cancelled() {
        return cancelled;
    }
}
