package org.mpj.internal.p2p;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.IncomingTransfer;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Observer;

/** One incoming message: first a pattern that waits for a match, then the place where the message's data goes. */
public final class Receive extends PostedOperation implements IncomingTransfer {
    /** Makes the memory for a message whose size was not known. It runs under the lock, so it is never user code. */
    public interface Allocator {
        Data allocate(long bytes);
    }

    /** The fault of a message with another call signature than was expected. */
    public static final Fault OTHER_CALL = Fault.of(Fault.Kind.TYPE_MISMATCH, "the ranks are in different calls");

    private static final int MAX_NOTICE_BYTES = 1 << 16;

    private @Nullable Allocator allocator;

    /** Null while the data is thrown away. */
    private @Nullable Data into;

    private long at;
    private long capacity;
    private boolean exact;
    private long wantedCallSignature;

    private long callSignature;
    private long frameNumber;
    private long received;
    private @Nullable Fault problem;

    public Receive(Context context) {
        super(context);
    }

    /** Says what the next {@link #start()} receives. With no memory, it throws the message away. */
    public Receive set(int source, int tag, @Nullable Data into) {
        return set(source, tag, 0, into, 0, into == null ? 0 : into.bytes(), false);
    }

    /** As {@link #set(int, int, Data)}, for a message of a collective, which must have this call signature and fill the range. */
    public Receive set(int source, int tag, long callSignature, Data into, long at, long bytes) {
        return set(source, tag, callSignature, into, at, bytes, true);
    }

    /** Makes the next {@link #start()} receive a message of any size. */
    public Receive set(int source, int tag, long callSignature, Allocator allocator) {
        set(source, tag, callSignature, null, 0, 0, false);
        this.allocator = allocator;
        return this;
    }

    private Receive set(
            int source, int tag, long callSignature, @Nullable Data into, long at, long capacity, boolean exact) {
        this.wantedSource = source;
        this.wantedTag = tag;
        this.wantedCallSignature = callSignature;
        this.callSignature = callSignature;
        this.allocator = null;
        this.into = into;
        this.at = at;
        this.capacity = capacity;
        this.exact = exact;
        return this;
    }

    /** Starts with a message that a probe has reserved. */
    public void start(UnexpectedMessage reserved) {
        reset();
        context.unreserve(reserved);
        Fault ended = context.messenger.ended();
        if (ended != null) {
            finish(ended);
        } else {
            reserved.deliverTo(this);
        }
    }

    @Override
    MatchQueue<PostedOperation> queue(Matcher matcher) {
        return matcher.receives;
    }

    @Override
    void found(UnexpectedMessage message) {
        context.matcher(wantedTag).unexpected.remove(message.entry);
        message.deliverTo(this);
    }

    /** The likeliest cause is a wrong tag. */
    @Override
    Fault explain(Fault gone) {
        UnexpectedMessage other = wantedSource != Context.ANY_SOURCE && wantedTag > Context.CONTROL_TAG
                ? context.matcher(wantedTag).unexpected.find(wantedSource, Context.ANY_TAG)
                : null;
        return other == null ? gone : gone.plus("; its message with tag " + other.tag() + " is still to be received");
    }

    /**
     * Takes the envelope of the message that has matched. Its data follows, by {@link #takeFragment} or {@link #copy}.
     *
     * @param frameNumber of the message's first frame on its link; 0 if it is from this rank itself
     */
    void match(int source, int tag, long signature, long callSignature, long bytes, long frameNumber) {
        this.source = source;
        this.tag = tag;
        this.signature = signature;
        this.callSignature = callSignature;
        this.bytes = bytes;
        this.frameNumber = frameNumber;
        this.received = 0;
        this.problem = null;
        if (into == null
                || callSignature != wantedCallSignature
                || (exact ? bytes != capacity : bytes > capacity)
                || signature != into.expected(at, bytes)) {
            checkOrAllocate();
        }
    }

    /** For a message that is not plainly what the memory is for. */
    private void checkOrAllocate() {
        if (Signature.isNotice(signature)) {
            into = bytes <= MAX_NOTICE_BYTES ? new Scratch(bytes) : null;
            at = 0;
        } else if (callSignature != wantedCallSignature) {
            problem = OTHER_CALL;
        } else if (allocator != null) {
            try {
                into = allocator.allocate(bytes);
                problem = Mismatch.between(signature, bytes, into, 0, into.bytes(), Mismatch.NOT_EXACT);
            } catch (IllegalArgumentException | OutOfMemoryError e) {
                problem = Fault.causedBy("cannot make room for " + Signature.describe(signature, bytes), e);
            }
        } else if (into != null) {
            problem = Mismatch.between(signature, bytes, into, at, capacity, exact ? source : Mismatch.NOT_EXACT);
            if (problem != null && (wantedSource == Context.ANY_SOURCE || wantedTag == Context.ANY_TAG)) {
                problem = problem.plus("; it came from rank " + source + " with tag " + tag);
            }
        }
        if (problem != null) {
            into = null;
        }
    }

    /** Asks the sender for the matched message's data, if that is of any use. */
    void answerRts(Connection from, long id) {
        if (into != null && bytes > 0) {
            from.incoming.clearToSend(id, this);
        } else {
            from.incoming.skip(id);
            end();
        }
    }

    @Override
    public long received() {
        return received;
    }

    @Override
    public void takeFragment(WireBuffer in, int index, int length) {
        if (into != null && length > 0) {
            try {
                into.unpack(at + received, in, index, length);
            } catch (RuntimeException e) {
                cannotWrite(e);
            }
        }
        received += length;
        if (received == bytes) {
            end();
        }
    }

    /** Takes the first part of the data, or all of it, from this process's own memory. Returns why the copy has failed, or null. */
    @Nullable
    Fault copy(Data from, long fromAt, long length) {
        Fault failed = null;
        if (into != null && length > 0) {
            try {
                from.copyTo(fromAt, into, at, length, context.contexts.scratchPool.staging);
            } catch (RuntimeException e) {
                cannotWrite(e);
                failed = problem;
            }
        }
        received = length;
        if (received == bytes) {
            end();
        }
        return failed;
    }

    /** The arena of a buffer may have been closed, or a row replaced. The rest of the message is thrown away. */
    private void cannotWrite(RuntimeException cause) {
        problem = Fault.causedBy("cannot copy the message into the buffer", cause);
        into = null;
    }

    private void end() {
        Observer observer = progress.observer;
        if (observer != null && frameNumber != 0 && tag != Context.CONTROL_TAG) {
            observer.received(context.peer(source).id(), context.peer(source).label(), frameNumber, tag, bytes);
        }
        finish(Signature.isNotice(signature) ? notice() : problem);
    }

    /** The fault that the sender has passed on in place of data. Another world's numbers for its ranks mean nothing here. */
    private Fault notice() {
        String text = "it failed on rank " + source;
        if (into != null) {
            byte[] encoded = new byte[(int) bytes];
            into.copyTo(0, Data.of(encoded), 0, bytes);
            text = new String(encoded, UTF_8);
        }
        Fault told = Fault.ofNotice(signature, text);
        Peer sender = context.peer(source);
        return sender.isForeign() && told.kind() == Fault.Kind.PEER_FAILED
                ? Fault.of(told.kind(), sender + " reports that, in its terms, " + told.text())
                : told;
    }

    @Override
    public void fail(Fault fault) {
        finish(fault);
    }

    @Override
    void finish(@Nullable Fault outcome) {
        into = null;
        super.finish(outcome);
    }

    /** Lets go of the receiver's memory. The message is still taken when it comes, and thrown away. */
    public void abandon() {
        into = null;
        setListener(null);
    }

    @Override
    public void recycle() {
        setListener(null);
        allocator = null;
        context.spareReceives.add(this);
    }

    public long callSignature() {
        return callSignature;
    }
}
