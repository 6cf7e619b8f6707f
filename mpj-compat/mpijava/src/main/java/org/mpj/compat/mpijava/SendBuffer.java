package org.mpj.compat.mpijava;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import org.mpj.MpjException;
import org.mpj.SendMode;

/** The buffer behind {@code Bsend}. It only counts the bytes of pending sends, and waits for the oldest when it is full. */
public final class SendBuffer {
    private record Pending(org.mpj.Request request, long bytes) {}

    /**
     * A short pending send takes far more memory than its bytes. So beyond this many, sends are buffered, which slows the
     * sender down.
     */
    private static final int MAX_STANDARD_SENDS = 1000;

    private final Deque<Pending> pending = new ArrayDeque<>();
    private long capacity;
    private long used;

    public synchronized void attach(long bytes) {
        capacity = bytes;
    }

    public synchronized void detach() {
        capacity = 0;
        makeRoom(1);
    }

    /** A message that is larger than the buffer goes once the buffer is empty. */
    public synchronized void send(long bytes, Function<SendMode, org.mpj.Request> start) {
        makeRoom(bytes);
        pending.add(new Pending(
                start.apply(pending.size() < MAX_STANDARD_SENDS ? SendMode.STANDARD : SendMode.BUFFERED), bytes));
        used += bytes;
    }

    private void makeRoom(long bytes) {
        while (!pending.isEmpty() && (used + bytes > capacity || isOver(pending.element().request))) {
            Pending oldest = pending.remove();
            used -= oldest.bytes;
            oldest.request.await();
        }
    }

    /**
     * Drops the pending sends without waiting, since at the end of a job some may never be received. It tests each first, so
     * that a complete one does not count as left open.
     */
    public synchronized void forget() {
        pending.forEach(send -> isOver(send.request));
        pending.clear();
        used = 0;
    }

    private static boolean isOver(org.mpj.Request request) {
        try {
            return request.test();
        } catch (MpjException e) {
            return true; // a wait throws it again
        }
    }
}
