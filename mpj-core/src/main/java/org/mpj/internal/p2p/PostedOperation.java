package org.mpj.internal.p2p;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;

/** A receive or a probe: a pattern that waits for a message, and then the envelope of the message that has matched. */
public abstract class PostedOperation extends Operation implements Envelope {
    private static final Fault ALL_SENDERS_GONE =
            Fault.of(Fault.Kind.PEER_FAILED, "every other rank of the communicator has left the job");

    public final Context context;

    final MatchQueue.Entry<PostedOperation> entry = new MatchQueue.Entry<>(this);

    int wantedSource;
    int wantedTag;

    int source;
    int tag;
    long signature;
    long bytes;

    private boolean cancelled;

    PostedOperation(Context context) {
        super(context.progress);
        this.context = context;
    }

    /** The queue that it waits in. */
    abstract MatchQueue<PostedOperation> queue(Matcher matcher);

    /** Takes a message that is in the unexpected queue. */
    abstract void found(UnexpectedMessage message);

    @Override
    public final void start() {
        reset();
        Fault ended = context.messenger.ended();
        if (wantedSource == Context.PROC_NULL) {
            source = Context.PROC_NULL;
            finish(null);
        } else if (ended != null) {
            finish(ended);
        } else {
            Matcher matcher = context.matcher(wantedTag);
            UnexpectedMessage message = matcher.unexpected.find(wantedSource, wantedTag);
            Fault gone = message == null ? context.watch(wantedSource) : null;
            if (message != null) {
                found(message);
            } else if (gone != null) {
                finish(explain(gone));
            } else {
                queue(matcher).add(entry, wantedSource, wantedTag);
            }
        }
    }

    /** Begins a run, with no message yet. */
    final void reset() {
        begin();
        context.hold();
        source = Context.ANY_SOURCE;
        tag = Context.ANY_TAG;
        signature = Signature.BYTES;
        bytes = 0;
        cancelled = false;
    }

    void finish(@Nullable Fault outcome) {
        context.release();
        complete(outcome);
    }

    /** The fault for a source that is gone. */
    Fault explain(Fault gone) {
        return gone;
    }

    @Override
    public final boolean cancel() {
        if (entry.isQueued()) {
            cancelled = true;
            withdraw(null);
        }
        return cancelled;
    }

    final void withdraw(@Nullable Fault why) {
        queue(context.matcher(wantedTag)).remove(entry);
        finish(why);
    }

    public final boolean isUnmatched() {
        return entry.isQueued();
    }

    /** Whether it waits for any source, and only another thread of this rank is left to send. It may start to watch a peer. */
    public final boolean hasNoOtherSender() {
        return entry.isQueued() && wantedSource == Context.ANY_SOURCE && context.allOthersAreGone();
    }

    /** Fails an operation that {@link #hasNoOtherSender()}. */
    public final void failForLackOfSenders() {
        if (entry.isQueued()) {
            withdraw(ALL_SENDERS_GONE);
        }
    }

    public final int wantedSource() {
        return wantedSource;
    }

    public final int wantedTag() {
        return wantedTag;
    }

    @Override
    public final int source() {
        return source;
    }

    @Override
    public final int tag() {
        return tag;
    }

    @Override
    public final long signature() {
        return signature;
    }

    @Override
    public final long bytes() {
        return bytes;
    }

    @Override
    public final boolean cancelled() {
        return cancelled;
    }
}
