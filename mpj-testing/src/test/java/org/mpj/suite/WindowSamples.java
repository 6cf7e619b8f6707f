package org.mpj.suite;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.rma.Window;

/** What the tests of windows share. */
final class WindowSamples {
    static final List<Datatype<?>> BASIC_TYPES = List.of(
            Datatype.BYTE,
            Datatype.BOOLEAN,
            Datatype.CHAR,
            Datatype.SHORT,
            Datatype.INT,
            Datatype.LONG,
            Datatype.FLOAT,
            Datatype.DOUBLE);

    /** A double and an int, which are 12 bytes of data in 16. */
    static final Datatype<byte[]> PAIR = Datatype.struct(
                    new int[] {1, 1}, new int[] {0, 8}, Datatype.DOUBLE, Datatype.INT)
            .resized(0, 16);

    private WindowSamples() {}

    /** Random items. No byte has its seventh bit set, so no floating-point value is infinite or NaN. */
    static <A> Buf<A> random(Datatype<A> type, int count, long seed) {
        Buf<A> items = Opening.zeros(type, count);
        byte[] bytes = Samples.bytes((int) items.sizeBytes(), seed);
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (bytes[i] & (type.equals(Datatype.BOOLEAN) ? 1 : ~0x40));
        }
        items.unpack(ByteBuffer.wrap(bytes));
        return items;
    }

    /** The first elements of a rank's part. */
    static int[] read(Window<int[]> window, int rank, int count) {
        int[] values = new int[count];
        window.get(Buf.of(values), rank, 0);
        return values;
    }

    /** The job's deadline ends this wait, by an interrupt. */
    static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }

    /** A task that runs on a thread of its own. */
    record Background(Thread thread, FutureTask<Void> task) {
        static Background start(Runnable body) {
            FutureTask<Void> task = new FutureTask<>(body, null);
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            return new Background(thread, task);
        }

        /** Starts a task that asks for a lock on a rank, and returns once that request is in the rank's queue. The part must not be empty. */
        static Background queued(Window<int[]> window, int rank, Runnable body) throws InterruptedException {
            Background asker = start(body);
            until(() -> asker.task.isDone() || asker.isIn("Progress", "await"));
            // This follows the request on the same link.
            window.getInt(rank, 0);
            return asker;
        }

        boolean isIn(String simpleClassName, String method) {
            return Stream.of(thread.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().endsWith("." + simpleClassName)
                            && frame.getMethodName().equals(method));
        }

        void join() throws InterruptedException, ExecutionException {
            task.get();
        }
    }
}
