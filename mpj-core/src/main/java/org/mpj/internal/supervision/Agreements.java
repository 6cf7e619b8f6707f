package org.mpj.internal.supervision;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * The agreements that are under way in a job.
 *
 * <p>Each member sends its vote here. Once every member has voted, died or left, the votes of those that remain go back to all of them.
 * The decision is made once, in one place that outlives every rank. So all survivors get the same one, whoever dies meanwhile, and a rank
 * that has its answer owes the others nothing. The cost is one round trip to the launcher, which handles a message for each member.
 */
final class Agreements {
    /** Hears of a decision, and of the processes that wait for it. */
    interface Listener {
        void decided(List<UUID> voters, FromSupervisor.Decided decision);
    }

    private static final class Open {
        final Set<UUID> awaited = new HashSet<>();
        final Map<UUID, Vote> votes = new LinkedHashMap<>();
    }

    private final Map<AgreementId, Open> open = new LinkedHashMap<>();
    private final Set<UUID> inJob;
    private final Listener listener;

    /** @param inJob a view of the processes that may still vote */
    Agreements(Set<UUID> inJob, Listener listener) {
        this.inJob = inJob;
        this.listener = listener;
    }

    /** @param members is asked only for the first vote */
    void take(UUID voter, ToSupervisor.SubmitVote submitted, Supplier<List<UUID>> members) {
        Open agreement = open.get(submitted.id());
        if (agreement == null) {
            agreement = new Open();
            members.get().stream().filter(inJob::contains).forEach(agreement.awaited::add);
            open.put(submitted.id(), agreement);
        }
        agreement.awaited.remove(voter);
        agreement.votes.put(voter, submitted.vote());
        decideIfComplete(submitted.id(), agreement);
    }

    /** Takes the news that these processes have died or left. */
    void remove(List<UUID> processes) {
        for (Map.Entry<AgreementId, Open> entry : List.copyOf(open.entrySet())) {
            processes.forEach(entry.getValue().awaited::remove);
            processes.forEach(entry.getValue().votes::remove);
            decideIfComplete(entry.getKey(), entry.getValue());
        }
    }

    private void decideIfComplete(AgreementId id, Open agreement) {
        if (agreement.awaited.isEmpty()) {
            open.remove(id);
            List<Vote> votes = agreement.votes.values().stream()
                    .sorted(Comparator.comparingInt(Vote::rank))
                    .toList();
            listener.decided(List.copyOf(agreement.votes.keySet()), new FromSupervisor.Decided(id, votes));
        }
    }
}
