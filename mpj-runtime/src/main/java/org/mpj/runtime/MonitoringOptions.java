package org.mpj.runtime;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.Membership;
import org.mpj.internal.picocli.CommandLine.Option;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.trace.TraceRecorder;
import org.mpj.net.Addresses;
import org.mpj.net.Network;
import org.mpj.runtime.launch.AppContext;
import org.mpj.runtime.launch.Monitoring;
import org.mpj.runtime.launch.TraceWriter;

/** The part of a command line that is about watching a job, and finding its faults. */
final class MonitoringOptions {
    private static final Pattern RANK_AND_PORT = Pattern.compile("(\\d{1,9}):(\\d{1,5})");

    @Option(names = "--tag-output", description = "Start each line of output with its rank.")
    private boolean tagOutput;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "After this long, say what each rank does, and end the job with code 124.")
    private @Nullable Double timeoutSeconds;

    @Option(names = "--detect-deadlocks", description = "End the job with a report when no rank can go on.")
    private boolean detectDeadlocks;

    @Option(names = "--strict", description = "Buffer no send, and check collectives, buffers and requests.")
    private boolean strict;

    @Option(names = "--profile", description = "At the end, print the time of each call site and region.")
    private boolean profile;

    @Option(names = "--trace", paramLabel = "FILE", description = "Also write a timeline of all ranks, for Perfetto.")
    private @Nullable Path trace;

    @Option(names = "--debug", paramLabel = "RANK:PORT", description = "Make a rank wait for a debugger on loopback.")
    private List<String> debug = new ArrayList<>();

    boolean isEmpty() {
        return timeoutSeconds == null && properties().isEmpty();
    }

    @Nullable
    String problem(boolean isClient) {
        if (timeoutSeconds != null && !(timeoutSeconds > 0)) {
            return "--timeout must be more than 0 seconds, but it is " + timeoutSeconds;
        } else if (detectDeadlocks && isClient) {
            return "--detect-deadlocks must see every rank, and a --client or one of --nodes sees only its own; use --timeout";
        }
        return debug.stream()
                .filter(given -> !RANK_AND_PORT.matcher(given).matches() || port(given) > Addresses.MAX_PORT)
                .map(given -> "--debug takes a rank and a port, as in 0:5005, not \"" + given + "\"")
                .findFirst()
                .orElse(null);
    }

    private static int port(String rankAndPort) {
        return Integer.parseInt(rankAndPort.split(":", 2)[1]);
    }

    /** What every rank gets. One that stands at a breakpoint answers no call, and is not dead for that. */
    Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>();
        properties.compute(Membership.DETECT_DEADLOCKS, (name, none) -> detectDeadlocks ? "true" : null);
        properties.compute(Membership.STRICT, (name, none) -> strict ? "true" : null);
        properties.compute(Profiler.PROPERTY, (name, none) -> isProfiled() ? "true" : null);
        properties.compute(TraceRecorder.PROPERTY, (name, none) -> trace != null ? "true" : null);
        properties.compute(Network.CONNECT_TIMEOUT, (name, none) -> debug.isEmpty() ? null : "" + Integer.MAX_VALUE);
        return properties;
    }

    private boolean isProfiled() {
        return profile || trace != null;
    }

    /** Makes a part of its own of each rank that is to wait for a debugger. */
    List<AppContext> withDebuggers(List<AppContext> parts, boolean isClient, Consumer<String> note)
            throws UsageException {
        if (debug.isEmpty()) {
            return parts;
        }
        List<AppContext> ranks = new ArrayList<>();
        parts.forEach(part -> part.hosts().forEach(host -> ranks.add(new AppContext(part.program(), List.of(host)))));
        Set<Integer> seen = new HashSet<>();
        for (String given : debug) {
            int rank = Integer.parseInt(given.split(":", 2)[0]);
            if (rank >= ranks.size() || !seen.add(rank)) {
                throw new UsageException("--debug " + given + ": "
                        + (rank < ranks.size()
                                ? "that rank has a port already"
                                : "the ranks are 0 to " + (ranks.size() - 1)));
            }
            AppContext own = ranks.get(rank);
            ranks.set(rank, new AppContext(own.program().debugged(port(given)), own.hosts()));
            note.accept((isClient ? "this client's rank " : "rank ") + rank + " will wait for a debugger at 127.0.0.1:"
                    + port(given) + " on " + own.hosts().get(0).name());
        }
        return ranks;
    }

    /** Creates the trace's file, if there is to be one. The suffix goes before its extension, since nodes may share a folder. */
    Monitoring monitoring(String suffix) throws LaunchException {
        try {
            return new Monitoring(
                    tagOutput,
                    timeoutSeconds == null ? null : Duration.ofNanos(Math.round(timeoutSeconds * 1e9)),
                    detectDeadlocks,
                    isProfiled(),
                    trace == null
                            ? null
                            : new TraceWriter(trace.resolveSibling(
                                    String.valueOf(trace.getFileName()).replaceFirst("(\\.[^.]*)?$", suffix + "$1"))));
        } catch (IOException e) {
            throw new LaunchException("cannot write the trace: " + e.getMessage(), e);
        }
    }
}
