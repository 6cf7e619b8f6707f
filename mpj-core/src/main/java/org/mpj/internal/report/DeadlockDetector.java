package org.mpj.internal.report;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Decides from surveys of all ranks whether a job is deadlocked. A survey does not see all ranks at the same moment. But if
 * every rank is stuck and unchanged in two surveys, all were stuck at once between the two. If every frame that was sent has
 * also been received, nothing is left to wake any of them.
 */
public final class DeadlockDetector {
    /** The time between surveys. */
    public static final Duration INTERVAL = Duration.ofMillis(250);

    /** One more than the proof needs: a thread that has been woken looks stuck until it gets a core. */
    private static final int SURVEYS = 3;

    /** A job may spawn for ever. To forget a rank that has left can hide a deadlock, but never makes one up. */
    private static final int MEMBERS_KEPT = 1 << 16;

    private final RecentSet<String> members = new RecentSet<>(MEMBERS_KEPT);
    private Map<RankId, RankSnapshot> last = Map.of();
    private int alike;

    /** For how many surveys in a row the ranks have been stuck, and unchanged. */
    public int surveysAlike() {
        return alike;
    }

    /** Notes that a process is, or was, a rank of this job. Safe from any thread. */
    public void introduce(UUID member) {
        members.add(member.toString());
    }

    /** Takes the next survey, and returns the report if that proves a deadlock. */
    public Optional<String> judge(Map<RankId, RankSnapshot> survey) {
        alike = !isAtRest(survey.values()) ? 0 : survey.equals(last) ? alike + 1 : 1;
        last = survey;
        return alike < SURVEYS
                ? Optional.empty()
                : Optional.of("deadlock: no rank can go on, and no message is on its way\n" + Report.of(survey));
    }

    private boolean isAtRest(Collection<RankSnapshot> ranks) {
        Set<String> present = new HashSet<>();
        Map<List<String>, Long> inFlight = new HashMap<>();
        for (RankSnapshot rank : ranks) {
            if (rank.state() == RankSnapshot.State.BUSY) {
                return false;
            }
            if (rank.state() == RankSnapshot.State.STUCK) {
                present.add(rank.id());
            }
            for (RankSnapshot.Traffic link : rank.traffic()) {
                inFlight.merge(List.of(rank.id(), link.peer()), link.sent(), Long::sum);
                inFlight.merge(List.of(link.peer(), rank.id()), -link.received(), Long::sum);
            }
        }
        // A process outside the job may yet send. A link to a process that is gone has yet to end, which can wake a
        // rank too.
        return !present.isEmpty()
                && ranks.stream()
                        .flatMap(rank -> rank.foreigners().stream())
                        .allMatch(id -> present.contains(id) || members.contains(id))
                && inFlight.keySet().stream().allMatch(present::containsAll)
                && inFlight.values().stream().allMatch(frames -> frames == 0);
    }
}
