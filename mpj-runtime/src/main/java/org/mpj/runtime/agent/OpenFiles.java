package org.mpj.runtime.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Whether this JVM may open enough files for the processes that it is to start. That is checked before they start,
 * because a JVM that has run out can neither list nor signal them. Only Linux tells the numbers.
 */
public final class OpenFiles {
    /** A rank has two pipes and a control connection, and a remote shell has three pipes. */
    private static final int PER_PROCESS = 3;

    private static final int PER_TCP_PEER = 2;

    /** For the pipes of a process while it starts, the agent's listener and its temporary files. */
    private static final int RESERVE = 16;

    private static final Pattern LIMIT = Pattern.compile("Max open files +(\\d+)");

    private final long limit;
    private final int openAtFirst;

    /** Counts what is open now, before any process has started. */
    public OpenFiles() {
        String[] open = new File("/proc/self/fd").list();
        openAtFirst = open == null ? 0 : open.length;
        limit = limit();
    }

    /**
     * Says what limit is needed, if the present one is too low.
     *
     * @param who this JVM, as the subject of a sentence
     * @param agents how many agents it starts in other processes
     * @param worldSize for advice only, since a rank connects to just those that it talks to
     */
    public Optional<String> limitProblem(String who, int ranks, int agents, int worldSize) {
        long needed = openAtFirst + RESERVE + PER_PROCESS * ((long) ranks + agents);
        if (needed <= limit) {
            return Optional.empty();
        }
        String what = (ranks > 0 ? count(ranks, "rank") : "")
                + (ranks > 0 && agents > 0 ? " and " : "")
                + (agents > 0 ? count(agents, "host") : "");
        long neededByRank = openAtFirst + RESERVE + PER_TCP_PEER * (long) worldSize;
        return Optional.of(who + " needs " + needed + " open files for " + what + ", but its limit is " + limit
                + "; raise ulimit -n to at least " + needed
                + (neededByRank > needed ? ", or to " + neededByRank + " if a rank talks to all others over TCP" : ""));
    }

    /** Starts one process at a time, since each takes ten descriptors for a moment. */
    public static synchronized Process start(ProcessBuilder command) throws IOException {
        return command.start();
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static long limit() {
        try {
            Matcher soft = LIMIT.matcher(Files.readString(Path.of("/proc/self/limits")));
            return soft.find() ? Long.parseLong(soft.group(1)) : Long.MAX_VALUE;
        } catch (IOException e) {
            return Long.MAX_VALUE;
        }
    }
}
