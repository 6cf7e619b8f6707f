package org.mpj.internal.comm;

import java.util.List;
import org.mpj.internal.inspect.RankThreads;
import org.mpj.internal.p2p.CollectiveMonitor;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.PostedOperation;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.WaitCondition;
import org.mpj.internal.progress.Waiters;
import org.slf4j.LoggerFactory;

/** Looks at a rank's long waits for a reason why they cannot end. It is called under the progress lock. */
final class WaitReviewer implements Progress.Reviewer {
    private static final long SURVEY_NANOS = 1_000_000_000;
    private static final int SURVEYS_BEFORE_WARNING = 10;

    private final RankState rank;
    private long lastSurvey = System.nanoTime();
    private int surveysWithoutSender;

    WaitReviewer(RankState rank) {
        this.rank = rank;
    }

    @Override
    public void review(boolean idle) {
        if (idle) {
            List<Waiters.Waiter> waiters = rank.progress.waiters.all();
            for (Waiters.Waiter waiter : waiters) {
                review(waiter.condition);
            }
            for (RequestState request : rank.withFutures) {
                review(request);
            }
            if (waiters.size() == 1 && !waiters.get(0).limited && rank.withFutures.isEmpty()) {
                failIfNobodyCanSend(waiters.get(0));
            }
        }
        if (rank.recovery != null) {
            rank.recovery.review();
        }
        long now = System.nanoTime();
        if (now - lastSurvey >= SURVEY_NANOS) {
            lastSurvey = now;
            survey();
        }
    }

    private static void review(WaitCondition condition) {
        condition.review();
        for (WaitCondition part : condition.pending()) {
            if (part != condition) {
                part.review();
            }
        }
    }

    /**
     * When every other rank has gone, a rank's own threads may still send to it; that is how a program stops its listener
     * thread. So a wait for any source fails only if the program has no other thread at all.
     */
    private static void failIfNobodyCanSend(Waiters.Waiter waiter) {
        List<? extends WaitCondition> pending = waiter.condition.pending();
        for (WaitCondition part : pending) {
            if (!(part instanceof PostedOperation posted && posted.hasNoOtherSender())) {
                return;
            }
        }
        if (!pending.isEmpty() && RankThreads.isOnlyThreadOfProgram(waiter.thread)) {
            pending.forEach(part -> ((PostedOperation) part).failForLackOfSenders());
        }
    }

    /** Covers the operations that no thread waits for, as when the program tests them in a loop. */
    private void survey() {
        boolean withoutSender = false;
        for (Context context : rank.contexts.all()) {
            CollectiveMonitor monitor = context.monitor();
            if (monitor != null) {
                monitor.review();
            }
            for (PostedOperation posted : context.posted()) {
                withoutSender |= posted.hasNoOtherSender();
            }
        }
        surveysWithoutSender = withoutSender ? surveysWithoutSender + 1 : 0;
        if (surveysWithoutSender == SURVEYS_BEFORE_WARNING) {
            LoggerFactory.getLogger(RankState.LOGGER)
                    .warn(
                            "{} waits for a message from ANY_SOURCE, but every other rank has left",
                            rank.messenger.self());
        }
    }
}
