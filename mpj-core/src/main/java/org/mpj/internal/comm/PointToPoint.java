package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Snapshot;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.Send;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.WaitCondition;

/** One communicator's sends and receives: from their arguments to the operations of its {@link Context}, and back. */
public final class PointToPoint {
    /** When a send completes. */
    public enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED
    }

    /** Of a buffered message up to this size, only what cannot go at once is copied. A longer one is copied before it starts. */
    private static final int COPY_LATE_BYTES = 128 << 10;

    private final CommState comm;
    private final Context context;
    private final Progress progress;

    /** If so, every message waits for its receive; a buffered one as a copy. */
    private final boolean strict;

    /** Null while a call is using it. */
    private @Nullable PendingSend sparePendingSend;

    PointToPoint(CommState comm) {
        this.comm = comm;
        this.context = comm.context;
        this.progress = comm.progress;
        this.strict = comm.owner.tracker != null;
    }

    public void send(Data data, int dest, int tag, Mode mode) {
        comm.checkDestination("send", dest, tag);
        if (dest == Context.PROC_NULL) {
            comm.checkOpen("send");
        } else {
            Profiler.addBytes(data);
            blocking("send", data, dest, tag, mode, ArrayData.EMPTY, Context.PROC_NULL, 0, null);
        }
    }

    public void isend(RequestState request, Data data, int dest, int tag, Mode mode) {
        nonblocking(request, data, null, dest, tag, mode);
    }

    public PersistentState sendInit(Data data, int dest, int tag, Mode mode) {
        comm.checkDestination("sendInit", dest, tag);
        PersistentState request = new PersistentState(comm, "sendInit");
        request.setPeer("dest", dest, tag);
        request.setUp(() -> nonblocking(request, data, null, dest, tag, mode));
        return request;
    }

    /** Says whether the whole message has gone at once. */
    private boolean trySend(Data data, int dest, int tag, Mode mode) {
        return mode != Mode.SYNCHRONOUS && !strict && context.trySend(dest, tag, 0, data, 0, data.bytes());
    }

    private Send startSend(Data data, int dest, int tag, Mode mode) {
        return mode == Mode.BUFFERED
                ? startBuffered(data, dest, tag)
                : queueSend(data, dest, tag, mode == Mode.SYNCHRONOUS || strict, false);
    }

    private Send queueSend(Data data, int dest, int tag, boolean synchronous, boolean partOfBurst) {
        Send send = newSend(data, dest, tag, synchronous, partOfBurst);
        send.start();
        return send;
    }

    private Send newSend(Data data, int dest, int tag, boolean synchronous, boolean partOfBurst) {
        Connection connection = context.peer(dest).connection();
        if (!synchronous && connection != null && connection.credit.lacks(data.bytes())) {
            progress.poll(); // credit may have come, which saves a rendezvous
        }
        return context.newSend().set(dest, tag, 0, data, 0, data.bytes()).mode(synchronous, partOfBurst);
    }

    private Send startBuffered(Data data, int dest, int tag) {
        context.contexts.sendBacklog.awaitRoom(context.peer(dest), data.bytes());
        Send send = newSend(data, dest, tag, strict, false);
        try {
            if (data.bytes() > COPY_LATE_BYTES) {
                send.copyData();
            }
        } catch (OutOfMemoryError e) {
            throw noMemory("send", e);
        }
        send.start();
        send.buffer();
        return send;
    }

    private Data copy(String call, Data data, Snapshot snapshot) {
        try {
            return snapshot.take(data);
        } catch (OutOfMemoryError e) {
            throw noMemory(call, e);
        } catch (RuntimeException e) {
            snapshot.release();
            return data; // the send finds that it cannot be read, and tells its receiver
        }
    }

    /** A lack of memory for a copy leaves nothing half sent, and so does not break the rank. */
    private RuntimeException noMemory(String call, OutOfMemoryError cause) {
        return comm.failure(call, Fault.causedBy("there is no memory for a copy of the message", cause));
    }

    /** {@code status} copies the envelope, which is valid only during that call. */
    public <S> S recv(Data into, int source, int tag, Function<Envelope, S> status) {
        comm.checkSource("recv", source, tag);
        Data target = into.writable();
        if (source == Context.PROC_NULL) {
            comm.checkOpen("recv");
            return status.apply(Envelope.NOBODY);
        }
        return requireNonNull(blocking("recv", null, Context.PROC_NULL, 0, Mode.STANDARD, target, source, tag, status));
    }

    public void irecv(RequestState request, Data into, int source, int tag) {
        nonblocking(request, into, null, source, tag, null);
    }

    /** Starts a receive of any size. */
    public void irecv(RequestState request, Receive.Allocator allocator, int source, int tag) {
        nonblocking(request, ArrayData.EMPTY, allocator, source, tag, null);
    }

    /** Starts a send, or with no mode a receive. An allocator takes the place of a receive's data. */
    private void nonblocking(
            RequestState request,
            Data data,
            Receive.@Nullable Allocator allocator,
            int peer,
            int tag,
            @Nullable Mode mode) {
        assert allocator == null || mode == null;
        String call = request instanceof PersistentState ? "start" : request.call;
        if (mode == null) {
            comm.checkSource(call, peer, tag);
            data.writable();
        } else {
            comm.checkDestination(call, peer, tag);
        }
        request.setPeer(mode == null ? RequestState.SOURCE : "dest", peer, tag);
        if (peer == Context.PROC_NULL) {
            comm.checkOpen(call);
            if (mode == null) {
                request.take(Envelope.NOBODY);
            }
            request.follow(null, ArrayData.EMPTY);
            return;
        }
        comm.enter(call);
        try {
            request.checkComplete();
            Operation operation = null;
            if (mode == null) {
                Receive receive = context.newReceive();
                operation = allocator == null ? receive.set(peer, tag, data) : receive.set(peer, tag, 0, allocator);
                operation.start();
            } else {
                Profiler.addBytes(data);
                Connection connection = context.peer(peer).connection();
                if (mode == Mode.STANDARD && !strict && connection != null && connection.continuesBurst(data.bytes())) {
                    operation = queueSend(data, peer, tag, false, true);
                } else if (!trySend(data, peer, tag, mode)) {
                    operation = startSend(data, peer, tag, mode);
                }
            }
            request.follow(operation, mode == null || mode == Mode.BUFFERED ? ArrayData.EMPTY : data);
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
    }

    public PersistentState recvInit(Data into, int source, int tag) {
        comm.checkSource("recvInit", source, tag);
        Data target = into.writable();
        PersistentState request = new PersistentState(comm, "recvInit");
        request.setPeer(RequestState.SOURCE, source, tag);
        request.setUp(() -> nonblocking(request, target, null, source, tag, null));
        return request;
    }

    /** {@code status} is as in {@link #recv}. */
    public <S> S sendrecv(
            Data data, int dest, int sendTag, Data into, int source, int recvTag, Function<Envelope, S> status) {
        comm.checkDestination("sendrecv", dest, sendTag);
        comm.checkSource("sendrecv", source, recvTag);
        if (dest != Context.PROC_NULL) {
            Profiler.addBytes(data);
        }
        S result = blocking("sendrecv", data, dest, sendTag, Mode.STANDARD, into.writable(), source, recvTag, status);
        return result != null ? result : status.apply(Envelope.NOBODY);
    }

    /**
     * Every blocking call is a sendrecv, of which one side may be with nobody. Only a plain receive has no {@code data}. Returns null if
     * nothing is received.
     */
    private <S> @Nullable S blocking(
            String call,
            @Nullable Data data,
            int dest,
            int sendTag,
            Mode mode,
            Data target,
            int source,
            int recvTag,
            @Nullable Function<Envelope, S> status) {
        comm.enter(call);
        try {
            Send send = null;
            PendingSend pending = null;
            if (data != null && dest != Context.PROC_NULL && !trySend(data, dest, sendTag, mode)) {
                pending = sparePendingSend != null ? sparePendingSend : new PendingSend(context);
                sparePendingSend = null;
                boolean overwritten = source != Context.PROC_NULL && data.mayOverlap(target);
                send = startSend(overwritten ? copy(call, data, pending.snapshot) : data, dest, sendTag, mode);
            }
            Receive receive = null;
            if (source != Context.PROC_NULL) {
                receive = context.newReceive().set(source, recvTag, target);
                receive.start();
            }
            if (send != null && pending != null) {
                Fault fault = pending.await(send, receive);
                sparePendingSend = pending;
                if (fault != null) {
                    throw comm.failure(CommState.describe(call, "dest", dest, sendTag), fault);
                }
            }
            if (receive == null || status == null) {
                return null;
            }
            for (boolean interruptible = data == null;
                    !progress.await(receive, Progress.FOREVER, interruptible);
                    interruptible = false) {
                if (receive.cancel()) {
                    throw comm.interruption(CommState.describe(call, "source", source, recvTag));
                }
            }
            Fault fault = receive.fault();
            if (fault != null) {
                throw comm.failure(CommState.describe(call, "source", source, recvTag), fault);
            }
            Profiler.addBytes(receive.bytes());
            S result = status.apply(receive);
            receive.recycle();
            return result;
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
    }

    /** The wait for a blocking send that could not go at once. In a sendrecv it lasts until the receive is complete too, or either has failed. */
    private static final class PendingSend extends WaitCondition {
        final Snapshot snapshot;
        private Operation send;
        private Operation receive;

        PendingSend(Context context) {
            snapshot = new Snapshot(context.contexts.scratchPool);
            send = new Send(context);
            receive = send;
        }

        /** Returns the send's fault. Afterwards, neither operation uses the caller's memory. */
        @Nullable
        Fault await(Send started, @Nullable Receive posted) {
            Progress progress = started.context.progress;
            send = started;
            receive = posted != null ? posted : started;
            progress.await(posted != null ? this : started, Progress.FOREVER, false);
            Fault fault = started.fault();
            // If only the send's memory is at fault, the source still sends, and no later receive must get that
            // message.
            if (fault != null && (started.isUnreadable() || !receive.cancel())) {
                progress.await(receive, Progress.FOREVER, false);
            }
            started.detach(); // if the receive has failed first
            started.recycle();
            snapshot.release();
            return fault;
        }

        @Override
        public boolean isMet() {
            return (send.isMet() && receive.isMet()) || send.fault() != null || receive.fault() != null;
        }

        @Override
        public List<? extends WaitCondition> pending() {
            return Stream.of(receive, send)
                    .filter(operation -> !operation.isMet())
                    .toList();
        }

        @Override
        protected List<? extends WaitCondition> signals() {
            return List.of(send, receive);
        }
    }
}
