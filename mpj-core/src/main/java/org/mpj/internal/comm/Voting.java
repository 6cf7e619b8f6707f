package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.inspect.AgreementOperation;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.supervision.AgreementId;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.ToSupervisor;
import org.mpj.internal.supervision.Vote;

/**
 * The collectives that succeed although members die. Each member sends a vote to the supervisor, and all that survive get the same votes
 * back. {@code org.mpj.internal.supervision.Agreements} explains why. Called without the lock, unless a method says otherwise.
 */
public final class Voting {
    private static final String AGREE = "agree";
    private static final String SHRINK = "shrink";

    private final Recovery recovery;
    private final Map<AgreementId, Round> pending = new HashMap<>();

    Voting(Recovery recovery) {
        this.recovery = recovery;
    }

    /** The bitwise "and" of the survivors' values. It throws on all of them if a member is missing whose failure not all have acknowledged. */
    public static long agree(CommState comm, long value) {
        return comm.callEvenIfRevoked(AGREE, () -> {
            Recovery recovery = comm.owner.recovery();
            List<Vote> votes = recovery.voting.vote(comm, AGREE, value, false);
            BitSet missing = new BitSet();
            missing.set(0, comm.size());
            votes.forEach(vote -> missing.clear(vote.rank()));
            missing.stream().forEach(rank -> recovery.deaths.declare(comm.context.peer(rank), "has left the job"));
            for (int rank : missing.stream().toArray()) {
                if (!votes.stream().allMatch(vote -> vote.acknowledged().contains(rank))) {
                    throw comm.failure(
                            AGREE,
                            requireNonNull(comm.context.peer(rank).gone())
                                    .plus("; not all ranks have acknowledged that"));
                }
            }
            return votes.stream().mapToLong(Vote::value).reduce(-1, (one, other) -> one & other);
        });
    }

    public static CommState shrink(CommState comm) {
        return comm.callEvenIfRevoked(SHRINK, () -> ofSurvivors(comm, SHRINK, false));
    }

    /**
     * As {@link #shrink}, for the library's own messages. It counts as derived, so it fails and is revoked with its parent. Where no
     * supervisor serves all members, it is a duplicate.
     */
    public static CommState survivors(CommState comm, String call) {
        Optional<CommState> made = comm.call(call, () -> {
            comm.checkUsable(call);
            return comm.owner.recovery().supervises(comm, call)
                    ? Optional.of(ofSurvivors(comm, call, true))
                    : Optional.empty();
        });
        return made.orElseGet(() -> CommFactory.dup(comm));
    }

    /**
     * Waits for all members that are alive. Each hears the decision before any revocation by a member that has returned. Where no
     * supervisor serves all members, nothing can be revoked, and it returns at once.
     */
    public static void barrier(CommState comm, String call) {
        comm.call(call, () -> {
            Recovery recovery = comm.owner.recovery();
            return recovery.supervises(comm, call) ? recovery.voting.vote(comm, call, 0, true) : List.of();
        });
    }

    /** Each votes with the id of its new end. Called under the lock. */
    private static CommState ofSurvivors(CommState comm, String call, boolean derived) {
        Context context = comm.owner.contexts.create();
        List<Vote> votes;
        try {
            votes = comm.owner.recovery().voting.vote(comm, call, context.id(), derived);
        } catch (RuntimeException e) {
            context.release();
            throw e;
        }
        Peer[] peers =
                votes.stream().map(vote -> comm.context.peer(vote.rank())).toArray(Peer[]::new);
        context.bind(
                peers,
                votes.stream().mapToLong(Vote::value).toArray(),
                Arrays.asList(peers).indexOf(comm.owner.messenger.self()));
        return new CommState(
                comm.owner, derived ? comm : null, context, comm.config, CommFactory.childName(comm.name(), call));
    }

    /** Called under the lock. */
    private List<Vote> vote(CommState comm, String call, long value, boolean revocable) {
        recovery.requireSupervised(comm, call);
        recovery.deaths.catchUp(comm); // else two live members that cannot reach each other might both remain
        List<UUID> members = recovery.deaths.isWholeWorld(comm) ? List.of() : comm.members();
        AgreementId id = new AgreementId(comm.end(0), call, comm.agreementCounts.merge(call, 1L, Long::sum));
        Vote own = new Vote(comm.rank(), value, comm.context.acknowledged());
        Round round = new Round(comm, new ToSupervisor.SubmitVote(id, members, own), revocable);
        round.start();
        comm.progress.await(round, Progress.FOREVER, false);
        Fault fault = round.fault();
        if (fault != null) {
            throw comm.failure(call, fault);
        }
        return round.votes;
    }

    // For the engine, under the lock.

    void take(FromSupervisor.Decided decision) {
        Round round = pending.get(decision.id());
        if (round != null) {
            round.votes = decision.votes();
            round.end(null);
        }
    }

    void revoked(CommState comm, Fault why) {
        for (Round round : List.copyOf(pending.values())) {
            if (round.revocable && round.comm == comm) {
                round.end(why);
            }
        }
    }

    void failAll(Fault why) {
        List.copyOf(pending.values()).forEach(round -> round.end(why));
    }

    /** The wait for one decision. */
    private final class Round extends Operation implements AgreementOperation {
        final CommState comm;
        final boolean revocable;
        List<Vote> votes = List.of();
        private final ToSupervisor.SubmitVote submitted;

        Round(CommState comm, ToSupervisor.SubmitVote submitted, boolean revocable) {
            super(comm.progress);
            this.comm = comm;
            this.submitted = submitted;
            this.revocable = revocable;
        }

        @Override
        public void start() {
            begin();
            Fault refusal =
                    revocable && comm.context.revoked() != null ? comm.context.revoked() : recovery.disconnected();
            if (refusal != null) {
                complete(refusal);
            } else {
                pending.put(submitted.id(), this);
                recovery.send(submitted);
            }
        }

        void end(@Nullable Fault outcome) {
            pending.remove(submitted.id());
            complete(outcome);
        }

        @Override
        public Context context() {
            return comm.context;
        }

        @Override
        public String call() {
            return submitted.id().call();
        }
    }
}
