package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.Send;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Task;
import org.mpj.internal.progress.WaitCondition;
import org.mpj.internal.schedule.Call;

/**
 * A sparse exchange by nonblocking consensus (Hoefler, Siebert and Lumsdaine, 2010). Each rank sends synchronously, and receives from any
 * source. When its own messages have been taken, it starts a barrier. When that is complete, no message is left to come.
 *
 * <p>Cost: one rendezvous for each destination, and a barrier. The call has a tag of its own, so no later call's message meets its
 * receives. All ranks must be known to have made the call. It runs once.
 */
public final class Nbx extends CollectiveOperation {
    /** Makes the memory for a message. It runs under the lock, and throws if it cannot. */
    public interface Inbox {
        Data allocate(int source, long bytes);
    }

    private final CollectiveContext owner;
    private final CollectiveCall call;
    private final CollectiveCall barrierCall;
    private final Operation barrier;
    private final Map<Integer, Data> out;
    private final Inbox inbox;
    private final Task advance = Task.of(this::advance);
    private final List<Send> sends = new ArrayList<>();
    private final List<Receive> receives = new ArrayList<>();

    /** The receive that has yet to match. */
    private @Nullable Receive posted;

    private int unsent;
    private int unreceived;
    private boolean barrierStarted;

    /** The first that any message has had. The exchange goes on. */
    private @Nullable Fault messageFault;

    Nbx(CollectiveContext owner, CollectiveCall call, CollectiveCall barrierCall, Map<Integer, Data> out, Inbox inbox) {
        super(owner.context);
        this.owner = owner;
        this.call = call;
        this.barrierCall = barrierCall;
        this.barrier = owner.operationFor(barrierCall);
        this.out = out;
        this.inbox = inbox;
        CallSignature.compute(call);
        barrier.setListener(done -> progress.defer(advance));
    }

    @Override
    public void start() {
        begin();
        context.hold();
        owner.check.begun(call);
        owner.check.begun(barrierCall);
        unsent = out.size();
        postReceives();
        out.forEach((dest, data) -> {
            Send send = new Send(context)
                    .set(dest, call.tag, call.callSignature, data, 0, data.bytes())
                    .mode(true, false);
            send.setListener(done -> {
                unsent--;
                ended(done);
            });
            sends.add(send);
            send.start();
        });
        advance();
    }

    /** Takes the messages that have come, and leaves a receive for the next. */
    private void postReceives() {
        while (posted == null || posted.source() != Context.ANY_SOURCE) {
            Receive receive = new Receive(context);
            receive.set(Context.ANY_SOURCE, call.tag, call.callSignature, bytes -> {
                progress.defer(advance);
                return inbox.allocate(receive.source(), bytes);
            });
            receive.setListener(done -> {
                unreceived--;
                ended(done);
            });
            unreceived++;
            receives.add(receive);
            posted = receive;
            receive.start();
        }
    }

    private void ended(Operation message) {
        messageFault = messageFault != null ? messageFault : message.fault();
        progress.defer(advance);
    }

    private void advance() {
        if (isMet()) {
            return;
        }
        postReceives();
        Receive unmatched = requireNonNull(posted);
        Fault broken = unmatched.fault() != null ? unmatched.fault() : barrierStarted ? barrier.fault() : null;
        broken = broken != null ? broken : owner.check.outOfStep();
        if (broken != null) {
            owner.check.noteFailure(broken);
            owner.check.giveUp(broken.text(), call.number); // or a rank would wait for this one to take its message
        }
        if (!barrierStarted && (unsent == 0 || broken != null)) {
            barrierStarted = true;
            barrier.start(); // its listener brings this method back
        } else if (barrierStarted && barrier.isMet() && (unreceived <= 1 || broken != null)) {
            finish(broken != null ? broken : messageFault);
        }
    }

    private void finish(@Nullable Fault outcome) {
        for (Receive receive : receives) {
            receive.abandon();
        }
        requireNonNull(posted).cancel();
        for (Send send : sends) {
            send.setListener(null);
            send.detach();
        }
        barrier.recycle();
        Fault reported = owner.check.ended(call, outcome);
        context.release();
        complete(reported);
    }

    @Override
    public List<? extends WaitCondition> pending() {
        return barrierStarted && !barrier.isMet() ? barrier.pending() : super.pending();
    }

    @Override
    public Call call() {
        return call;
    }

    @Override
    public List<Integer> awaitedRanks() {
        return Stream.concat(
                        sends.stream().filter(send -> !send.isMet()).map(Send::dest),
                        receives.stream()
                                .filter(receive -> !receive.isMet() && !receive.isUnmatched())
                                .map(Receive::source))
                .toList();
    }
}
