package org.mpj.runtime.rank;

import java.io.IOException;
import java.lang.reflect.Member;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.mpj.MpjException;
import org.mpj.internal.job.Membership;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;

/** A rank that has this JVM to itself, whoever started it. It may join its job again after it has left. */
public abstract class JvmRank implements Membership {
    /** How long shutdown hooks may run once the launcher, which would otherwise end them, is gone. */
    private static final Duration ORPHAN_LIMIT = Duration.ofSeconds(3);

    private static final int PARENT_CHECK_MILLIS = 100;

    /** Set once the reason for this rank's end is known. Any failure after that is an echo. */
    protected final AtomicBoolean ending = new AtomicBoolean();

    protected volatile boolean shuttingDown;

    private final AtomicBoolean inJob = new AtomicBoolean();
    private volatile @Nullable Member member;
    private volatile int jobsLeft;
    private final OutOfMemoryGuard memoryGuard;

    /** @param label this rank, as messages name it */
    protected JvmRank(String label) {
        memoryGuard = new OutOfMemoryGuard(label);
    }

    /** Tells whoever started this rank that it has failed, unless it is {@link #ending} already. */
    protected abstract void report(Throwable failure);

    /** Gives this rank's contact to the others, and returns all of theirs. */
    protected abstract List<Contact> exchange(Contact mine) throws IOException;

    /** This rank, to join with. */
    public final Membership membership() {
        if (inJob.get()) {
            throw alreadyJoined();
        }
        return this;
    }

    @Override
    public Settings settings() {
        return Settings.fromSystemProperties();
    }

    @Override
    public final List<Contact> meet(Contact mine) throws IOException {
        if (inJob.getAndSet(true)) {
            throw alreadyJoined();
        }
        return exchange(mine);
    }

    @Override
    public final void joined(Member member) {
        this.member = member;
    }

    @Override
    public void left() {
        jobsLeft = earlierJobs() + 1;
        abandoned();
    }

    @Override
    public final void abandoned() {
        member = null;
        inJob.set(false);
    }

    @Override
    public final int earlierJobs() {
        return jobsLeft;
    }

    @Override
    public final void failed(Throwable failure) {
        memoryGuard.releaseReserve();
        try {
            report(failure);
        } catch (OutOfMemoryError e) {
            memoryGuard.halt(true);
        }
    }

    /** Frees some memory, for a thread that must go on although the heap is full. */
    protected final void releaseReserve() {
        memoryGuard.releaseReserve();
    }

    protected final RankSnapshot snapshot(boolean thorough) {
        Member present = member;
        return present != null
                ? present.snapshot(thorough)
                : jobsLeft > 0 && !isInJob() ? RankSnapshot.LEFT : RankSnapshot.NOT_JOINED;
    }

    protected final void stopIfClosing(String reason) {
        Member present = member;
        if (present != null && present.isClosing()) {
            present.stop(reason);
        }
    }

    protected final boolean isInJob() {
        return inJob.get();
    }

    /** Leaves a job that the program has left open. Returns false if this rank has failed, and so does not. */
    protected final boolean leaveAtShutdown() {
        // Leaving makes the calls of other threads throw, which must not change what System.exit asked for.
        Member open = member;
        if (open == null) {
            return !ending.get();
        }
        boolean sound = !ending.getAndSet(true);
        if (sound) {
            try {
                open.leave(LEAVE_LIMIT);
            } catch (MpjException | OutOfMemoryError e) {
                ending.set(false);
                failed(e);
                return false;
            }
        }
        return sound;
    }

    /** Shuts the JVM down. Never blocks, since the caller may be a shutdown hook, or a thread that one waits for. */
    protected final void exit(int exitCode) {
        if (shuttingDown) {
            return;
        }
        try {
            Thread exit = new Thread(() -> exitNow(exitCode), "mpj-exit");
            exit.setDaemon(false); // so that the JVM cannot end with code 0 first
            exit.start();
        } catch (OutOfMemoryError e) {
            memoryGuard.halt(false);
        }
    }

    private void exitNow(int exitCode) {
        try {
            System.exit(exitCode);
        } catch (OutOfMemoryError e) {
            memoryGuard.halt(false);
        }
    }

    /** A process that dies hands its children to another at once, even while nobody has reaped it. */
    protected final void awaitEndOfParent(long pid) throws InterruptedException {
        while (isParent(pid)) {
            Thread.sleep(PARENT_CHECK_MILLIS);
        }
    }

    private boolean isParent(long pid) {
        try {
            return ProcessHandle.current().parent().map(ProcessHandle::pid).equals(Optional.of(pid));
        } catch (OutOfMemoryError e) {
            memoryGuard.releaseReserve();
            return true;
        }
    }

    /** Ends this JVM and what it has started, since the launcher is gone. */
    protected final void endAsOrphan() throws InterruptedException {
        memoryGuard.releaseReserve();
        try {
            ending.set(true);
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            exit(1);
            Thread.sleep(ORPHAN_LIMIT.toMillis());
        } finally {
            memoryGuard.halt(false);
        }
    }

    private IllegalStateException alreadyJoined() {
        return new IllegalStateException(
                "rank " + rank() + " has already joined its job; close that Job before joining again");
    }
}
