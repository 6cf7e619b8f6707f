package org.mpj.internal.comm;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.supervision.ToSupervisor;

/**
 * Revokes communicators. The supervisor passes a revocation on to all members, so it reaches them even if its sender dies, and each
 * member applies it to what it has derived. Called under the progress lock, unless a method says otherwise.
 */
public final class Revocations {
    private static final String REVOKE = "revoke";

    private final RankState rank;
    private final Recovery recovery;
    private boolean seenAny;

    Revocations(RankState rank, Recovery recovery) {
        this.rank = rank;
        this.recovery = recovery;
    }

    /** Called without the lock. */
    public static void revoke(CommState comm) {
        comm.callEvenIfRevoked(REVOKE, () -> {
            Recovery recovery = comm.owner.recovery();
            recovery.requireSupervised(comm, REVOKE);
            recovery.revocations.revokeEverywhere(
                    comm, comm.owner.messenger.self() + " has revoked \"" + comm.name() + "\"");
            return comm;
        });
    }

    /** Called without the lock. */
    public static boolean isRevoked(CommState comm) {
        return comm.callEvenIfRevoked("isRevoked", () -> {
            comm.progress.poll();
            return comm.isRevoked();
        });
    }

    void revokeEverywhere(CommState comm, String reason) {
        if (comm.context.revoked() == null) {
            recovery.send(new ToSupervisor.Revoke(comm.ends(), reason));
            apply(comm.context.id(), reason);
        }
    }

    /** Revokes the communicator of which this rank's end has this id, and those that were derived from it. */
    void apply(long context, String reason) {
        Fault fault = Fault.of(Fault.Kind.REVOKED, reason);
        for (CommState comm : List.copyOf(rank.openComms)) {
            if (comm.lineage.includes(context)) {
                revokeHere(comm, fault);
            }
        }
        Context unfinished = rank.contexts.find(context); // another member may have had the communicator sooner
        if (unfinished != null) {
            unfinished.revoke(fault);
        }
    }

    void applyToAll(Fault fault) {
        List.copyOf(rank.openComms).forEach(comm -> revokeHere(comm, fault));
    }

    /** @param ofAll the fault with which all communicators have been revoked, or null */
    void added(CommState comm, @Nullable CommState parent, @Nullable Fault ofAll) {
        Stream.of(ofAll, comm.context.revoked(), parent == null ? null : parent.context.revoked())
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(fault -> revokeHere(comm, fault));
    }

    private void revokeHere(CommState comm, Fault fault) {
        seenAny = true;
        if (comm.joinsGroups && comm.context.revoked() == null) {
            // The other group may not have the ancestor that was revoked.
            recovery.send(new ToSupervisor.Revoke(comm.everyone.ends(), fault.text()));
        }
        comm.refuseCalls(fault);
        comm.collectives.context.failAll(fault);
        comm.collectives.context.context.revoke(fault);
        comm.context.revoke(fault);
        recovery.voting.revoked(comm, fault);
        rank.features().forEach(feature -> feature.revoked(comm, fault));
    }

    boolean hasSeenAny() {
        return seenAny;
    }
}
