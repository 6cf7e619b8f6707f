package org.mpj.collectives;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Steps;

/** The ranks of a collective, by host. Hosts are numbered in the order of their first ranks, which are their leaders. */
final class Hosts {
    private final Steps steps;
    private final List<List<Integer>> members = new ArrayList<>();
    private final Map<Integer, Integer> numbers = new HashMap<>();
    private boolean inRankOrder = true;

    Hosts(Steps steps) {
        this.steps = steps;
        for (int rank = 0; rank < steps.size(); rank++) {
            int number = numbers.computeIfAbsent(steps.host(rank), host -> members.size());
            if (number == members.size()) {
                members.add(new ArrayList<>());
            }
            members.get(number).add(rank);
            inRankOrder &= number == members.size() - 1;
        }
    }

    /** As {@link Steps#isAtMost}. */
    boolean isAtMost(Size bytes, long limit) {
        return steps.isAtMost(bytes, limit);
    }

    int ranks() {
        return steps.size();
    }

    int count() {
        return members.size();
    }

    /** Whether there are several hosts, and some of them have several ranks. */
    boolean hasTwoLevels() {
        return count() > 1 && count() < ranks();
    }

    /** Whether each host's ranks are consecutive. */
    boolean areInRankOrder() {
        return inRankOrder;
    }

    int of(int rank) {
        return requireNonNull(numbers.get(steps.host(rank)));
    }

    int mine() {
        return of(steps.rank());
    }

    List<Integer> members(int host) {
        return members.get(host);
    }

    /** The ranks of this rank's host. Its leader is rank 0 there. */
    Steps local() {
        List<Integer> local = members(mine());
        return steps.among(local.size(), local.indexOf(steps.rank()), local::get);
    }

    boolean isLeader() {
        return members(mine()).get(0) == steps.rank();
    }

    /** The leaders, numbered by host. Only for a leader. */
    Steps leaders() {
        return steps.among(count(), mine(), host -> members(host).get(0));
    }

    /** Makes a rank the leader of its host. */
    void promote(int rank) {
        List<Integer> ranks = members(of(rank));
        Collections.swap(ranks, 0, ranks.indexOf(rank));
    }
}
