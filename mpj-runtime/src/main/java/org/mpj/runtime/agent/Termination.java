package org.mpj.runtime.agent;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Ends processes: first with SIGTERM, for shutdown hooks and because {@code srun} then ends its step. */
public final class Termination {
    private static final int CHECK_MILLIS = 10;

    private Termination() {}

    /** Asks the processes to end, and kills those that are left after {@code patience}, with any that are new. */
    public static void end(Supplier<Stream<ProcessHandle>> processes, Duration patience) throws InterruptedException {
        List<ProcessHandle> targets = processes.get().distinct().toList();
        targets.forEach(ProcessHandle::destroy);
        long deadline = System.nanoTime() + patience.toNanos();
        while (targets.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - deadline < 0) {
            Thread.sleep(CHECK_MILLIS);
        }
        Stream.concat(targets.stream(), processes.get()).toList().forEach(ProcessHandle::destroyForcibly);
    }

    /** A process and its descendants, unless it has ended. */
    public static Stream<ProcessHandle> processTree(Process process) {
        return process.isAlive() ? Stream.concat(Stream.of(process.toHandle()), process.descendants()) : Stream.empty();
    }
}
