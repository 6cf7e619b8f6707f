package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;
import org.mpj.spi.Link;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** A process that this one knows of, or this one itself. It costs little until the two talk. */
public final class Peer {
    private final Engine engine;
    private final int worldRank;
    private final int worldSize;

    /** Whether it is of another world than this rank. */
    final boolean foreign;

    /** A later meeting may bring one with more addresses. */
    volatile Contact contact;

    @Nullable
    Outbound outbound;

    @Nullable
    Inbound inbound;

    /** Why it will neither send nor receive a new message. */
    @Nullable
    Fault gone;

    /** Whether its link has ended without a goodbye, so that messages of its may have been lost. */
    boolean severed;

    Peer(Engine engine, Contact contact, int worldRank, int worldSize, boolean foreign) {
        this.foreign = foreign;
        this.engine = engine;
        this.contact = contact;
        this.worldRank = worldRank;
        this.worldSize = worldSize;
    }

    /** Safe from any thread. */
    public UUID id() {
        return contact.id();
    }

    /** Safe from any thread. */
    public String host() {
        return contact.host();
    }

    /** Equal for the processes of one host. Safe from any thread. */
    public String hostKey() {
        return contact.hostKey();
    }

    /** Whether it is of another world than this rank. Safe from any thread. */
    public boolean isForeign() {
        return foreign;
    }

    /** Its key. Safe from any thread. */
    public Secret secret() {
        return contact.secret();
    }

    /** Its rank in its own world. Safe from any thread. */
    public int worldRank() {
        return worldRank;
    }

    /** Its rank, with a word of warning if that is in another world. */
    public String label() {
        return foreign ? worldRank + " of another world" : Integer.toString(worldRank);
    }

    /** Its properties. Safe from any thread. */
    public Settings settings() {
        return contact.settings();
    }

    /** What it is ready to take. */
    Limits limits() {
        return Limits.of(settings(), worldSize);
    }

    /** The way out to this peer. The first use starts to connect. */
    Outbound outbound() {
        return outbound != null ? outbound : connect();
    }

    Outbound connect() {
        Outbound created = new Outbound(engine, this);
        outbound = created;
        if (gone == null && !engine.transports.connect(contact)) {
            lost("shares no transport with this rank");
        }
        return created;
    }

    Inbound linked(Link link) {
        if (outbound == null) {
            outbound = new Outbound(engine, this);
        }
        inbound = new Inbound(engine, this, outbound);
        outbound.linked(link);
        if (!hostKey().equals(engine.self().hostKey())) {
            // This link can be cut. Once the peer has had any frame on it, it expects a goodbye before the end.
            outbound.answer(Frames.CREDIT, 0);
        }
        return inbound;
    }

    /** It said goodbye. Its offers can still be accepted. If it is {@code urgent} they are now, as far as there is room. */
    void left(boolean urgent) {
        Fault fault = goneFor(fault(Fault.Kind.PEER_FAILED, "has left the job"));
        requireNonNull(outbound).refused(fault);
        if (urgent) {
            engine.contexts.all().forEach(context -> context.fetchOffers(requireNonNull(inbound)));
        }
    }

    void neverAnswered(String why) {
        lost("has left, died or cannot be reached: " + why);
    }

    /** A link that it had spoken on has ended. */
    void hungUp(String how) {
        if (gone == null) {
            severed = true;
            engine.anySevered = true;
        }
        lost("is gone: " + how);
    }

    private void lost(String how) {
        end(fault(Fault.Kind.PEER_FAILED, how));
    }

    /** Nothing more goes to it or comes from it. */
    void end(Fault why) {
        Fault fault = goneFor(why);
        if (outbound != null) {
            outbound.end(fault);
        }
        if (inbound != null) {
            inbound.end(fault);
        }
    }

    private Fault goneFor(Fault why) {
        if (gone != null) {
            return gone;
        }
        gone = why;
        for (Context context : engine.contexts.all()) {
            context.failReceives(this, why);
        }
        engine.progress.changed();
        return why;
    }

    Fault fault(Fault.Kind kind, String predicate) {
        return new Fault(kind, this + " " + predicate, foreign ? Fault.NOBODY : worldRank, null);
    }

    @Override
    public String toString() {
        return (foreign ? "rank " + worldRank + " of another world" : "world rank " + worldRank)
                + (host().equals(engine.self().host()) ? "" : " on " + host());
    }
}
