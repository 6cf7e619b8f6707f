package org.mpj.internal.engine;

import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The goal of a rank that is leaving: every link has ended in good order, and no message waits for one. */
final class Departure implements Goal {
    private static final long QUIET_NANOS = 10_000_000_000L;

    private final Engine engine;
    private final Progress progress;
    private final Collection<Peer> peers;
    private long changesSeen = -1;
    private boolean reached;
    private final long start = System.nanoTime();
    private boolean warned;

    Departure(Engine engine) {
        this.engine = engine;
        this.progress = engine.progress;
        this.peers = engine.peers();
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

    @Override
    public void review() {
        if (!warned && System.nanoTime() - start > QUIET_NANOS) {
            warned = true;
            LoggerFactory.getLogger(Engine.class).warn("{} cannot leave yet: {}", engine.self(), reasons());
        }
    }

    @Override
    public List<Need> needs() {
        return undelivered(peers);
    }

    static List<Need> undelivered(Collection<Peer> peers) {
        return peers.stream()
                .flatMap(peer -> peer.outbound == null ? Stream.empty() : peer.outbound.undelivered().stream())
                .map(Send::need)
                .toList();
    }

    /** The first part of this goal: no message of the program's is left to send. */
    Goal delivery() {
        return new Goal() {
            @Override
            public boolean reached() {
                for (Peer peer : peers) {
                    if (peer.outbound != null && peer.outbound.hasUndelivered()) {
                        return false;
                    }
                }
                return true;
            }

            @Override
            public void review() {
                Departure.this.review();
            }

            @Override
            public List<Need> needs() {
                return Departure.this.needs();
            }
        };
    }

    private String reasons() {
        StringJoiner reasons = new StringJoiner("; ");
        for (Peer peer : peers) {
            if (peer.outbound != null && !peer.outbound.isSettled()) {
                int messages = peer.outbound.undelivered().size();
                reasons.add(peer
                        + (messages == 0
                                ? " does not answer"
                                : " has yet to receive " + messages + " of its messages"));
            }
        }
        return reasons.toString();
    }
}
