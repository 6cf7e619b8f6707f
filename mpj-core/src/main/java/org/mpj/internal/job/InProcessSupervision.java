package org.mpj.internal.job;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.mpj.internal.report.DebugLog;
import org.mpj.internal.report.RankId;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.Supervisor;
import org.mpj.internal.supervision.ToSupervisor;
import org.mpj.internal.supervision.Verdict;
import org.mpj.spi.Contact;

/** Runs the {@link Supervisor} of an {@link InProcessJob}. Safe from any thread, also under a rank's progress lock. */
final class InProcessSupervision implements Supervisor.Launcher {
    private final InProcessJob job;

    // Guarded by this.
    private final Supervisor supervisor = new Supervisor(this);
    private final Map<RankId, InProcessRank> ranks = new HashMap<>();

    InProcessSupervision(InProcessJob job) {
        this.job = job;
    }

    synchronized void met(int world, List<InProcessRank> members, List<Contact> contacts) {
        for (InProcessRank member : members) {
            member.newSupervisorLink();
            ranks.put(member.who(), member);
        }
        supervisor.met(world, contacts);
    }

    synchronized void take(InProcessRank from, ToSupervisor message) {
        if (!from.isKilled()) {
            supervisor.take(from.who(), message);
        }
    }

    synchronized void left(InProcessRank rank) {
        if (!rank.isKilled() && ranks.remove(rank.who(), rank)) {
            supervisor.left(rank.who());
        }
    }

    /** Acts on a death. */
    synchronized void lose(InProcessRank rank, String predicate) {
        ranks.remove(rank.who(), rank);
        Verdict verdict = supervisor.lose(List.of(rank.who()), rank + " " + predicate);
        DebugLog.log(InProcessJob.class, "{} {}; {}", rank, predicate, verdict.remark());
        if (verdict.action() == Verdict.Action.REPLACE) {
            rank.replaceOnceEnded();
        } else if (verdict.action() == Verdict.Action.END_JOB) {
            String remark = verdict.remark().isEmpty() ? "the job does not tolerate failures" : verdict.remark();
            job.fail(new InProcessJob.Failure("", new InProcessJob.Aborted(rank + " " + predicate + "; " + remark)));
        }
    }

    @Override
    public void tell(List<RankId> receivers, FromSupervisor message) {
        for (RankId receiver : receivers) {
            requireNonNull(requireNonNull(ranks.get(receiver)).supervisor()).deliver(message);
        }
    }

    @Override
    public void exclude(RankId rank, String why) {
        Error unused = requireNonNull(ranks.get(rank)).kill("was ended, since " + why);
    }
}
