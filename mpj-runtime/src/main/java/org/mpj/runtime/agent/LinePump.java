package org.mpj.runtime.agent;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Consumer;
import org.mpj.runtime.control.Daemons;

/** Reads one stream of one rank, and passes it on in whole lines. Only a slow or a huge line goes in pieces. */
final class LinePump {
    /** How long the start of a line waits for its end. Time spent waiting for the sink does not count. */
    private static final Duration PARTIAL_LINE_DELAY = Duration.ofMillis(600);

    /** How long a pipe may stay open and silent after its rank has exited. A child of the rank can hold it open. */
    private static final Duration LINGER = Duration.ofSeconds(1);

    private static final int MAX_HELD_BYTES = 8 << 20;
    private static final int READ_BYTES = 64 << 10;

    private final Consumer<byte[]> sink;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private final Thread reader;
    private long heldSinceNanos;
    private long lastReadNanos = System.nanoTime();

    LinePump(InputStream source, Consumer<byte[]> sink) {
        this.sink = sink;
        this.reader = Daemons.start("mpj-output", () -> pump(source));
    }

    /** Passes on the start of a line if it has waited long enough, as a prompt does. Call it now and then. */
    synchronized void flushIfOverdue() {
        if (System.nanoTime() - heldSinceNanos >= PARTIAL_LINE_DELAY.toNanos()) {
            flush();
        }
    }

    /** Waits until the sink has taken all that the rank printed before {@code exitedNanos}. */
    void drain(long exitedNanos) throws InterruptedException {
        while (reader.isAlive() && !(System.nanoTime() - exitedNanos >= LINGER.toNanos() && silent())) {
            reader.join(LINGER.toMillis() / 10);
        }
        flush();
    }

    private synchronized boolean silent() {
        return System.nanoTime() - lastReadNanos >= LINGER.toNanos();
    }

    private void pump(InputStream source) {
        byte[] chunk = new byte[READ_BYTES];
        try (source) {
            for (int length = source.read(chunk); length >= 0; length = source.read(chunk)) {
                take(chunk, length);
            }
        } catch (IOException e) {
            // A pipe that fails has ended.
        }
        flush();
    }

    private synchronized void take(byte[] chunk, int length) {
        int linesEnd = length;
        while (linesEnd > 0 && chunk[linesEnd - 1] != '\n') {
            linesEnd--;
        }
        held.write(chunk, 0, linesEnd);
        if (linesEnd > 0 || held.size() >= MAX_HELD_BYTES) {
            flush();
        }
        lastReadNanos = System.nanoTime();
        if (held.size() == 0) {
            heldSinceNanos = lastReadNanos;
        }
        held.write(chunk, linesEnd, length - linesEnd);
    }

    private synchronized void flush() {
        if (held.size() > 0) {
            sink.accept(held.toByteArray());
            held.reset();
            lastReadNanos = System.nanoTime();
        }
    }
}
