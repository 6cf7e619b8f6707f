package org.mpj.runtime.pmi;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.mpj.runtime.hosts.Slots;

/** The wire protocol of PMI-1: lines of {@code key=value} words, and a store that all ranks read after a barrier. */
final class PmiClient {
    private static final int MAX_LINE = 1 << 16;

    /** Servers take values of 1024 characters, but some count the whole line. */
    private static final int PIECE_CHARS = 512;

    private static final String MORE = "+";

    final int rank;
    final int size;
    private final InputStream in;
    private final OutputStream out;
    private final String store;
    private volatile boolean inBarrier;

    /** @param variables the environment, with {@code PMI_ID} if the connection was dialed */
    PmiClient(InputStream in, OutputStream out, Map<String, String> variables, boolean dialed) throws IOException {
        this.in = new BufferedInputStream(in);
        this.out = out;
        if (dialed) {
            ask("cmd=initack pmiid=" + field(variables, "PMI_ID"), "initack");
            Map<String, String> told = new HashMap<>();
            while (!told.containsKey("debug")) {
                told.putAll(answer("set", false));
            }
            variables = Map.of("PMI_RANK", field(told, "rank"), "PMI_SIZE", field(told, "size"));
        }
        size = number(variables, "PMI_SIZE", Slots.MAX_RANKS);
        rank = number(variables, "PMI_RANK", size - 1);
        try {
            ask("cmd=init pmi_version=1 pmi_subversion=1", "response_to_init");
        } catch (IOException e) {
            throw new IOException(
                    e.getMessage() + "; once a program of a task has joined or failed, the next needs an srun or"
                            + " mpiexec of its own",
                    e);
        }
        store = field(ask("cmd=get_my_kvsname", "my_kvsname"), "kvsname");
    }

    /** Collective. Gives the others this rank's bytes, and returns those of all ranks. Each call needs a new name. */
    List<byte[]> allgather(String name, byte[] mine) throws IOException {
        String text = HexFormat.of().formatHex(mine);
        for (int at = 0; at < text.length(); at += PIECE_CHARS) {
            String piece =
                    at + PIECE_CHARS < text.length() ? text.substring(at, at + PIECE_CHARS) + MORE : text.substring(at);
            ask("cmd=put " + key(name, rank, at) + " value=" + piece, "put_result");
        }
        inBarrier = true;
        ask("cmd=barrier_in", "barrier_out");
        inBarrier = false;
        List<byte[]> all = new ArrayList<>();
        for (int other = 0; other < size; other++) {
            all.add(get(name, other));
        }
        return all;
    }

    /** Safe from any thread. */
    boolean isInBarrier() {
        return inBarrier;
    }

    /** Files this rank under a name, which the others can look up at once. If another has that name, either stays. */
    void publishRank(String name) throws IOException {
        tell("cmd=publish_name " + service(name) + " port=" + rank);
        answer("publish_result", true);
    }

    Optional<String> lookUpRank(String name) throws IOException {
        tell("cmd=lookup_name " + service(name));
        return Optional.ofNullable(answer("lookup_result", true).get("port")).filter(port -> port.matches("\\d+"));
    }

    /** A name service may serve several jobs. */
    private String service(String name) {
        return "service=mpj-" + name + "-" + store;
    }

    private byte[] get(String name, int owner) throws IOException {
        StringBuilder text = new StringBuilder();
        String piece;
        do {
            piece = field(ask("cmd=get " + key(name, owner, text.length()), "get_result"), "value");
            text.append(piece.replace(MORE, ""));
        } while (piece.length() > PIECE_CHARS && text.length() < MAX_LINE * 16);
        try {
            return HexFormat.of().parseHex(text);
        } catch (IllegalArgumentException e) {
            throw new ProtocolException("the PMI server has damaged what rank " + owner + " stored");
        }
    }

    private String key(String name, int owner, int at) {
        return "kvsname=" + store + " key=mpj-" + name + "-" + owner + "-" + at;
    }

    /** Says that this rank ends in good order. */
    void finish() throws IOException {
        ask("cmd=finalize", "finalize_ack");
    }

    /** Asks the launcher to end the job. Safe from any thread. */
    void abort(int exitCode) throws IOException {
        tell("cmd=abort exitcode=" + exitCode);
    }

    private Map<String, String> ask(String question, String expected) throws IOException {
        tell(question);
        return answer(expected, false);
    }

    private synchronized void tell(String line) throws IOException {
        out.write((line + "\n").getBytes(StandardCharsets.US_ASCII));
        out.flush();
    }

    private Map<String, String> answer(String expected, boolean mayFail) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = in.read()) != '\n'; line.append((char) next)) {
            if (next < 0 || line.length() > MAX_LINE) {
                throw new ProtocolException("the PMI server " + (next < 0 ? "hung up" : "sent an endless line"));
            }
        }
        Map<String, String> fields = new HashMap<>();
        for (String word : line.toString().split(" ", -1)) {
            String[] parts = word.split("=", 2);
            fields.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
        if (!expected.equals(fields.get("cmd"))
                || !(mayFail || fields.getOrDefault("rc", "0").equals("0"))) {
            throw new ProtocolException("the PMI server answered \"" + line + "\", where " + expected + " was due");
        }
        return fields;
    }

    private static String field(Map<String, String> fields, String name) throws ProtocolException {
        String value = fields.get(name);
        if (value == null) {
            throw new ProtocolException("the launcher gave no " + name);
        }
        return value;
    }

    private static int number(Map<String, String> fields, String name, int most) throws ProtocolException {
        String text = field(fields, name);
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > most) {
            throw new ProtocolException("the launcher gave " + name + "=" + text);
        }
        return Integer.parseInt(text);
    }
}
