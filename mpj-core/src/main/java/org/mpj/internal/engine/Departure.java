package org.mpj.internal.engine;

import java.util.Collection;
import java.util.StringJoiner;

/** The goal of a rank that is leaving: every link has ended in good order, and no message waits for one. */
final class Departure implements Goal {
    private final Progress progress;
    private final Collection<Peer> peers;
    private long changesSeen = -1;
    private boolean reached;

    Departure(Progress progress, Collection<Peer> peers) {
        this.progress = progress;
        this.peers = peers;
    }

    @Override
    public boolean reached() {
        if (changesSeen != progress.changes()) {
            changesSeen = progress.changes();
            reached = true;
            for (Peer peer : peers) {
                reached &= peer.outbound == null || peer.outbound.isSettled();
            }
        }
        return reached;
    }

    /** What it is waiting for. */
    @Override
    public String toString() {
        StringJoiner reasons = new StringJoiner("; ");
        for (Peer peer : peers) {
            if (peer.outbound != null && !peer.outbound.isSettled()) {
                int messages = peer.outbound.undelivered();
                reasons.add(peer
                        + (messages == 0
                                ? " does not answer"
                                : " has yet to receive " + messages + " of its messages"));
            }
        }
        return reasons.toString();
    }
}
