package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.WaitCondition;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.ToSupervisor;

/**
 * Which processes a rank knows to be dead. The supervisor declares a death, and a member that an agreement has found missing counts as dead too. A peer whose link ends with no goodbye is a
 * <em>suspect</em> until it is declared dead. Called under the progress lock, unless a method says otherwise.
 */
public final class Deaths {
    /** How long the launcher has to see a suspect die, before this rank reports it as unreachable. */
    private static final long REPORT_AFTER_NANOS = 1_000_000_000;

    /** How long a call waits for a verdict. None comes for a rank that has only left. */
    private static final long VERDICT_NANOS = 3_000_000_000L;

    private final RankState rank;
    private final Recovery recovery;
    private final Set<Peer> dead = new HashSet<>();

    /** The suspects that have yet to be reported, and since when they are suspects. */
    private final Map<Peer, Long> unreported = new LinkedHashMap<>();

    private final Set<Peer> suspects = new HashSet<>();

    /** The dead of other worlds that this rank has not been introduced to, and what befell them. */
    private final Map<UUID, String> unknownDead = new HashMap<>();

    /** Those for which a call has waited in vain. */
    private final Set<Peer> withoutVerdict = new HashSet<>();

    private long lastReport = System.nanoTime() - REPORT_AFTER_NANOS;

    Deaths(RankState rank, Recovery recovery) {
        this.rank = rank;
        this.recovery = recovery;
        rank.messenger.peers.connections().forEach(connection -> suspectIfLost(connection.peer));
    }

    /** The identities of a communicator's failed members, in rank order. Called without the lock. */
    public static List<UUID> failed(CommState comm) {
        return comm.callEvenIfRevoked("failed", () -> {
            comm.owner.recovery().deaths.catchUp(comm);
            return comm.peers().filter(Peer::isSevered).map(Peer::id).toList();
        });
    }

    /** Called without the lock. */
    public static void acknowledge(CommState comm) {
        comm.callEvenIfRevoked("acknowledgeFailures", () -> {
            comm.owner.recovery().deaths.catchUp(comm);
            comm.context.acknowledgeSevered();
            return comm;
        });
    }

    /** Takes the news that has come, and waits for the verdict on any member that this rank has found missing. */
    void catchUp(CommState comm) {
        rank.progress.poll();
        awaitVerdicts(peer -> comm.peers().anyMatch(peer::equals));
    }

    /** Waits for the verdicts on the chosen ones of the suspects, and of the peer that the last exception has named. */
    void awaitVerdicts(Predicate<Peer> chosen) {
        int named = rank.lastMissingPeer;
        List<Peer> open = Stream.concat(
                        suspects.stream(),
                        named == Fault.NOBODY ? Stream.empty() : Stream.of(rank.world.context.peer(named)))
                .filter(peer -> !dead.contains(peer) && !withoutVerdict.contains(peer) && chosen.test(peer))
                .toList();
        if (!open.isEmpty()
                && recovery.isSupervised()
                && !rank.progress.await(new VerdictWait(open), VERDICT_NANOS, false)) {
            withoutVerdict.addAll(open);
        }
    }

    void suspectIfLost(Peer peer) {
        if (peer.gone() != null && !peer.hasSaidGoodbye() && !dead.contains(peer) && suspects.add(peer)) {
            unreported.put(peer, System.nanoTime());
        }
    }

    /**
     * Reports the suspects that the supervisor has said nothing about, one host each second. If it is this rank that is cut off, the others'
     * reports then end it before its own have ended them all. It is called several times a second.
     */
    void review() {
        long now = System.nanoTime();
        if (unreported.isEmpty() || now - lastReport < REPORT_AFTER_NANOS) {
            return;
        }
        String host = unreported.keySet().iterator().next().contact().hostKey();
        for (Peer peer : List.copyOf(unreported.keySet())) {
            if (now - requireNonNull(unreported.get(peer)) >= REPORT_AFTER_NANOS
                    && peer.contact().hostKey().equals(host)) {
                unreported.remove(peer);
                lastReport = now;
                recovery.send(new ToSupervisor.Unreachable(
                        peer.id(), requireNonNull(peer.gone()).text()));
            }
        }
    }

    void take(FromSupervisor.Died died) {
        rank.progress.readFrames(); // what they sent before they died
        for (UUID process : died.processes()) {
            Peer peer = rank.messenger.peers.find(process);
            if (peer != null) {
                declare(peer, "is lost: " + died.what());
            } else {
                unknownDead.put(process, died.what());
            }
        }
    }

    /** Shuts a peer out, and fails whatever depends on it. No collective can succeed without a member, so all of those fail. */
    void declare(Peer peer, String predicate) {
        if (!dead.add(peer)) {
            return;
        }
        suspects.remove(peer);
        unreported.remove(peer);
        Fault fault = peer.fault(Fault.Kind.PEER_FAILED, predicate);
        peer.sever(fault);
        for (CommState comm : rank.openComms) {
            if (comm.everyone.peers().anyMatch(peer::equals)) {
                comm.collectives.context.failAll(fault);
            }
        }
        rank.contexts.peerGone(peer, fault); // it may have said goodbye before, which fails no wait for any source
    }

    void added(CommState comm) {
        if (!dead.isEmpty() || !unknownDead.isEmpty()) {
            comm.everyone.peers().forEach(peer -> {
                String what = unknownDead.remove(peer.id());
                if (what != null) {
                    declare(peer, "is lost: " + what);
                } else if (dead.contains(peer)) {
                    comm.collectives.context.failAll(requireNonNull(peer.gone()));
                }
            });
        }
    }

    /** Whether a communicator's members are the ranks of this world, but for dead ones. */
    boolean isWholeWorld(CommState comm) {
        long liveMembers = comm.peers().filter(peer -> !dead.contains(peer)).count();
        return comm.peers().noneMatch(Peer::isForeign)
                && liveMembers
                        == rank.world
                                .peers()
                                .filter(peer -> !dead.contains(peer))
                                .count();
    }

    boolean hasSeenAny() {
        return !dead.isEmpty() || !suspects.isEmpty();
    }

    private final class VerdictWait extends WaitCondition {
        private final List<Peer> open;

        VerdictWait(List<Peer> open) {
            this.open = open;
        }

        @Override
        public boolean isMet() {
            return dead.containsAll(open) || recovery.disconnected() != null;
        }

        @Override
        protected List<? extends WaitCondition> signals() {
            return List.of();
        }
    }
}
