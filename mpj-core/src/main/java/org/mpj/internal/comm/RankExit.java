package org.mpj.internal.comm;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.Membership;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.profile.Site;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.report.CollectiveTotals;
import org.slf4j.LoggerFactory;

/** How a rank leaves its job, and the faults that only leaving can throw for. */
public final class RankExit {
    private final RankState rank;

    /** Written under the progress lock. */
    private volatile boolean begun;

    private volatile boolean urgent;
    private final AtomicInteger waitsInClose = new AtomicInteger();

    // Guarded by the progress lock.

    /** Those of the closed communicators, and when the last of their calls was made. */
    private CollectiveTotals totals = CollectiveTotals.NONE;

    private long lastCallAt;

    /** The first disagreement over a collective that no call could throw for. */
    private @Nullable Fault disagreement;

    /** The first collective of another rank that this one never came to. */
    private @Nullable Fault missedCall;

    RankExit(RankState rank) {
        this.rank = rank;
    }

    /** Leaves the job. {@code urgently} says that an exception may be on its way, which must not wait for receives that it has prevented. */
    public void close(boolean urgently) {
        Fault problem = Profiler.<@Nullable Fault>asOneCall(
                Site.Kind.CALL, "close", () -> finishAndLeave(urgently, Progress.FOREVER));
        if (problem != null) {
            throw rank.exception(problem);
        }
    }

    /** For a program that has ended without leaving. */
    void leaveForProgram(Duration limit) {
        Fault problem = finishAndLeave(true, limit.toNanos());
        if (problem != null && problem.kind() == Fault.Kind.TYPE_MISMATCH) {
            throw rank.exception(problem);
        } else if (problem != null && rank.messenger.breakdown() == null) {
            LoggerFactory.getLogger(RankState.LOGGER).warn("{}", problem.text());
        }
    }

    /** The rank leaves even if a feature throws. */
    private @Nullable Fault finishAndLeave(boolean urgently, long limitNanos) {
        urgent = urgently;
        Fault problem;
        try {
            if (!begun) {
                rank.features().forEach(feature -> feature.beforeLeaving(urgently));
            }
        } finally {
            problem = leave(urgently, limitNanos);
        }
        return problem;
    }

    /** On the first call, returns why messages may have been lost, what the ranks disagreed on, or what strict mode finds undone. */
    private @Nullable Fault leave(boolean urgently, long limitNanos) {
        Progress progress = rank.progress;
        boolean left;
        Fault problem = null;
        Fault missed = null;
        progress.enter("close", rank.world.nameSupplier);
        try {
            boolean first = !begun;
            begun = true;
            if (rank.messenger.ended() == null) {
                progress.poll(); // for the messages that no call will take
            }
            for (CommState comm : rank.openComms) {
                Fault fault = comm.endCalls();
                if (fault != null) {
                    noteDisagreement(comm.inCall("close", fault));
                }
            }
            rank.openComms.clear();
            left = rank.messenger.leave(urgently, limitNanos);
            // After a failure, a program has good reason to give up messages, requests and collectives.
            boolean undisturbed = rank.recovery == null || !rank.recovery.hasSeenFailure();
            Fault fault =
                    left && undisturbed && rank.tracker != null ? rank.tracker.balance() : rank.messenger.breakdown();
            if (first) {
                problem = fault != null ? rank.world.inCall("close", fault) : disagreement;
                missed = undisturbed ? missedCall : null;
            }
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
        release();
        if (left) {
            Optional<String> unreceived = rank.membership.leftWith(totals, urgently);
            if (missed == null && unreceived.isPresent()) {
                missed = rank.world.inCall("close", Fault.of(Fault.Kind.TYPE_MISMATCH, unreceived.get()));
            }
            rank.membership.left();
        }
        if (problem != null || missed == null) {
            return problem;
        }
        return urgently && rank.membership.failIfAllSucceed(rank.exception(missed)) ? null : missed;
    }

    /** Ends the job, since the program has thrown. */
    public void fail(Throwable failure) {
        rank.membership.failed(failure);
        stop("this rank has failed: " + failure);
    }

    /** Drops out of the job with no goodbye, so as to join again. */
    public void abandon() {
        rank.progress.lock();
        try {
            begun = true;
            rank.messenger.stop(Fault.of(Fault.Kind.REVOKED, "all ranks have begun again, with a new world"));
        } finally {
            rank.progress.unlock();
        }
        release();
        rank.membership.abandoned();
    }

    /** A rank whose reduction operation never returns holds the lock for ever, and must not hold up the caller. */
    void stop(String reason) {
        if (rank.progress.tryLock(Membership.LEAVE_LIMIT)) {
            try {
                rank.messenger.stop(Fault.of(Fault.Kind.OTHER, reason));
            } finally {
                rank.progress.unlock();
            }
        }
        release();
    }

    private void release() {
        rank.features().forEach(Feature::release);
        rank.callbacks.close();
        rank.openPorts.forEach(rank::closePort);
    }

    public boolean hasBegun() {
        return begun;
    }

    /** Runs a wait for other ranks that a {@code close} makes, perhaps with an exception on its way. A deadlock stops such a rank, so that it shows. */
    public void awaitInClose(Runnable wait) {
        waitsInClose.incrementAndGet();
        try {
            wait.run();
        } finally {
            waitsInClose.decrementAndGet();
        }
    }

    /** Whether the rank may be holding back an exception or an exit code. */
    boolean isClosing() {
        return urgent || waitsInClose.get() > 0;
    }

    void addTotals(CollectiveTotals added, long madeAt) {
        totals = madeAt >= lastCallAt ? totals.plus(added) : added.plus(totals);
        lastCallAt = Math.max(lastCallAt, madeAt);
    }

    void noteDisagreement(Fault found) {
        disagreement = disagreement != null ? disagreement : found;
    }

    void noteMissedCall(Fault found) {
        missedCall = missedCall != null ? missedCall : found;
    }
}
