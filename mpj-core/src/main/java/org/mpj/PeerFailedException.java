package org.mpj;

import java.util.OptionalInt;

/** An operation needs a rank that has left the job, died or become unreachable. */
public final class PeerFailedException extends MpjException {
    private static final long serialVersionUID = 1;

    private final int worldRank;

    PeerFailedException(String message, int worldRank) {
        super(message);
        this.worldRank = worldRank;
    }

    /** The missing process's rank in the world; empty if there is no single one, as when every sender has left. */
    public OptionalInt worldRank() {
        return worldRank < 0 ? OptionalInt.empty() : OptionalInt.of(worldRank);
    }
}
