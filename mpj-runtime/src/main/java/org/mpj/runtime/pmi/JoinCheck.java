package org.mpj.runtime.pmi;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.mpj.runtime.control.Daemons;
import org.slf4j.LoggerFactory;

/**
 * Finds out that one task has ended without joining while another waits for it. Launchers let that one wait for ever.
 *
 * <p>A task that ends must not wait in PMI's barrier, since the others may never use PMI. So it uses the name service,
 * which needs no barrier. It publishes that it is absent, and then looks for a task that has joined. One that joins does
 * the reverse, and so at least one of the two sees the other. A script publishes nothing when it ends, but a task that
 * waits on the same host sees its process go.
 */
final class JoinCheck {
    private static final String ABSENT = "absent";
    private static final String JOINED = "joined";
    private static final int CHECK_MILLIS = 1000;
    private static final int CHECKS_BEFORE_WARNING = 60;

    private JoinCheck() {}

    /** For a task that joins. Returns the rank of one that has ended without doing so. */
    static Optional<String> join(PmiClient pmi) throws IOException {
        pmi.publishRank(JOINED);
        return pmi.lookUpRank(ABSENT);
    }

    /** For a task that ends without joining. Returns the rank of one that waits for it. */
    static Optional<String> reportAbsent(PmiClient pmi) throws IOException {
        pmi.publishRank(ABSENT);
        return pmi.lookUpRank(JOINED);
    }

    /** Watches the other tasks while this one is in a barrier, until the thread that it returns is interrupted. */
    static Thread watch(PmiClient pmi, Optional<LocalTasks> tasks, Consumer<String> onEnd) {
        return Daemons.start("mpj-attendance", () -> {
            // A task may also end just after the barrier, before this one has heard of that. So it takes two checks.
            boolean ended = false;
            for (int checks = 1; ; checks++) {
                Thread.sleep(CHECK_MILLIS);
                if (ended && pmi.isInBarrier()) {
                    onEnd.accept("waits for a task on its host that has ended without joining");
                    return;
                }
                ended = pmi.isInBarrier() && tasks.map(LocalTasks::anyHasEnded).orElse(false);
                if (checks == CHECKS_BEFORE_WARNING && pmi.isInBarrier()) {
                    LoggerFactory.getLogger(JoinCheck.class)
                            .warn("still waiting for the other tasks to join; each must call Mpj.run or Mpj.init");
                }
            }
        });
    }
}
