package org.mpj.internal.comm;

import java.util.ArrayDeque;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.messaging.PeerListener;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.SupervisorLink;
import org.mpj.internal.supervision.ToSupervisor;
import org.slf4j.LoggerFactory;

/**
 * A rank's part in surviving failures: its requests to the supervisor, and what it does when it hears from it. It is made on first use.
 * Called under the progress lock, unless a method says otherwise.
 */
public final class Recovery implements PeerListener {
    public static final String UNSUPERVISED = "this job's launcher ends the job when a rank dies; start it with mpjrun";

    private static final long RESTART_WARNING_NANOS = 10_000_000_000L;

    final Deaths deaths;
    final Revocations revocations;
    final Voting voting;
    private final RankState rank;
    private final Progress progress;

    /** Null if the launcher has no supervisor. */
    private final @Nullable SupervisorLink link;

    private final ArrayDeque<Question> unanswered = new ArrayDeque<>();

    /** What this rank has last told the supervisor that it is; null before it tolerates failures. */
    private @Nullable String essentialRole;

    private @Nullable Fault restart;

    /** When the restart was ordered, until this rank has warned that it is late for it. */
    private OptionalLong restartOrderedAt = OptionalLong.empty();

    Recovery(RankState rank) {
        this.rank = rank;
        this.progress = rank.progress;
        this.link = rank.supervisor;
        this.deaths = new Deaths(rank, this);
        this.revocations = new Revocations(rank, this);
        this.voting = new Voting(this);
        rank.messenger.addListener(this);
    }

    /** That of a communicator's rank. Called without the lock. */
    public static Recovery of(CommState comm) {
        comm.progress.lock();
        try {
            return comm.owner.recovery();
        } finally {
            comm.progress.unlock();
        }
    }

    /** Whether the launcher lets the job survive a death. Safe from any thread. */
    public boolean isSupervised() {
        return link != null;
    }

    /**
     * Returns once a death no longer ends the job. Called without the lock.
     *
     * @param role what this rank is, if the job cannot go on without it; else empty
     */
    public void tolerateFailures(String call, String role) {
        CommState world = rank.world;
        if (link == null) {
            throw new UnsupportedOperationException(world.message(call, UNSUPERVISED));
        }
        world.call(call, () -> {
            if (!role.equals(essentialRole)) {
                ask(world, call, new ToSupervisor.Tolerate(role));
                essentialRole = role;
            }
            return role;
        });
    }

    /** Whether this rank has asked for that. Called without the lock. */
    public boolean toleratesFailures() {
        return rank.world.call("tolerateFailures", () -> essentialRole != null);
    }

    /** Tells the supervisor, if there is one, that the job has made progress. Safe from any thread. */
    public void checkpointed() {
        send(new ToSupervisor.Checkpointed());
    }

    /** Returns once no death can restart this rank's world. It throws if one has. Called without the lock. */
    public void disableRestarts(String call) {
        rank.world.call(call, () -> ask(rank.world, call, new ToSupervisor.DisableRestarts()));
    }

    /** Whether this rank's world is to restart. If a peer is missing, it first waits for the verdict. Called without the lock. */
    public boolean mustRestart(String call) {
        return rank.world.call(call, () -> {
            deaths.awaitVerdicts(peer -> true);
            if (link != null) {
                // A peer may have heard of a restart first. If so, this rank hears of it before the reply.
                Question ping = new Question(new ToSupervisor.Ping());
                ping.start();
                progress.await(ping, Progress.FOREVER, false);
            }
            return restart != null;
        });
    }

    /** Whether one supervisor serves all members of a communicator. */
    boolean supervises(CommState comm, String call) {
        return link != null
                && (comm.peers().noneMatch(Peer::isForeign)
                        || ask(comm, call, new ToSupervisor.AreSupervised(comm.members())));
    }

    void requireSupervised(CommState comm, String call) {
        if (!supervises(comm, call)) {
            throw new UnsupportedOperationException(comm.message(
                    call, link == null ? UNSUPERVISED : "its ranks were not all started by this rank's launcher"));
        }
    }

    /** Safe from any thread. */
    void send(ToSupervisor message) {
        if (link != null) {
            link.send(message);
        }
    }

    private boolean ask(CommState comm, String call, ToSupervisor request) {
        Question question = new Question(request);
        question.start();
        progress.await(question, Progress.FOREVER, false);
        Fault fault = question.fault();
        if (fault != null) {
            throw comm.failure(call, fault);
        }
        return question.yes;
    }

    /** Why the supervisor answers this rank no more, or null. */
    @Nullable
    Fault disconnected() {
        return restart != null ? restart : rank.messenger.ended();
    }

    void take(FromSupervisor message) {
        if (disconnected() != null && !(message instanceof FromSupervisor.Died)) {
            return; // a rank that is leaving may still wait for a dead one to take its messages
        }
        if (message instanceof FromSupervisor.Reply reply) {
            unanswered.remove().end(reply.yes(), null);
        } else if (message instanceof FromSupervisor.Died died) {
            deaths.take(died);
        } else if (message instanceof FromSupervisor.Revoked revoked) {
            revocations.apply(revoked.context(), revoked.reason());
        } else if (message instanceof FromSupervisor.Decided decided) {
            voting.take(decided);
        } else if (message instanceof FromSupervisor.Restart order) {
            restart = Fault.of(Fault.Kind.REVOKED, "all ranks begin again, since " + order.what());
            restartOrderedAt = OptionalLong.of(System.nanoTime());
            revocations.applyToAll(restart);
            failRequests(restart);
        }
    }

    /** It is called several times a second. */
    void review() {
        deaths.review();
        if (restartOrderedAt.isPresent() && System.nanoTime() - restartOrderedAt.getAsLong() > RESTART_WARNING_NANOS) {
            restartOrderedAt = OptionalLong.empty();
            LoggerFactory.getLogger(RankState.LOGGER)
                    .warn(
                            "the restart has waited 10 s for the body of {} to end: it computes with no call of MPJ, or catches MPJ's exceptions and goes on",
                            rank.messenger.self());
        }
    }

    /** Gives a new communicator what it would have heard, had it been there. */
    void added(CommState comm, @Nullable CommState parent) {
        deaths.added(comm);
        revocations.added(comm, parent, restart);
    }

    /** Whether messages and requests may have been given up for good reason. */
    boolean hasSeenFailure() {
        return deaths.hasSeenAny() || revocations.hasSeenAny();
    }

    private void failRequests(Fault why) {
        while (!unanswered.isEmpty()) {
            unanswered.remove().end(false, why);
        }
        voting.failAll(why);
        progress.events++;
    }

    @Override
    public void peerGone(Peer peer, Fault why) {
        deaths.suspectIfLost(peer);
    }

    @Override
    public void peerLeavesUrgently(Peer peer) {
        // It has said goodbye, so it is not dead.
    }

    @Override
    public void selfEnded(Fault why) {
        failRequests(why);
    }

    /** A request that the supervisor answers with a {@link FromSupervisor.Reply}. */
    private final class Question extends Operation {
        private final ToSupervisor request;
        boolean yes;

        Question(ToSupervisor request) {
            super(rank.progress);
            this.request = request;
        }

        @Override
        public void start() {
            begin();
            if (disconnected() != null) {
                complete(disconnected());
            } else {
                unanswered.add(this);
                send(request);
            }
        }

        void end(boolean answer, @Nullable Fault outcome) {
            yes = answer;
            complete(outcome);
        }
    }
}
