package org.mpj.internal.messaging;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Fault;
import org.mpj.spi.Contact;
import org.mpj.spi.Link;

/** A process that this one knows of, or this one itself. It costs little until the two talk. */
public final class Peer {
    private final Messenger messenger;
    private final int worldRank;
    private final int worldSize;
    private final boolean foreign;

    /** A later introduction may bring one with more addresses. */
    volatile Contact contact;

    @Nullable
    Fault gone;

    boolean severed;

    /** How many communicators it is a member of. */
    int users;

    private boolean saidGoodbye;
    private @Nullable Connection connection;
    private @Nullable String label;

    Peer(Messenger messenger, Contact contact, int worldRank, int worldSize, boolean foreign) {
        this.messenger = messenger;
        this.contact = contact;
        this.worldRank = worldRank;
        this.worldSize = worldSize;
        this.foreign = foreign;
    }

    /** Its identity, host, key and properties. Safe from any thread. */
    public Contact contact() {
        return contact;
    }

    /** Safe from any thread. */
    public UUID id() {
        return contact.id();
    }

    /** Whether it is of another world than this rank. Safe from any thread. */
    public boolean isForeign() {
        return foreign;
    }

    /** Its rank in its own world. Safe from any thread. */
    public int worldRank() {
        return worldRank;
    }

    /** Its rank, with a word of warning if that is in another world. */
    public String label() {
        if (label == null) {
            label = foreign ? worldRank + " of another world" : Integer.toString(worldRank);
        }
        return label;
    }

    /** Why it will neither send nor receive a new message, or null. */
    public @Nullable Fault gone() {
        return gone;
    }

    /** Whether it has been declared dead, or its link has ended without a goodbye. Messages of its may have been lost. */
    public boolean isSevered() {
        return severed;
    }

    public boolean hasSaidGoodbye() {
        return saidGoodbye;
    }

    /** Null until either side wants to talk, and always for this process itself. */
    public @Nullable Connection connection() {
        return connection;
    }

    /** The first call starts to connect. */
    public Connection connect() {
        if (connection == null) {
            connection = new Connection(messenger, this);
            if (gone != null) {
                connection.end(gone);
            } else if (!messenger.transports.connect(contact)) {
                lost("shares no transport with this rank");
            }
        }
        return connection;
    }

    Limits limits() {
        return Limits.of(contact.settings(), worldSize);
    }

    public boolean isOnThisHost() {
        return contact.hostKey().equals(messenger.self().contact.hostKey());
    }

    Connection linked(Link link) {
        if (connection == null) {
            connection = new Connection(messenger, this);
        }
        connection.linked(link);
        if (!isOnThisHost()) {
            // This link can be cut. Once the peer has had any frame on it, it expects a goodbye before the end.
            connection.sendControl(Frames.CREDIT, 0);
        }
        return connection;
    }

    /** It has said goodbye. Its transfers that wait for an answer can still be taken. */
    void left(boolean urgently) {
        saidGoodbye = true;
        markGone(fault(Fault.Kind.PEER_FAILED, "has left the job"));
        if (urgently) {
            messenger.listeners.forEach(listener -> listener.peerLeavesUrgently(this));
        }
    }

    void neverAnswered(String why) {
        lost("has left, died or cannot be reached: " + why);
    }

    /** A link that it had sent frames on has ended. */
    void hungUp(String how) {
        if (gone == null) {
            markSevered();
        }
        lost("is gone: " + how);
    }

    /** Takes it for dead. Should it still run, nothing that it sends is read, on this link or a later one. */
    public void sever(Fault why) {
        markSevered();
        end(why);
        connect(); // which has ended from the start
        messenger.wireBuffers.clear();
    }

    private void markSevered() {
        messenger.severedPeers += severed ? 0 : 1;
        severed = true;
    }

    private void lost(String how) {
        end(fault(Fault.Kind.PEER_FAILED, how));
        messenger.wireBuffers.clear();
        messenger.peers.forgetIfUnused(this);
    }

    /** Nothing more goes to it or comes from it. */
    void end(Fault why) {
        markGone(why);
        if (connection != null) {
            connection.end(requireNonNull(gone));
        }
        messenger.progress.events++;
    }

    private void markGone(Fault why) {
        if (gone == null) {
            gone = why;
            messenger.progress.events++;
            for (PeerListener listener : messenger.listeners) {
                listener.peerGone(this, why);
            }
        }
    }

    /** A fault whose text is this peer and a predicate. */
    public Fault fault(Fault.Kind kind, String predicate) {
        return new Fault(kind, this + " " + predicate, foreign ? Fault.NOBODY : worldRank, null);
    }

    @Override
    public String toString() {
        return (foreign ? "rank " + worldRank + " of another world" : "world rank " + worldRank)
                + (contact.host().equals(messenger.self().contact.host()) ? "" : " on " + contact.host());
    }
}
