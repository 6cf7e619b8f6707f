package org.mpj.internal.p2p;

import org.jspecify.annotations.Nullable;

/** A look for a message that no receive has matched. */
public final class Probe extends PostedOperation {
    private boolean reserves;
    private @Nullable UnexpectedMessage reserved;

    public Probe(Context context) {
        super(context);
    }

    /** Says what the next {@link #start()} looks for. A probe that {@code reserves} takes the message out of the queue. */
    public Probe set(int source, int tag, boolean reserves) {
        this.wantedSource = source;
        this.wantedTag = tag;
        this.reserves = reserves;
        return this;
    }

    @Override
    MatchQueue<PostedOperation> queue(Matcher matcher) {
        return matcher.probes;
    }

    @Override
    void found(UnexpectedMessage message) {
        source = message.source();
        tag = message.tag();
        signature = message.signature();
        bytes = message.bytes();
        if (reserves) {
            context.reserve(message);
            reserved = message;
        }
        finish(null);
    }

    /** The message for {@link Receive#start(UnexpectedMessage)}. The probe does not keep it. */
    public @Nullable UnexpectedMessage takeReserved() {
        UnexpectedMessage message = reserved;
        reserved = null;
        return message;
    }
}
