package org.mpj.runtime.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.RankId;
import org.mpj.internal.trace.TraceEvent;
import org.mpj.internal.trace.TraceRecorder;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.hosts.Slots;

/**
 * Writes the ranks' traces to one file in the Trace Event format, as they come. A rank is a process there, a call or a region is a
 * slice, and a message is a flow between two slices of no length. Safe from any thread.
 */
public final class TraceWriter {
    private static final String START = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[";
    private static final int NANOS_DIGITS = 3;
    private static final int FIRST_THREAD = 10_000_000;

    private final Path file;
    private final Writer out;
    private final long originNanos = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    private final Map<RankId, Integer> processes = new HashMap<>();

    /** Viewers want the number of a thread to be unique across processes. */
    private final Map<List<Integer>, Integer> threads = new HashMap<>();

    private String separator = "";
    private boolean truncated;
    private boolean finished;
    private @Nullable IOException failure;

    /** Creates the file, or replaces an earlier trace. Any other file is refused: it may be the program, after a forgotten argument. */
    public TraceWriter(Path file) throws IOException {
        if (Files.isRegularFile(file) && Files.size(file) > 0 && !isTrace(file)) {
            throw new IOException(file + " exists and is no trace; give --trace the name of a new file");
        }
        this.file = file;
        this.out = new BufferedWriter(new OutputStreamWriter(new FileOutputStream(file.toFile()), UTF_8));
        out.write(START + "\n");
    }

    private static boolean isTrace(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(START.length()), UTF_8).equals(START);
        }
    }

    synchronized void add(ControlMessage.Traced traced) {
        if (finished || failure != null) {
            return;
        }
        truncated |= traced.chunk().truncated();
        try {
            int process = process(traced.who(), traced.host());
            for (TraceEvent mark : traced.chunk().events()) {
                write(process, mark);
            }
        } catch (IOException e) {
            failure = e;
        }
    }

    /** Viewers sort by this number, and take 0 for the kernel's idle task. */
    private int process(RankId who, String host) throws IOException {
        Integer process = processes.get(who);
        if (process == null) {
            process = who.world() == 0 ? who.rank() + 1 : Slots.MAX_RANKS + 1 + processes.size();
            processes.put(who, process);
            event(
                    "M",
                    "\"pid\":" + process,
                    "\"name\":\"process_name\",\"args\":{\"name\":" + quote(who + " on " + host) + "}");
            event(
                    "M",
                    "\"pid\":" + process,
                    "\"name\":\"process_sort_index\",\"args\":{\"sort_index\":" + process + "}");
        }
        return process;
    }

    private void write(int process, TraceEvent mark) throws IOException {
        int thread = threads.computeIfAbsent(List.of(process, mark.thread()), fresh -> FIRST_THREAD + threads.size());
        String where = "\"pid\":" + process + ",\"tid\":" + thread + ",\"ts\":"
                + BigDecimal.valueOf(mark.nanos() - originNanos, NANOS_DIGITS).toPlainString();
        switch (mark.kind()) {
            case THREAD -> event("M", where, "\"name\":\"thread_name\",\"args\":{\"name\":" + quote(mark.name()) + "}");
            case CALL ->
                event(
                        "B",
                        where,
                        "\"cat\":\"call\",\"name\":" + quote(mark.name()) + ",\"args\":{\"at\":" + quote(mark.place())
                                + ",\"communicator\":" + quote(mark.communicator()) + "}");
            case REGION -> event("B", where, "\"cat\":\"region\",\"name\":" + quote(mark.name()));
            case END -> event("E", where, "\"args\":{}");
            case SENT -> message(where, mark, "to ", "s", "");
            case RECEIVED -> message(where, mark, "from ", "f", ",\"bp\":\"e\"");
        }
    }

    private void message(String where, TraceEvent mark, String direction, String phase, String binding)
            throws IOException {
        event(
                "X",
                where,
                "\"dur\":0,\"cat\":\"message\",\"name\":" + quote(direction + mark.name()) + ",\"args\":{\"bytes\":"
                        + mark.bytes() + (mark.tag() < 0 ? "" : ",\"tag\":" + mark.tag()) + "}");
        event(
                phase,
                where,
                "\"cat\":\"message\",\"name\":\"message\",\"id\":\"0x" + Long.toHexString(mark.flow()) + "\""
                        + binding);
    }

    private void event(String phase, String where, String rest) throws IOException {
        out.write(separator + "{\"ph\":\"" + phase + "\"," + where + "," + rest + "}");
        separator = ",\n";
    }

    private static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\' || c < ' ' || c > '~') {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }

    /** Closes the file, and returns what to tell the user. */
    synchronized String finish() throws IOException {
        finished = true;
        try (out) {
            if (failure != null) {
                throw failure;
            }
            out.write("\n]}\n");
        }
        return "the trace is in " + file + (truncated ? "; some tracks end early, at " + TraceRecorder.LIMIT : "");
    }
}
