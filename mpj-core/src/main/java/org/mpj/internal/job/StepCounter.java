package org.mpj.internal.job;

import java.util.UUID;
import org.mpj.internal.progress.Observer;
import org.mpj.internal.supervision.ToSupervisor;

/** Counts the steps of an in-process rank, and kills it at the one that the {@link KillPlan} says. */
final class StepCounter implements Observer {
    private final InProcessRank rank;
    private final KillPlan plan;
    private volatile boolean counting;
    private long steps;

    StepCounter(InProcessRank rank, KillPlan plan) {
        this.rank = rank;
        this.plan = plan;
    }

    /** Hears what the rank tells its supervisor. */
    void told(ToSupervisor message) {
        if (message instanceof ToSupervisor.Tolerate tolerate
                && !tolerate.essentialRole().isEmpty()) {
            plan.spare(rank.rank());
        }
        if (message instanceof ToSupervisor.Tolerate || message instanceof ToSupervisor.EnableRestarts) {
            counting = true;
        }
    }

    /** A rank that has had too few steps dies as it leaves. */
    void leaving() {
        killIfDue(true);
    }

    @Override
    public void entered(String call, String communicator) {
        step();
    }

    @Override
    public void waiting(boolean begins) {
        if (begins) {
            step();
        }
    }

    @Override
    public void sent(UUID to, String label, long serial, int tag, long bytes) {
        step();
    }

    @Override
    public void received(UUID from, String label, long serial, int tag, long bytes) {
        step();
    }

    private void step() {
        if (counting) {
            steps++;
            killIfDue(false);
        }
    }

    private void killIfDue(boolean leaving) {
        if (!rank.isKilled() && plan.takeIfDue(rank.rank(), steps, leaving)) {
            throw rank.kill("was killed by the test, " + (leaving ? "as it left" : "at its step " + steps));
        }
    }
}
