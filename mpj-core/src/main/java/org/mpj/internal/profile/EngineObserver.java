package org.mpj.internal.profile;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.mpj.internal.progress.Observer;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.trace.TraceEvent;
import org.mpj.internal.trace.TraceRecorder;

/** Tells a JVM's profile and trace what one engine does. */
final class EngineObserver implements Observer {
    private final JvmProfile profile;
    private final UUID self;
    private final BooleanSupplier inTransfer;

    EngineObserver(JvmProfile profile, UUID self, BooleanSupplier inTransfer) {
        this.profile = profile;
        this.self = self;
        this.inTransfer = inTransfer;
    }

    @Override
    public void entered(String call, String communicator) {
        ThreadProfile thread = profile.thread();
        if (thread.call == null) {
            enterFromStack(thread, call);
        }
        Counters current = thread.call;
        if (current != null) {
            thread.enteredEngine(current, communicator);
        }
    }

    /** For a call that has come from no call site: by reflection, from a constructor, or from MPJ itself. */
    private void enterFromStack(ThreadProfile thread, String call) {
        CallLocation here = CallLocation.here();
        String name = here.place().isEmpty() ? call : here.call().replace("<init>", "new");
        thread.enter(profile.numberOf(new Site(Site.Kind.CALL, name, here.place())));
        thread.isBegunByEngine = true;
    }

    @Override
    public void exited() {
        ThreadProfile thread = profile.thread();
        if (thread.isBegunByEngine) {
            thread.isBegunByEngine = false;
            thread.exit(null);
        }
    }

    @Override
    public void idle() {
        ThreadProfile thread = profile.thread();
        if (thread.call != null) {
            thread.idle(inTransfer.getAsBoolean());
        }
    }

    @Override
    public void busy() {
        profile.thread().busy();
    }

    @Override
    public void sent(UUID to, String label, long serial, int tag, long bytes) {
        profile.messages++;
        profile.bytesSent += bytes;
        if (profile.trace != null) {
            track().message(TraceEvent.Kind.SENT, label, tag, bytes, flow(self, to, serial));
        }
    }

    @Override
    public void received(UUID from, String label, long serial, int tag, long bytes) {
        if (profile.trace != null) {
            track().message(TraceEvent.Kind.RECEIVED, label, tag, bytes, flow(from, self, serial));
        }
    }

    private TraceRecorder.Track track() {
        return requireNonNull(profile.thread().track);
    }

    /** Ids are random, and each of the two ranks gives a different half. */
    private static long flow(UUID from, UUID to, long serial) {
        return (from.getMostSignificantBits() ^ to.getLeastSignificantBits()) + serial;
    }
}
