package org.mpj.runtime;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.mpj.MpjException;

/**
 * Gives this JVM the exit code of a world that it has spawned, if that fails. A program's own {@code System.exit} would
 * end the world or hide its failure, so a shutdown hook waits for the world and overrules the program's code.
 */
final class ExitCode {
    private static final int SIGNAL_CHECK_MILLIS = 100;

    /** By the name of the JDK's thread for the signal, which lives until the JVM has exited. */
    private static final Map<String, Integer> SIGNAL_CODES =
            Map.of("SIGHUP handler", 129, "SIGINT handler", 130, "SIGTERM handler", 143);

    /** Only a halt changes the code of an exit that has begun, and it ends the other hooks. */
    private static final Duration TIME_FOR_OTHER_HOOKS = Duration.ofMillis(2500);

    private final BooleanSupplier parentHasLeft;
    private final Thread hook = new Thread(this::holdUpExit, "mpj-shutdown");
    private final CountDownLatch known = new CountDownLatch(1);
    private volatile int code;

    /** Adds the hook. Before the parent has left its job, an exit does not wait for the world. */
    ExitCode(BooleanSupplier parentHasLeft) {
        this.parentHasLeft = parentHasLeft;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Records how the world has ended. */
    void set(int code) {
        this.code = code;
        known.countDown();
    }

    /** Exits if the world has failed. Unless the JVM is exiting already, this removes the hook. */
    void apply() {
        known.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            return; // The hook runs, and does the rest.
        }
        if (code != 0) {
            exit(code);
        }
    }

    /** Exits with a job's code. Maven's JVM must go on, so there a failure is thrown instead, which fails the build. */
    static void exit(int code) {
        if (!ClassPaths.isHosted()) {
            System.exit(code);
        } else if (code != 0) {
            throw new MpjException("the job failed with exit code " + code);
        }
    }

    private void holdUpExit() {
        if (signalCode() != 0) {
            return;
        }
        try {
            boolean waits = parentHasLeft.getAsBoolean();
            while (waits && signalCode() == 0) {
                waits = !known.await(SIGNAL_CHECK_MILLIS, TimeUnit.MILLISECONDS);
            }
            int overruling = code != 0 ? code : signalCode();
            if (overruling != 0) {
                Thread.sleep(TIME_FOR_OTHER_HOOKS.toMillis());
                Runtime.getRuntime().halt(overruling);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The exit code for a signal that has asked this JVM to end, or 0. */
    private static int signalCode() {
        return Thread.getAllStackTraces().keySet().stream()
                .mapToInt(thread -> SIGNAL_CODES.getOrDefault(thread.getName(), 0))
                .max()
                .orElse(0);
    }
}
