package org.mpj.runtime.launch;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.mpj.internal.report.DeadlockDetector;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.report.Report;
import org.mpj.internal.report.ReportLine;
import org.mpj.runtime.agent.AgentCommand;
import org.mpj.runtime.agent.AgentEvent;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.hosts.Host;

/**
 * Asks the ranks what they are doing, in rounds. Only the coordinator's thread calls it.
 *
 * <p>Unless a deadlock is to end the job, the rounds are far apart. And since one busy rank rules a deadlock out, they then ask only the
 * rank that was last found so, until it is no longer.
 */
final class DeadlockPoller {
    private static final long NEVER = Long.MAX_VALUE;
    private static final int NOBODY = -1;

    /** The time between rounds, and how many in a row must show the same, if a deadlock is only reported. */
    private static final Duration SLOW_INTERVAL = Duration.ofSeconds(2);

    private static final int SLOW_SURVEYS = 4;
    private static final RankSnapshot SILENT =
            RankSnapshot.busy("does not answer; it may be computing or collecting garbage");

    private static final RankSnapshot DEAD =
            RankSnapshot.of(RankSnapshot.State.LEFT, List.of(ReportLine.of("has died")));

    private final Worlds worlds;
    private final AgentPool agents;
    private final DeadlockDetector detector = new DeadlockDetector();

    /** Those that have yet to meet may not be listening. */
    private final Set<Integer> listening = new HashSet<>();

    private final Set<Integer> unanswered = new HashSet<>();
    private final Map<Integer, RankSnapshot> answers = new HashMap<>();
    /** Whether a deadlock ends the job. */
    private final boolean fatal;

    /** The process that the next round asks alone. */
    private int lastBusy;

    private boolean askedAll;
    private boolean stopped;
    private int round;
    private long nextRoundAt;

    DeadlockPoller(Worlds worlds, AgentPool agents, boolean fatal) {
        this.worlds = worlds;
        this.agents = agents;
        this.fatal = fatal;
        this.lastBusy = fatal ? NOBODY : 0;
        this.nextRoundAt = fatal ? 0 : SLOW_INTERVAL.toNanos();
    }

    /** Starts no round by itself. */
    void stop() {
        stopped = true;
        nextRoundAt = NEVER;
    }

    boolean isFatal() {
        return fatal;
    }

    /** On the coordinator's clock. */
    long nextRoundAt() {
        return nextRoundAt;
    }

    void poll(boolean thorough) {
        ControlMessage poll = new ControlMessage.SnapshotRequest(++round, thorough);
        Map<Integer, Host> asked = new TreeMap<>();
        worlds.all().forEach(world -> asked.putAll(world.running));
        asked.keySet().retainAll(listening);
        askedAll = thorough || !asked.containsKey(lastBusy);
        if (!askedAll) {
            asked.keySet().retainAll(Set.of(lastBusy));
        }
        nextRoundAt = NEVER;
        answers.clear();
        unanswered.clear();
        unanswered.addAll(asked.keySet());
        agents.order(asked, own -> new AgentCommand.Forward(own, poll));
    }

    /** Returns whether the message concerns nobody else. */
    boolean take(AgentEvent.FromRank fromRank) {
        if (fromRank.message() instanceof ControlMessage.Join request) {
            listening.add(fromRank.process());
            detector.introduce(request.contact().id());
        } else if (fromRank.message() instanceof ControlMessage.SnapshotReply stands && stands.round() == round) {
            unanswered.remove(fromRank.process());
            answers.put(fromRank.process(), stands.snapshot());
        }
        return fromRank.message() instanceof ControlMessage.SnapshotReply;
    }

    void exited(int process) {
        listening.remove(process);
        unanswered.remove(process);
    }

    boolean isComplete() {
        return unanswered.isEmpty();
    }

    /** Ends a round if all have answered, and returns the report if that proves a deadlock. One that is not fatal is reported once. */
    Optional<String> endRound(long now) {
        if (stopped || nextRoundAt != NEVER || !isComplete()) {
            return Optional.empty();
        }
        if (fatal) {
            nextRoundAt = now + DeadlockDetector.INTERVAL.toNanos();
            return detector.judge(survey());
        }
        lastBusy = answers.entrySet().stream()
                .filter(answer -> answer.getValue().state() == RankSnapshot.State.BUSY)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(NOBODY);
        nextRoundAt = askedAll || lastBusy != NOBODY ? now + SLOW_INTERVAL.toNanos() : now;
        return askedAll
                ? detector.judge(survey()).filter(report -> detector.surveysAlike() == SLOW_SURVEYS)
                : Optional.empty();
    }

    String report() {
        return Report.of(survey());
    }

    private Map<RankId, RankSnapshot> survey() {
        Map<RankId, RankSnapshot> survey = new HashMap<>();
        for (World world : worlds.all()) {
            for (int rank : world.ownRanks()) {
                int process = world.process(rank);
                survey.put(
                        new RankId(world.names.world(), rank),
                        world.running.containsKey(process)
                                ? answers.getOrDefault(
                                        process, unanswered.contains(process) ? SILENT : RankSnapshot.NOT_JOINED)
                                : world.failures.isLost(rank) ? DEAD : RankSnapshot.LEFT);
            }
        }
        return survey;
    }
}
