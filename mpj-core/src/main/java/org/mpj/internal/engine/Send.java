package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.report.CallLocation;

/** One outgoing message. It is done when the sender's memory is free again. */
public final class Send extends Operation {
    private final Context context;
    private int dest;
    private boolean synchronous;
    private boolean detached;

    /** Whether it counts in the {@link SendBacklog}. */
    private boolean buffered;

    /** Whether it may wait for the next poll. */
    boolean patient;

    /** Whether it has been offered, and has no answer yet. */
    boolean offered;

    int tag;
    Data data = Data.EMPTY;
    long at;
    long bytes;
    long signature;
    long stamp;
    /** How much of the data is in frames. */
    long written;

    public Send(Context context) {
        super(context.engine);
        this.context = context;
    }

    /** Says what the next {@link #start()} sends. A synchronous message is not done until a receive has matched it. */
    public Send set(int dest, int tag, Data data, long at, long bytes, boolean synchronous) {
        this.dest = dest;
        this.tag = tag;
        this.data = data;
        this.at = at;
        this.bytes = bytes;
        this.signature = data.signature(at, bytes);
        this.synchronous = synchronous;
        return this;
    }

    /** Marks it as part of a collective. */
    public Send stamped(long stamp) {
        this.stamp = stamp;
        return this;
    }

    /** Lets it wait for the next poll, where {@link Context#joinsBurst} has said that it should. */
    public Send patiently() {
        patient = true;
        return this;
    }

    /** Makes the next {@link #start()} pass on a fault in place of data. */
    public Send setNotice(int dest, int tag, Fault fault) {
        Data text = Data.of(fault.text().getBytes(StandardCharsets.UTF_8));
        set(dest, tag, text, 0, text.bytes(), false);
        signature = fault.asNotice();
        return this;
    }

    @Override
    public void start() {
        begin();
        written = 0;
        offered = false;
        if (dest == Context.PROC_NULL) {
            finish(null);
            return;
        }
        Peer peer = context.peer(dest);
        Fault refusal = engine.ended != null ? engine.ended : peer.gone;
        if (refusal != null) {
            finish(refusal);
        } else if (peer == engine.self()) {
            sendToSelf();
        } else {
            peer.outbound().add(this);
        }
    }

    /**
     * Completes a pending send now, by copying its data; the message goes on by itself. This object must not be started
     * again if {@link #detached()} is true afterwards.
     */
    public void detach() {
        if (!reached()) {
            Scratch copy = new Scratch(bytes);
            data.copyTo(at + written, copy, written, bytes - written);
            data = copy;
            at = 0;
            release();
        }
    }

    /** Completes a pending send as a buffered one: with {@code copy} as {@link #detach()} does, and else with data that is a copy already. */
    public void buffer(boolean copy) {
        if (!reached() && context.peer(dest) != engine.self()) {
            buffered = true;
            engine.sendBacklog.add(bytes);
        }
        if (copy) {
            detach();
        } else {
            release();
        }
    }

    private void release() {
        if (!reached()) {
            detached = true;
            engine.pendingOperations++; // until finish
            complete(null);
        }
    }

    @Override
    public boolean isUnmatched() {
        return !reached() && offered;
    }

    public boolean detached() {
        return detached;
    }

    @Override
    public List<Need> needs() {
        return reached() ? List.of() : List.of(need());
    }

    Need need() {
        return Need.message(context, "dest", dest, tag);
    }

    private void sendToSelf() {
        Context target = requireNonNull(engine.contexts.find(remoteContext()));
        Arrival arrival = new Arrival.Local(this);
        Receive receive = target.matcher(tag).takeReceive(source(), tag);
        if (receive != null) {
            arrival.deliverTo(receive);
        } else {
            if (!synchronous) {
                detach();
            }
            target.addArrival(arrival);
        }
    }

    boolean synchronous() {
        return synchronous;
    }

    int source() {
        return context.rank();
    }

    long remoteContext() {
        return context.remoteId(dest);
    }

    /** The message has gone, or never will. */
    void finish(@Nullable Fault outcome) {
        data = Data.EMPTY;
        if (buffered) {
            buffered = false;
            engine.sendBacklog.remove(bytes);
        }
        if (detached) {
            engine.progress.changed();
            engine.pendingOperations--;
            if (outcome != null && engine.observer != null && tag > Context.CONTROL_TAG) {
                engine.observer.lost(
                        () -> need().describe(new CallLocation("send", "")).absolute());
            }
        } else if (outcome != null && synchronous && outcome.kind() == Fault.Kind.PEER_FAILED) {
            complete(new Fault(
                    outcome.kind(), outcome.text() + ", so the message was never received", outcome.worldRank(), null));
        } else {
            complete(outcome);
        }
    }
}
