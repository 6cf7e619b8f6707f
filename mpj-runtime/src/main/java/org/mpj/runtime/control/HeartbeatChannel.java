package org.mpj.runtime.control;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.mpj.internal.job.Records;
import org.mpj.spi.Secret;

/**
 * A stream of values to and from another machine. Both ends send a sign of life every second, so silence means that
 * the other machine, or the way to it, is gone. Neither end runs a user's program, so neither has long pauses.
 *
 * @param <S> what this end sends
 * @param <R> what it receives
 */
public final class HeartbeatChannel<S, R> {
    private static final int TICK_MILLIS = 250;
    private static final int BEAT_MILLIS = 1000;
    private static final int BEAT = '\n';
    private static final int VALUE = 'V';

    private final Class<S> sent;
    private final Class<R> received;
    private final Records records;

    /** An empty entry is the last. */
    private final BlockingQueue<Optional<S>> outgoing = new LinkedBlockingQueue<>();

    private final CountDownLatch written = new CountDownLatch(1);
    private final AtomicBoolean ended = new AtomicBoolean();
    private final AtomicInteger silentTicks = new AtomicInteger();

    public HeartbeatChannel(Class<S> sent, Class<R> received, Secret seal) {
        this.sent = sent;
        this.received = received;
        this.records = new Records(seal);
    }

    /**
     * Starts to send and to receive. The receiver must not block.
     *
     * @param onEnd hears once why nothing more will come
     */
    public void start(
            InputStream in, OutputStream out, Duration silence, Consumer<R> receiver, Consumer<String> onEnd) {
        Consumer<String> end = why -> {
            if (!ended.getAndSet(true)) {
                onEnd.accept(why);
            }
        };
        Daemons.start("mpj-heartbeat-out", () -> write(out, end));
        Daemons.start("mpj-heartbeat-in", () -> read(in, receiver, end));
        Daemons.start("mpj-heartbeat-watch", () -> watch(silence, end));
    }

    /** Queues a value, also before the start. Safe from any thread, and never blocks. */
    public void send(S value) {
        outgoing.add(Optional.of(value));
    }

    /** Closes the output after what has been queued, and waits up to {@code limit} for that. */
    public void finish(Duration limit) throws InterruptedException {
        outgoing.add(Optional.empty());
        written.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void write(OutputStream out, Consumer<String> end) throws InterruptedException {
        try (out) {
            while (true) {
                Optional<S> next = outgoing.poll(BEAT_MILLIS, TimeUnit.MILLISECONDS);
                if (next != null && next.isEmpty()) {
                    return;
                }
                out.write(next == null ? BEAT : VALUE);
                if (next != null) {
                    records.write(sent, next.get(), out);
                }
                out.flush();
            }
        } catch (ProtocolException e) {
            end.accept(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            // The other end has gone. The reader still takes its last messages, and then reports that.
        } finally {
            written.countDown();
        }
    }

    private void read(InputStream source, Consumer<R> receiver, Consumer<String> end) {
        InputStream in = new FilterInputStream(source) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                silentTicks.set(0); // a long value on a slow link is no silence
                return super.read(bytes, offset, length);
            }
        };
        try {
            for (int kind; (kind = in.read()) >= 0 && !ended.get(); ) {
                silentTicks.set(0);
                if (kind == VALUE) {
                    receiver.accept(records.read(received, in));
                } else if (kind != BEAT) {
                    throw new ProtocolException("something else has written into its connection");
                }
            }
            end.accept("its connection has ended");
        } catch (IOException e) {
            end.accept(ControlConnection.explain(e, "its connection has ended"));
        }
    }

    /** It counts ticks and reads no clock, so a job that a scheduler suspends as a whole wakes unharmed. */
    private void watch(Duration silence, Consumer<String> end) throws InterruptedException {
        while (!ended.get()) {
            Thread.sleep(TICK_MILLIS);
            if (silentTicks.incrementAndGet() > silence.toMillis() / TICK_MILLIS) {
                end.accept("it has been silent for " + silence.toSeconds() + " s (--silence-timeout)");
            }
        }
    }
}
