package org.mpj.internal.p2p;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pairs messages with receives and probes, by MPI's rules. */
final class Matcher {
    final MatchQueue<PostedOperation> receives = new MatchQueue<>(true);
    final MatchQueue<PostedOperation> probes = new MatchQueue<>(true);
    final MatchQueue<UnexpectedMessage> unexpected = new MatchQueue<>(false);

    /** Removes and returns the receive that a message belongs to. */
    @Nullable
    Receive takeReceive(int source, int tag) {
        PostedOperation receive = receives.find(source, tag);
        if (receive != null) {
            receives.remove(receive.entry);
        }
        return (Receive) receive;
    }

    /** Queues a message that no receive has taken, and shows it to the probes that wait for it. */
    void addUnexpected(UnexpectedMessage message) {
        unexpected.add(message.entry, message.source(), message.tag());
        while (message.entry.isQueued() && !probes.isEmpty()) {
            PostedOperation probe = probes.find(message.source(), message.tag());
            if (probe == null) {
                return;
            }
            probes.remove(probe.entry);
            probe.found(message);
        }
    }

    List<PostedOperation> posted() {
        List<PostedOperation> all = receives.values();
        all.addAll(probes.values());
        return all;
    }
}
