package org.mpj.internal.p2p;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.OutgoingTransfer;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.MessageFrames.Protocol;
import org.mpj.internal.progress.Fault;

/**
 * One outgoing message that could not go at once. It goes eagerly if it is short and the peer's credit allows that, and else by
 * rendezvous. It is complete when the sender's memory is free again.
 */
public final class Send extends OutgoingTransfer {
    public final Context context;

    private int dest;
    private int tag;
    private long signature;
    private long callSignature;
    private boolean synchronous;
    private boolean partOfBurst;
    private boolean copied;

    /** Whether it has been completed early, and goes on from a copy. */
    private boolean detached;

    /** What it counts for in the {@link SendBacklog}; or -1. */
    private long backlogBytes = -1;

    /** Why a notice has taken the place of its data; or null. */
    private @Nullable Fault replacedByNotice;

    public Send(Context context) {
        super(context.progress);
        this.context = context;
    }

    /** Says what the next {@link #start()} sends. The call signature is 0, except in a collective. */
    public Send set(int dest, int tag, long callSignature, Data data, long at, long bytes) {
        this.dest = dest;
        this.tag = tag;
        this.callSignature = callSignature;
        this.data = data;
        this.at = at;
        this.bytes = bytes;
        this.signature = data.signature(at, bytes);
        this.synchronous = false;
        this.partOfBurst = false;
        this.written = 0;
        this.copied = false;
        this.unreadable = null;
        this.replacedByNotice = null;
        return this;
    }

    /** Makes the next {@link #start()} pass on a fault in place of data. */
    public Send setNotice(int dest, int tag, long callSignature, Fault fault) {
        Data text = Data.of(fault.text().getBytes(UTF_8));
        set(dest, tag, callSignature, text, 0, text.bytes());
        signature = fault.asNotice();
        return this;
    }

    /** A synchronous message is not complete until a receive has matched it. For the rest, see {@link Connection#send}. */
    public Send mode(boolean synchronous, boolean partOfBurst) {
        this.synchronous = synchronous;
        this.partOfBurst = partOfBurst;
        return this;
    }

    @Override
    public void start() {
        begin();
        Peer peer = context.peer(dest);
        Fault ended = context.messenger.ended();
        if (ended == null && peer == context.messenger.self()) {
            sendToSelf();
            return;
        }
        Connection connection = ended == null ? peer.connect() : null;
        if (connection != null && peer.gone() == null) {
            connection.send(this, partOfBurst);
        } else {
            finish(ended != null ? ended : peer.gone());
        }
    }

    @Override
    protected @Nullable Body writeHeader(Connection connection) {
        Protocol protocol = synchronous ? Protocol.RENDEZVOUS : Protocol.ANY;
        replaceByNoticeIfUnreadable();
        try {
            return MessageFrames.write(protocol, context, dest, tag, signature, callSignature, data, at, bytes);
        } catch (MessageFrames.UnreadableDataException e) {
            cannotRead(requireNonNull(e.getCause()));
            return writeHeader(connection);
        }
    }

    /** The receive that waits for the message then fails, and says why. */
    private void replaceByNoticeIfUnreadable() {
        if (unreadable != null) {
            Fault notice = Fault.causedBy(
                    context.messenger.self() + " could not read the message from its buffer",
                    requireNonNull(unreadable.cause()));
            replacedByNotice = unreadable;
            unreadable = null;
            data = Data.of(notice.text().getBytes(UTF_8));
            at = 0;
            bytes = data.bytes();
            signature = notice.asNotice();
        }
    }

    private @Nullable Fault ownFault() {
        return unreadable != null ? unreadable : replacedByNotice;
    }

    private void sendToSelf() {
        Context target = requireNonNull(context.contexts.find(context.remoteId(dest)));
        Receive receive = target.matcher(tag).takeReceive(context.rank(), tag);
        if (receive == null && !synchronous) {
            try {
                copyData();
            } catch (OutOfMemoryError e) {
                finish(Fault.causedBy("cannot keep a copy of the message until it is received", e));
                return;
            }
        }
        replaceByNoticeIfUnreadable();
        UnexpectedMessage message =
                context.contexts.spareMessages.take(0).set(context.rank(), tag, signature, callSignature, bytes);
        message.cameFrom(this);
        if (receive != null) {
            message.deliverTo(receive);
            return;
        }
        if (!synchronous) {
            detach();
        }
        target.addUnexpected(message);
    }

    /** Completes a message to this rank itself. If the copy throws, either side's memory may be at fault, so both fail. */
    void copyTo(Receive receive) {
        finish(receive.copy(data, at, bytes));
    }

    /** Makes it go on from a copy of the data that has yet to be written. */
    public void copyData() {
        if (!copied && unreadable == null) {
            Scratch copy = new Scratch(bytes);
            try {
                data.copyTo(at + written, copy, written, bytes - written);
                data = copy;
            } catch (RuntimeException e) {
                cannotRead(e);
            }
            at = 0;
            copied = true;
        }
    }

    /** Completes a pending send now, by copying its data. The message goes on by itself, and the object serves no other. */
    public void detach() {
        if (!isMet()) {
            copyData();
            detached = true;
            progress.pendingOperations++; // until it finishes
            complete(ownFault());
        }
    }

    /** As {@link #detach()}, and counts the copy in the {@link SendBacklog}. */
    public void buffer() {
        if (!isMet() && context.peer(dest) != context.messenger.self()) {
            backlogBytes = bytes;
            context.contexts.sendBacklog.add(bytes);
        }
        detach();
    }

    @Override
    protected void finish(@Nullable Fault outcome) {
        data = ArrayData.EMPTY;
        if (detached) {
            finishDetached(outcome);
        } else if (ownFault() != null) {
            complete(ownFault());
        } else if (outcome != null && synchronous && outcome.kind() == Fault.Kind.PEER_FAILED) {
            complete(outcome.plus(", so the message was never received"));
        } else {
            complete(outcome);
        }
    }

    private void finishDetached(@Nullable Fault outcome) {
        if (backlogBytes >= 0) {
            context.contexts.sendBacklog.remove(backlogBytes);
        }
        progress.events++;
        progress.pendingOperations--;
        if (outcome != null && progress.observer != null && tag > Context.CONTROL_TAG) {
            progress.observer.lost(() -> "send(dest " + dest + ", tag " + tag + ") on \"" + context.name() + "\"");
        }
    }

    @Override
    public void recycle() {
        if (!detached) {
            setListener(null);
            context.spareSends.add(this);
        }
    }

    /** Whether its memory has thrown. */
    public boolean isUnreadable() {
        return ownFault() != null;
    }

    public boolean isDetached() {
        return detached;
    }

    public int dest() {
        return dest;
    }

    public int tag() {
        return tag;
    }
}
