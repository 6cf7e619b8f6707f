package org.mpj.internal.messaging;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Fault;
import org.mpj.spi.Contact;

/** The processes that a rank knows of. Those of other worlds are forgotten once no communicator has them and they are gone. */
public final class Peers {
    /** Whether a peer that was never connected is gone cannot be seen. So this many are kept, in case one still calls. */
    private static final int UNCONNECTED_KEPT = 1024;

    private final Messenger messenger;
    private final Map<UUID, Peer> byId = new HashMap<>();
    private final Set<Peer> unusedAndUnconnected = new LinkedHashSet<>();

    Peers(Messenger messenger) {
        this.messenger = messenger;
    }

    Peer add(Contact contact, int worldRank, int worldSize, boolean foreign) {
        Peer peer = new Peer(messenger, contact, worldRank, worldSize, foreign);
        byId.put(contact.id(), peer);
        return peer;
    }

    /** The peer that another rank has introduced, whether it is new or not. */
    public Peer learn(Contact contact, int worldRank, int worldSize) {
        Peer peer = byId.get(contact.id());
        if (peer == null) {
            return add(contact, worldRank, worldSize, true);
        }
        if (peer.isForeign()) {
            peer.contact = contact;
        }
        return peer;
    }

    /** Notes that a communicator has this member, until {@link #release}. */
    public void retain(Peer peer) {
        if (peer.users++ == 0 && peer.isForeign()) {
            unusedAndUnconnected.remove(peer);
        }
    }

    public void release(Peer peer) {
        peer.users--;
        forgetIfUnused(peer);
    }

    void forgetIfUnused(Peer peer) {
        if (!peer.isForeign() || peer.users > 0 || peer.severed) {
            return;
        }
        Connection connection = peer.connection();
        if (connection != null && connection.ended != null) {
            byId.remove(peer.id(), peer);
        } else if (connection == null
                && unusedAndUnconnected.add(peer)
                && unusedAndUnconnected.size() > UNCONNECTED_KEPT) {
            Peer oldest = unusedAndUnconnected.iterator().next();
            unusedAndUnconnected.remove(oldest);
            if (oldest.connection() == null) {
                oldest.gone = oldest.fault(Fault.Kind.PEER_FAILED, "is no longer known");
                byId.remove(oldest.id());
            }
        }
    }

    public @Nullable Peer find(UUID id) {
        return byId.get(id);
    }

    public int count() {
        return byId.size();
    }

    /** A copy of the list of connections, those that have ended included. */
    public List<Connection> connections() {
        List<Connection> connections = new ArrayList<>();
        for (Peer peer : byId.values()) {
            if (peer.connection() != null) {
                connections.add(peer.connection());
            }
        }
        return connections;
    }

    /** The transfers that their receivers have yet to get. */
    public List<OutgoingTransfer> undelivered() {
        return connections().stream()
                .flatMap(connection -> connection.outgoing.all().stream())
                .toList();
    }
}
