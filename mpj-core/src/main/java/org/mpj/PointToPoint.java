package org.mpj;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.datatype.Snapshot;
import org.mpj.internal.engine.Arrival;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Goal;
import org.mpj.internal.engine.Need;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Probe;
import org.mpj.internal.engine.Progress;
import org.mpj.internal.engine.Receive;
import org.mpj.internal.engine.Send;

/** One communicator's sends, receives and probes: from checked arguments to the engine's operations, and back. */
final class PointToPoint {
    /** Of a buffered message up to this size, only what cannot go at once is copied. A longer one is copied before it starts. */
    private static final int COPY_LATE_BYTES = 128 << 10;

    private final Scope scope;
    private final Context context;
    private final Progress progress;

    /** If so, every message waits for its receive; a buffered one as a copy. */
    private final boolean strict;

    /** Stands for every send that was over at once. It is never started, and so always done. */
    private final Operation sent;

    private final FutileProbes futileProbes = new FutileProbes();

    /** Kept between blocking receives, so that they allocate nothing. Null while one is using it. */
    private @Nullable Receive spare;

    PointToPoint(Scope scope) {
        this.scope = scope;
        this.context = scope.context;
        this.progress = scope.progress;
        this.strict = scope.job.ledger != null;
        this.sent = new Send(context);
    }

    void send(Buf<?> data, int dest, int tag, SendMode mode) {
        scope.checkDestination("send", dest, tag);
        Fault fault;
        scope.enter("send");
        try {
            Operation send = startSend(data.data, dest, tag, mode);
            if (!send.reached()) {
                progress.await(send, Progress.FOREVER, false);
            }
            fault = send.fault();
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
        if (fault != null) {
            throw scope.failure(Scope.describe("send", "dest", dest, tag), fault);
        }
    }

    Request isend(Buf<?> data, int dest, int tag, SendMode mode) {
        scope.checkDestination("isend", dest, tag);
        scope.enter("isend");
        try {
            return new PlainRequest(
                    scope,
                    new Label("isend", "dest", dest, tag),
                    startNonblocking(data.data, dest, tag, mode),
                    watched(data.data, dest, mode));
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
    }

    PersistentRequest sendInit(Buf<?> data, int dest, int tag, SendMode mode) {
        scope.checkDestination("sendInit", dest, tag);
        requireNonNull(mode, "mode");
        Data source = data.data;
        return new PersistentRequest(
                scope,
                new Label("sendInit", "dest", dest, tag),
                sent,
                watched(source, dest, mode),
                () -> startNonblocking(source, dest, tag, mode));
    }

    private static Data watched(Data data, int dest, SendMode mode) {
        return mode == SendMode.BUFFERED || dest == Comm.PROC_NULL ? Data.EMPTY : data;
    }

    private Operation startNonblocking(Data data, int dest, int tag, SendMode mode) {
        if (mode != SendMode.STANDARD || strict || !context.joinsBurst(dest, data.bytes())) {
            return startSend(data, dest, tag, mode);
        }
        Send send =
                new Send(context).set(dest, tag, data, 0, data.bytes(), false).patiently();
        send.start();
        return send;
    }

    private Operation startSend(Data data, int dest, int tag, SendMode mode) {
        boolean synchronous = requireNonNull(mode, "mode") == SendMode.SYNCHRONOUS || strict;
        if (!synchronous && context.trySend(dest, tag, 0, data, 0, data.bytes())) {
            return sent;
        }
        if (mode == SendMode.BUFFERED && dest != Comm.PROC_NULL) {
            return startBuffered(data, dest, tag);
        }
        return queueSend(data, dest, tag, synchronous);
    }

    private Send queueSend(Data data, int dest, int tag, boolean synchronous) {
        if (!synchronous && dest != Comm.PROC_NULL) {
            context.engine().refreshCredit(context.peer(dest), data.bytes());
        }
        Send send = new Send(context).set(dest, tag, data, 0, data.bytes(), synchronous);
        send.start();
        return send;
    }

    private Operation startBuffered(Data data, int dest, int tag) {
        context.engine().sendBacklog().awaitRoom(context.peer(dest), data.bytes());
        Send send = queueSend(data.bytes() > COPY_LATE_BYTES ? copy("send", data) : data, dest, tag, strict);
        send.buffer(data.bytes() <= COPY_LATE_BYTES);
        return send;
    }

    /** A lack of memory leaves nothing half sent, and so does not break the rank. */
    private Data copy(String call, Data data) {
        try {
            return new Snapshot(data, new Scratch(data.bytes()));
        } catch (OutOfMemoryError e) {
            throw scope.failure(call, Fault.causedBy("there is no memory for a copy of the message", e));
        }
    }

    Status recv(Buf<?> into, int source, int tag) {
        scope.checkSource("recv", source, tag);
        Data target = into.writable();
        scope.enter("recv");
        try {
            Receive receive = startSpare(target, source, tag);
            boolean interrupted = !progress.await(receive, Progress.FOREVER, true) && receive.cancel();
            if (interrupted) {
                throw scope.interruption(Scope.describe("recv", "source", source, tag));
            }
            if (!receive.reached()) {
                progress.await(receive, Progress.FOREVER, false);
            }
            return outcome(receive, "recv", source, tag);
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
    }

    private Receive startSpare(Data target, int source, int tag) {
        Receive receive = spare != null ? spare : new Receive(context);
        spare = null;
        receive.set(source, tag, target, 0, target.bytes(), false).start();
        return receive;
    }

    private Status outcome(Receive done, String call, int source, int tag) {
        spare = done;
        Fault fault = done.fault();
        if (fault != null) {
            throw scope.failure(Scope.describe(call, "source", source, tag), fault);
        }
        return Status.of(done);
    }

    Request irecv(Buf<?> into, int source, int tag) {
        Receive receive = prepareReceive("irecv", into, source, tag);
        scope.enter("irecv");
        try {
            receive.start();
            return new PlainRequest(scope, new Label("irecv", "source", source, tag), receive, Data.EMPTY);
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
    }

    PersistentRequest recvInit(Buf<?> into, int source, int tag) {
        Receive receive = prepareReceive("recvInit", into, source, tag);
        Data target = into.data;
        return new PersistentRequest(scope, new Label("recvInit", "source", source, tag), sent, Data.EMPTY, () -> {
            receive.set(source, tag, target, 0, target.bytes(), false).start();
            return receive;
        });
    }

    private Receive prepareReceive(String call, Buf<?> into, int source, int tag) {
        scope.checkSource(call, source, tag);
        return new Receive(context).set(source, tag, into.writable(), 0, into.sizeBytes(), false);
    }

    /** A receive of any size. */
    Receive prepareReceive(Receive.Allocator allocator, int source, int tag) {
        scope.checkSource("irecv", source, tag);
        return new Receive(context).set(source, tag, allocator);
    }

    void start(Receive receive, Handle request) {
        scope.enter("irecv");
        try {
            receive.start();
            request.noteStart(Data.EMPTY);
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
    }

    Status sendrecv(Buf<?> data, int dest, int sendTag, Buf<?> into, int source, int recvTag) {
        scope.checkDestination("sendrecv", dest, sendTag);
        scope.checkSource("sendrecv", source, recvTag);
        Data target = into.writable();
        boolean overlapping = source != Comm.PROC_NULL && dest != Comm.PROC_NULL && data.data.mayOverlap(target);
        scope.enter("sendrecv");
        try {
            Operation send = !strict && context.trySend(dest, sendTag, 0, data.data, 0, data.sizeBytes())
                    ? sent
                    : queueSend(overlapping ? copy("sendrecv", data.data) : data.data, dest, sendTag, strict);
            Receive receive = startSpare(target, source, recvTag);
            progress.await(
                    send.reached() && send.fault() == null ? receive : new Exchange(send, receive),
                    Progress.FOREVER,
                    false);
            Fault sendFault = send.fault();
            if (sendFault != null && !receive.cancel()) {
                progress.await(receive, Progress.FOREVER, false);
            }
            if (send instanceof Send pending) {
                pending.detach(); // does nothing, unless the receive has failed first
            }
            if (sendFault != null) {
                throw scope.failure(Scope.describe("sendrecv", "dest", dest, sendTag), sendFault);
            }
            return outcome(receive, "sendrecv", source, recvTag);
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
    }

    /** Both are done, or one has failed. */
    private record Exchange(Operation send, Receive receive) implements Goal {
        @Override
        public boolean reached() {
            return (send.reached() && receive.reached()) || send.fault() != null || receive.fault() != null;
        }

        @Override
        public boolean deserted() {
            return receive.deserted();
        }

        @Override
        public void giveUp() {
            receive.giveUp();
        }

        @Override
        public List<Need> needs() {
            return Stream.concat(receive.needs().stream(), send.needs().stream())
                    .toList();
        }
    }

    /** Looks for a message; returns null only if it is not to {@code wait}. */
    @Nullable
    Message probe(String call, int source, int tag, boolean wait, boolean reserve) {
        scope.checkSource(call, source, tag);
        scope.enter(call);
        context.hold();
        try {
            if (source == Comm.PROC_NULL) {
                return new Message(scope, null);
            }
            Probe probe = new Probe(context, source, tag);
            if (wait && !progress.await(probe, Progress.FOREVER, true)) {
                throw scope.interruption(Scope.describe(call, "source", source, tag));
            }
            if (!probe.reached()) {
                progress.pollPolitely(probe);
            }
            Arrival arrival = probe.reached() ? probe.found() : null;
            if (arrival == null) {
                checkHope(probe, call, source, tag, wait);
                return null;
            }
            if (reserve) {
                probe.reserve();
            }
            return new Message(scope, arrival);
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            context.release();
            scope.exit();
        }
    }

    /** Throws if a probe that found nothing never will. */
    private void checkHope(Probe probe, String call, int source, int tag, boolean wait) {
        Fault fault = probe.fault();
        if (fault == null) {
            futileProbes.interrupt();
        } else if (wait || fault.kind() != Fault.Kind.PEER_FAILED || futileProbes.areAllThatIsDone(scope, source)) {
            throw scope.failure(Scope.describe(call, "source", source, tag), fault);
        }
    }
}
