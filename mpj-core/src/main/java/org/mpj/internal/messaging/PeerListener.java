package org.mpj.internal.messaging;

import org.mpj.internal.progress.Fault;

/** Is told when communication with a process ends. It must not write to a link. */
public interface PeerListener {
    /** The peer has left, died or been cut off. It is called once for a peer. */
    void peerGone(Peer peer, Fault why);

    /** The peer is leaving and may have failed, so it asks for its waiting transfers to be taken now. */
    void peerLeavesUrgently(Peer peer);

    /** This rank is leaving, or has been stopped. */
    void selfEnded(Fault why);
}
