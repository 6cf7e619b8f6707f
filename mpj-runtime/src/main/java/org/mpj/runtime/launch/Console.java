package org.mpj.runtime.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.mpj.runtime.agent.Output;

/**
 * Merges the ranks' output into the launcher's two streams, without decoding it. When one rank has left a line
 * unfinished and another prints, that line is ended first.
 */
final class Console implements Output {
    private static final int NOBODY = Integer.MIN_VALUE;

    private final Merged out;
    private final Merged err;
    private final boolean tagged;
    private final Map<Integer, String> tags = new ConcurrentHashMap<>();
    private final Consumer<CoordinatorEvent> events;

    Console(OutputStream out, OutputStream err, boolean tagged, Consumer<CoordinatorEvent> events) {
        this.out = new Merged(out);
        this.err = new Merged(err);
        this.tagged = tagged;
        this.events = events;
    }

    void label(int process, String label) {
        if (tagged) {
            tags.put(process, "[" + label + "] ");
        }
    }

    /** One lock serves both streams, since they often lead to one pipe, where long writes would mingle. */
    @Override
    public synchronized void write(int process, Stream stream, byte[] text) {
        Merged target = stream == Stream.OUT ? out : err;
        if (target.broken) {
            return;
        }
        try {
            target.write(process, text, tags.getOrDefault(process, ""));
        } catch (IOException e) {
            target.broken = true;
            if (stream == Stream.OUT) {
                events.accept(
                        new CoordinatorEvent.LauncherFailed("cannot write to standard output: " + e.getMessage()));
            }
        }
    }

    /** Prints the launcher's own words on a fresh line. Takes no lock, since standard output may be stuck. */
    void printMessage(String message) {
        boolean midLine = out.unfinishedBy != NOBODY || err.unfinishedBy != NOBODY;
        try {
            err.sink.write(((midLine ? "\n" : "") + "mpjrun: " + message + "\n").getBytes(Charset.defaultCharset()));
        } catch (IOException e) {
            // There is nowhere else to say it; the exit code still tells.
        }
    }

    private static final class Merged {
        final OutputStream sink;
        volatile int unfinishedBy = NOBODY;
        boolean broken;

        Merged(OutputStream sink) {
            this.sink = sink;
        }

        void write(int process, byte[] text, String tag) throws IOException {
            boolean continues = unfinishedBy == process;
            if (!continues && unfinishedBy != NOBODY) {
                sink.write('\n');
            }
            sink.write(tag.isEmpty() ? text : tagLines(text, tag.getBytes(US_ASCII), continues));
            unfinishedBy = text[text.length - 1] == '\n' ? NOBODY : process;
        }

        private static byte[] tagLines(byte[] text, byte[] tag, boolean continues) {
            ByteArrayOutputStream tagged = new ByteArrayOutputStream(text.length + tag.length);
            int start = 0;
            for (int end = 1; end <= text.length; end++) {
                if (text[end - 1] == '\n' || end == text.length) {
                    if (start > 0 || !continues) {
                        tagged.writeBytes(tag);
                    }
                    tagged.write(text, start, end - start);
                    start = end;
                }
            }
            return tagged.toByteArray();
        }
    }
}
