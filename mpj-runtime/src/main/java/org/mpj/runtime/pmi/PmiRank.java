package org.mpj.runtime.pmi;

import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.mpj.internal.job.Records;
import org.mpj.net.Network;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.rank.Failures;
import org.mpj.runtime.rank.JvmRank;
import org.mpj.runtime.rank.Logging;
import org.mpj.runtime.rank.TransportNames;
import org.mpj.spi.Contact;
import org.mpj.spi.Machine;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** This JVM as a rank of a launcher that speaks PMI-1. That launcher carries the output, and ends the job when asked. */
public final class PmiRank extends JvmRank {
    /** How long a rank that only misses another leaves it to that one to end the job, with the better reason. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** Where a rank runs: its network stack, and the CPUs that it is bound to. */
    private record Location(String loopbackId, String cpus) {}

    private final PmiClient pmi;
    private final Optional<LocalTasks> tasks;
    private final int ranksOnHost;
    private final boolean crowded;
    private final boolean multiHost;
    private int meetings;

    private PmiRank(PmiClient pmi, Optional<LocalTasks> tasks) throws IOException {
        super(Integer.toString(pmi.rank));
        this.pmi = pmi;
        this.tasks = tasks;
        Optional<String> absent = tasks.isPresent() ? JoinCheck.join(pmi) : Optional.empty();
        if (absent.isPresent()) {
            throw new IOException("rank " + absent.get() + " has ended without joining");
        }
        Location here = new Location(new Network(Settings.fromSystemProperties()).loopbackId(), cpus());
        List<Location> all = allgather("place", Location.class, here);
        ranksOnHost = Collections.frequency(all, here);
        // The JVM may have been told to count only this rank's share of those CPUs.
        crowded = ranksOnHost > Math.max(count(here.cpus), Runtime.getRuntime().availableProcessors());
        multiHost = all.stream().anyMatch(other -> !other.loopbackId.equals(here.loopbackId));
    }

    static PmiRank join(PmiClient pmi, Optional<LocalTasks> tasks) throws IOException {
        Logging.setPrefix("rank " + pmi.rank);
        PmiRank rank = new PmiRank(pmi, tasks);
        Runtime.getRuntime().addShutdownHook(new Thread(rank::shutDown, "mpj-shutdown"));
        ProcessHandle.current()
                .parent()
                .ifPresent(launcher -> Daemons.start("mpj-orphan", () -> {
                    rank.awaitEndOfParent(launcher.pid());
                    rank.endAsOrphan();
                }));
        if (Thread.getDefaultUncaughtExceptionHandler() == null) {
            Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> rank.failed(failure));
        }
        return rank;
    }

    /** For a task that ends without joining: ends the job if another waits for it, or will. */
    static void reportAbsent(PmiClient pmi) throws IOException {
        Optional<String> waiting = JoinCheck.reportAbsent(pmi);
        if (waiting.isPresent()) {
            System.err.println(
                    "rank " + pmi.rank + " has ended without joining, while rank " + waiting.get() + " waits for it");
            abortAfterOutputDrains(pmi, 1);
        } else {
            pmi.finish();
        }
    }

    /** MPICH's launcher drops the output that is still in the pipe when it is asked to end the job. */
    private static void abortAfterOutputDrains(PmiClient pmi, int exitCode) throws IOException {
        // On the writing end of a pipe, this counts the bytes that are yet to be read.
        FileInputStream unread = new FileInputStream(FileDescriptor.err);
        long start = System.nanoTime();
        try {
            while (unread.available() > 0 && System.nanoTime() - start < GRACE.toNanos()) {
                LockSupport.parkNanos(1_000_000);
            }
        } finally {
            pmi.abort(exitCode);
        }
    }

    private static String cpus() throws IOException {
        Path status = Path.of("/proc/self/status");
        return Files.exists(status)
                ? Files.readAllLines(status, StandardCharsets.ISO_8859_1).stream()
                        .filter(line -> line.startsWith("Cpus_allowed_list"))
                        .findFirst()
                        .orElse("")
                : "";
    }

    /** The number of CPUs in a list such as {@code 0-3,8}. */
    static int count(String cpus) {
        return Pattern.compile("(\\d+)(?:-(\\d+))?")
                .matcher(cpus)
                .results()
                .mapToInt(range -> range.group(2) == null
                        ? 1
                        : Integer.parseInt(range.group(2)) - Integer.parseInt(range.group(1)) + 1)
                .sum();
    }

    private <T> List<T> allgather(String name, Class<T> type, T mine) throws IOException {
        List<T> all = new ArrayList<>();
        Thread watch = JoinCheck.watch(pmi, tasks, why -> end(why, 1));
        try {
            for (byte[] theirs : pmi.allgather(name, Records.UNSEALED.encode(type, mine))) {
                all.add(Records.UNSEALED.read(type, new ByteArrayInputStream(theirs)));
            }
        } finally {
            watch.interrupt();
        }
        return all;
    }

    @Override
    public int rank() {
        return pmi.rank;
    }

    @Override
    public String host() {
        return Machine.name();
    }

    @Override
    public int ranksOnHost() {
        return ranksOnHost;
    }

    @Override
    public boolean crowded() {
        return crowded;
    }

    @Override
    public boolean multiHost() {
        return multiHost;
    }

    @Override
    public List<TransportProvider> transports() {
        return TransportNames.named(TransportNames.fromProperty());
    }

    @Override
    protected List<Contact> exchange(Contact mine) throws IOException {
        return allgather("contact" + meetings++, Contact.class, mine);
    }

    @Override
    protected void report(Throwable failure) {
        ControlMessage.Threw threw = Failures.describe(failure);
        if (threw.missingPeer() != ControlMessage.Threw.NO_PEER) {
            LockSupport.parkNanos(GRACE.toNanos());
        }
        end("threw " + threw.stackTrace(), 1);
    }

    @Override
    public void abort(int exitCode) {
        end("aborted the job with code " + exitCode, exitCode);
        System.exit(exitCode);
    }

    /** The reason comes first, since the launcher kills this JVM too. */
    private synchronized void end(String reason, int exitCode) {
        if (!ending.getAndSet(true)) {
            System.out.flush();
            System.err.println("rank " + rank() + " on " + host() + " " + reason);
            try {
                abortAfterOutputDrains(pmi, exitCode);
            } catch (IOException e) {
                System.err.println("cannot ask the launcher to end the job: " + e.getMessage());
            }
            exit(exitCode);
        }
    }

    private void shutDown() {
        shuttingDown = true;
        if (leaveAtShutdown() && !isInJob()) {
            try {
                pmi.finish();
            } catch (IOException e) {
                // The launcher is gone, and has no more use for it.
            }
        }
    }
}
