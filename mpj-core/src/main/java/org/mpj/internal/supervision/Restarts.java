package org.mpj.internal.supervision;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.mpj.internal.report.RankId;

/** Whether the dead ranks of one world are replaced, and how often that has happened since its last checkpoint. */
final class Restarts {
    /** After so many restarts with no new checkpoint, a further death ends the job. */
    static final int LIMIT = 5;

    private final Set<RankId> replacedSinceMeeting = new HashSet<>();
    private boolean requested;
    private boolean enabled;
    private int count;

    void request() {
        requested = true;
    }

    /** No rank is replaced before the first meeting, so a host or a JVM that cannot start at all ends the job. */
    void met() {
        enabled = requested;
        replacedSinceMeeting.clear();
    }

    void checkpointed() {
        count = 0;
    }

    void disable() {
        requested = false;
        enabled = false;
    }

    boolean areEnabled() {
        return enabled;
    }

    /** Says whether these ranks may be replaced. All that die before the world meets again share one restart, unless one dies twice. */
    boolean tryReplace(List<RankId> ranks) {
        if (replacedSinceMeeting.isEmpty() || ranks.stream().anyMatch(replacedSinceMeeting::contains)) {
            replacedSinceMeeting.clear();
            count++;
        }
        replacedSinceMeeting.addAll(ranks);
        return count <= LIMIT;
    }
}
