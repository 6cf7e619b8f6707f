package org.mpj.internal.rma;

import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.LayoutEncoding;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.Task;
import org.mpj.internal.reduce.Operator;

/** Serves one peer's requests, for all windows, and sends it the replies and the notifications about its locks. Requests come one after the other. */
final class Responder extends Task {
    private final Windows windows;
    private final Messenger messenger;
    private final Progress progress;
    private final Peer peer;

    /** A handler must not write to a link, so frames wait here until it has returned. */
    private final ArrayDeque<WindowFrame> outgoing = new ArrayDeque<>();

    private Layout nextLayout = MemoryAccess.NO_LAYOUT;

    /** Holds the operand of one accumulate. */
    private byte[] operand = {};

    Responder(Windows windows, Messenger messenger, Peer peer) {
        this.windows = windows;
        this.messenger = messenger;
        this.progress = messenger.progress;
        this.peer = peer;
    }

    /** Returns where the numbers of a {@link LayoutEncoding} go. */
    Payload takeLayout(long bytes) {
        long[] numbers = new long[Math.toIntExact(bytes / Long.BYTES)];
        return new Payload(Data.of(numbers), 0, bytes) {
            @Override
            void ended(@Nullable Fault outcome) {
                nextLayout = outcome == null ? LayoutEncoding.decode(numbers) : MemoryAccess.NO_LAYOUT;
            }
        };
    }

    /** Serves an access, or begins to. Returns where its operand goes. The fields are those of a {@link WindowFrame}. */
    Payload takeAccess(Opcode opcode, long word, long window, long address, long bytes, long low, long high) {
        Primitive type = WindowFrame.type(word);
        Layout layout = type == null ? nextLayout : Layout.of(type, bytes >> type.shift);
        nextLayout = MemoryAccess.NO_LAYOUT;
        Operator operator = WindowFrame.operator(word);
        long operandBytes = opcode.operandBytes(operator, bytes);
        WindowState<?> state = windows.find(window);
        if (state == null) {
            return refused(operandBytes, closedEarly());
        }
        try {
            WindowPart part = state.ownPart();
            part.requireMemory(low, high);
            VarHandle.releaseFence(); // for the put of a single value
            if (opcode == Opcode.PUT) {
                return new Operand(part.view(address, layout).writable(), operandBytes, () -> null);
            } else if (opcode == Opcode.GET) {
                Data values = part.view(address, layout);
                return new Operand(ArrayData.EMPTY, 0, () -> values);
            }
            operand = operand.length < operandBytes ? new byte[(int) operandBytes] : operand;
            Data given = new ArrayData(operand, Primitive.BYTE, 0, (int) operandBytes);
            return new Operand(given, operandBytes, () -> {
                Data old = opcode.hasResult() ? ArrayData.allocate(Primitive.BYTE, bytes) : ArrayData.EMPTY;
                part.apply(new MemoryAccess(opcode, operator, address, layout, 1, given, old));
                return opcode.hasResult() ? old : null;
            });
        } catch (RuntimeException e) {
            return refused(operandBytes, MemoryAccess.faultOf(e));
        }
    }

    private Payload refused(long operandBytes, Fault why) {
        Payload refused = new Operand(ArrayData.EMPTY, operandBytes, () -> null);
        refused.drop(why);
        return refused;
    }

    /** The origin has the window open, so the ranks' close has failed. */
    private static Fault closedEarly() {
        return Fault.of(
                Fault.Kind.PEER_FAILED, "the window was closed early, since some rank has died, left or thrown");
    }

    void takeLockRequest(Opcode opcode, long window, long entry) {
        WindowState<?> state = windows.find(window);
        if (state == null) {
            replyFailed(closedEarly());
            return;
        }
        if (opcode == Opcode.LOCK) {
            state.locks.queues.addRemote(entry);
        } else {
            state.locks.queues.remove(state.comm.rank(), entry);
        }
        replyDone();
    }

    private void replyDone() {
        WindowFrame last = outgoing.peekLast();
        if (last != null && last.opcode == Opcode.DONE) {
            last.argument++;
        } else {
            send(new WindowFrame(progress, Opcode.DONE, 0, 1));
        }
    }

    private void replyFailed(Fault fault) {
        byte[] text = ("at the target, " + fault.text()).getBytes(StandardCharsets.UTF_8);
        send(new WindowFrame(progress, Opcode.FAILED, 0, fault.asNotice()).withPayload(Data.of(text)));
    }

    /** A handler may call this. */
    void send(WindowFrame frame) {
        outgoing.add(frame);
        progress.defer(this);
    }

    @Override
    protected int run() {
        int frames = outgoing.size();
        for (WindowFrame frame; (frame = outgoing.poll()) != null; ) {
            if (Windows.watch(messenger, peer) == null) {
                frame.start();
                peer.connect().send(frame, !outgoing.isEmpty());
            }
        }
        return frames;
    }

    /** What is left of an access once its operand has come. It returns the result, if there is one. */
    private interface Completion {
        @Nullable
        Data run();
    }

    private final class Operand extends Payload {
        private final Completion completion;

        Operand(Data into, long bytes, Completion completion) {
            super(into, 0, bytes);
            this.completion = completion;
        }

        @Override
        void ended(@Nullable Fault outcome) {
            if (outcome != null) {
                replyFailed(outcome);
                return;
            }
            try {
                Data result = completion.run();
                if (result == null) {
                    replyDone();
                } else {
                    WindowFrame reply = new WindowFrame(progress, Opcode.RESULT, 0, 0).withPayload(result);
                    reply.accessBytes = result.bytes();
                    send(reply);
                }
            } catch (RuntimeException e) {
                replyFailed(MemoryAccess.faultOf(e));
            }
        }
    }
}
