package org.mpj.internal.comm;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.p2p.Probe;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;

/** One communicator's probes. */
public final class Probes {
    private final CommState comm;
    private final Progress progress;
    private final FutileProbes futileProbes = new FutileProbes();

    /** Null while a call is using it. */
    private @Nullable Probe spare;

    Probes(CommState comm) {
        this.comm = comm;
        this.progress = comm.progress;
    }

    /** Looks for a message. Returns null only if it is not to {@code wait}. {@code status} copies the envelope. */
    public <S> @Nullable S probe(String call, int source, int tag, boolean wait, Function<Envelope, S> status) {
        return look(call, source, tag, wait, false, status);
    }

    /** As {@link #probe}, and takes the message out of the queue. */
    public @Nullable ReservedMessage reserve(String call, int source, int tag, boolean wait) {
        return look(
                call,
                source,
                tag,
                wait,
                true,
                probe -> new ReservedMessage(comm, Envelope.Copy.of(probe), probe.takeReserved()));
    }

    private <S> @Nullable S look(
            String call, int source, int tag, boolean wait, boolean reserves, Function<? super Probe, S> result) {
        comm.checkSource(call, source, tag);
        S found = null;
        comm.enter(call);
        try {
            Probe probe = spare != null ? spare : new Probe(comm.context);
            spare = null;
            long eventsBefore = progress.events;
            probe.set(source, tag, reserves).start();
            boolean complete = wait ? progress.await(probe, Progress.FOREVER, true) : progress.test(probe);
            probe.cancel();
            spare = probe;
            Fault fault = probe.fault();
            if (fault == null) {
                futileProbes.reset();
                found = complete ? result.apply(probe) : null;
            } else if (wait
                    || fault.kind() != Fault.Kind.PEER_FAILED
                    || comm.context.hasFailed(source)
                    || futileProbes.isEndlessLoop(comm, source, eventsBefore)) {
                throw comm.failure(CommState.describe(call, "source", source, tag), fault);
            }
            if (wait && !complete) {
                throw comm.interruption(CommState.describe(call, "source", source, tag));
            }
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
        if (found == null) {
            progress.yieldIfOthersNeedTheCore();
        }
        return found;
    }
}
