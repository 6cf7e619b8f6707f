package org.mpj.runtime;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.PendingSpawn;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.launch.Coordinator;
import org.mpj.runtime.launch.Outcome;

/** This JVM as the launcher of a world that it spawns, when no {@code mpjrun} is there to do that. */
final class EmbeddedLauncher {
    private static final String THREAD_NAME = "mpj-launcher";

    private final Program program;
    private final ControlMessage.Spawn spawn;
    private final Membership.Member parent;
    private final Coordinator coordinator;
    private final CompletableFuture<String> outcome = new CompletableFuture<>();

    EmbeddedLauncher(List<SpawnCommand> commands, String parentPort, Membership.Member parent) throws IOException {
        CallerJvm caller = new CallerJvm(commands);
        this.program = caller.program();
        this.spawn = new ControlMessage.Spawn(0, commands, parentPort);
        this.parent = parent;
        this.coordinator = caller.coordinator(false);
    }

    /**
     * Its thread keeps this JVM alive, as {@code mpjrun} would stay, until the new ranks have exited.
     *
     * @param endOthers ends the other worlds that this JVM has spawned
     */
    PendingSpawn start(Runnable onEnd, Runnable endOthers) {
        ExitCode exitCode = new ExitCode(() -> parent.snapshot(false).state() == RankSnapshot.State.LEFT);
        Thread thread = new Thread(() -> run(exitCode, onEnd, endOthers), THREAD_NAME);
        thread.setDaemon(false);
        thread.start();
        return new PendingSpawn(outcome, coordinator::interrupt);
    }

    void end() {
        coordinator.parentFailed();
    }

    private void run(ExitCode exitCode, Runnable onEnd, Runnable endOthers) {
        Thread leaver = Daemons.start("mpj-leave", this::leaveAfterTheProgram);
        try {
            Outcome ended = coordinator.runSpawned(program, spawn, outcome::complete);
            if (ended.failed() && !ended.equals(Coordinator.INTERRUPTED)) {
                System.err.println("mpj: " + ended.message());
                exitCode.set(ended.exitCode());
                parent.stop("the job has ended: "
                        + ended.message().lines().findFirst().orElseThrow());
                outcome.complete("");
                awaitTheProgram();
                endOthers.run();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            leaver.interrupt();
            onEnd.run();
            outcome.complete("");
            exitCode.apply();
        }
    }

    /** A program that ends with its job still open would keep its children waiting, and they this JVM. */
    private void leaveAfterTheProgram() throws InterruptedException {
        awaitTheProgram();
        parent.leave(Membership.LEAVE_LIMIT);
    }

    private static void awaitTheProgram() throws InterruptedException {
        for (Optional<Thread> thread = anyOfTheProgram(); thread.isPresent(); thread = anyOfTheProgram()) {
            thread.get().join();
        }
    }

    /** Inside Maven, the program has a thread group of its own, and Maven's threads wait for it. */
    private static Optional<Thread> anyOfTheProgram() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !ClassPaths.isHosted() || group.parentOf(thread.getThreadGroup()))
                .filter(thread -> !thread.isDaemon())
                .filter(thread -> !List.of(THREAD_NAME, "DestroyJavaVM").contains(thread.getName()))
                .findAny();
    }
}
