package org.mpj.internal.engine;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;

/**
 * One rank's end of a communicator: who the members are, and the queues of their messages.
 *
 * <p>Each rank picks the id of its own end, and a message carries its receiver's id. A rank tells the others an id only
 * after it has made the context, so no message comes too early; ids are never reused, so closing is local.
 */
public final class Context {
    public static final int ANY_SOURCE = -2;
    public static final int ANY_TAG = -3;
    public static final int PROC_NULL = -4;

    /** Collectives use this many tags, from {@link Integer#MIN_VALUE} up. They are matched apart from the user's. */
    public static final int COLLECTIVE_TAGS = 1 << 30;

    /** After those come this many for making a communicator of a group alone. */
    private static final int GROUP_TAGS = 1 << 29;

    /** The tag of the {@link ControlMessages}, after both. */
    static final int CONTROL_TAG = Integer.MIN_VALUE + COLLECTIVE_TAGS + GROUP_TAGS;

    static final Fault EVERYONE_GONE =
            Fault.of(Fault.Kind.PEER_FAILED, "every other rank of the communicator has left the job");

    final Engine engine;
    private final long id;
    private final Matcher user = new Matcher();
    private final Matcher collective = new Matcher();
    /** The messages that matched probes have taken out of the queues. */
    private final Set<Arrival> reserved = new HashSet<>();

    final ControlMessages controlMessages = new ControlMessages(this);

    @Nullable
    CollectiveMonitor monitor;

    private Peer[] peers = {};
    private long[] remoteIds = {};
    private int rank;
    private volatile String name = "";
    /** The open communicator, and whatever is pending on it. At zero the context is gone. */
    private int holders = 1;
    /** The members before this one are known to be gone. */
    private int firstLive;

    Context(Engine engine, long id) {
        this.engine = engine;
        this.id = id;
    }

    /** Names the members, and the ids of their ends. Messages may have arrived already, but none can go out before. */
    public void bind(Peer[] peers, long[] remoteIds, int rank) {
        this.peers = peers;
        this.remoteIds = remoteIds;
        this.rank = rank;
    }

    /** Sets the monitor, which gets the control messages that have come so far. */
    public void monitor(CollectiveMonitor added) {
        monitor = added;
        controlMessages.deliver();
    }

    /** Sends a short message to a member's monitor, after all earlier messages. One that cannot be delivered is dropped. */
    public void sendControl(int dest, byte[] message) {
        new Send(this)
                .set(dest, CONTROL_TAG, Data.of(message), 0, message.length, false)
                .start();
    }

    public static boolean isCollectiveTag(int tag) {
        return tag < Integer.MIN_VALUE + COLLECTIVE_TAGS;
    }

    public static int groupTag(int usersTag) {
        return Integer.MIN_VALUE + COLLECTIVE_TAGS + usersTag % GROUP_TAGS;
    }

    public Engine engine() {
        return engine;
    }

    public long id() {
        return id;
    }

    /** The name of its communicator. Safe from any thread. */
    public String name() {
        return name;
    }

    /** Safe from any thread. */
    public void setName(String name) {
        this.name = name;
    }

    static String describeTag(int tag) {
        return tag == ANY_TAG ? "tag ANY_TAG" : tag <= CONTROL_TAG ? "in a collective" : "tag " + tag;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return peers.length;
    }

    public Peer peer(int member) {
        return peers[member];
    }

    long remoteId(int member) {
        return remoteIds[member];
    }

    /** Sends a whole message now, with no {@link Send}, if nothing stands in the way. Says whether it did. */
    public boolean trySend(int dest, int tag, long stamp, Data data, long at, long bytes) {
        Outbound outbound = dest < 0 ? null : peers[dest].outbound;
        return outbound != null && outbound.trySend(remoteIds[dest], rank, tag, stamp, data, at, bytes);
    }

    /** Notes a nonblocking send, and says whether it follows others so closely that it should go with the next ones. */
    public boolean joinsBurst(int dest, long bytes) {
        Outbound outbound = dest < 0 ? null : peers[dest].outbound;
        return outbound != null && outbound.joinsBurst(bytes);
    }

    /** Keeps the context until {@link #release()}. */
    public void hold() {
        holders++;
    }

    /** With the last holder gone, the messages that are here or still to come are discarded. */
    public void release() {
        if (--holders == 0) {
            engine.contexts.remove(this);
            discardArrivals();
        }
    }

    Matcher matcher(int tag) {
        return tag <= CONTROL_TAG ? collective : user;
    }

    void addArrival(Arrival arrival) {
        matcher(arrival.tag).add(arrival);
        engine.progress.changed();
    }

    void reserve(Arrival arrival) {
        matcher(arrival.tag).remove(arrival);
        reserved.add(arrival);
        hold();
    }

    void unreserve(Arrival arrival) {
        reserved.remove(arrival);
        release();
    }

    /** Connects to a source, so that its end will be noticed. Returns why a wait for it may never end, or null. */
    @Nullable
    Fault watch(int source) {
        if (source == ANY_SOURCE) {
            return engine.anySevered ? severedMember() : null;
        }
        Peer peer = peers[source];
        if (peer.outbound == null && peer != engine.self()) {
            peer.connect();
        }
        return peer.gone;
    }

    /** The message that a receive from any source waits for may have been lost with this member's link. */
    private @Nullable Fault severedMember() {
        for (Peer member : peers) {
            if (member.severed) {
                return member.gone;
            }
        }
        return null;
    }

    /** Whether there were other members, and all are gone. Watching one at a time is enough to find out. */
    boolean deserted() {
        while (firstLive < peers.length && (peers[firstLive] == engine.self() || watch(firstLive) != null)) {
            firstLive++;
        }
        return firstLive == peers.length && (peers.length > 1 || peers[0] != engine.self());
    }

    /** The messages of collectives that no receive has taken, the oldest first. */
    public List<Arrival> collectiveArrivals() {
        return collective.arrivals();
    }

    /** The first of {@link #collectiveArrivals()}, in constant time. */
    public @Nullable Arrival oldestCollectiveArrival() {
        return collective.oldestArrival();
    }

    /** Fails the unmatched receives of all collectives. */
    public void failCollectiveReceives(Fault fault) {
        collective.receives().stream()
                .filter(receive -> isCollectiveTag(receive.wantedTag))
                .forEach(receive -> receive.withdraw(fault));
    }

    /** Whether a receive from any source is pending, although every other member is gone. */
    boolean hasDesertedReceive() {
        return user.hasWildcardReceives()
                && deserted()
                && user.receives().stream().anyMatch(Receive::deserted);
    }

    /** Fails the unmatched receives that depend on this peer, or all of them if it is null. */
    void failReceives(@Nullable Peer source, Fault fault) {
        boolean wildcardsToo = watch(ANY_SOURCE) != null;
        for (Matcher matcher : List.of(user, collective)) {
            for (Receive receive : matcher.receives()) {
                if (source == null
                        || (receive.wantedSource >= 0 ? peers[receive.wantedSource] == source : wildcardsToo)) {
                    receive.withdraw(source == null ? fault : withNearMiss(fault, receive));
                }
            }
        }
    }

    /** Why a source that is gone has failed a receive. The likeliest cause is a wrong tag. */
    Fault withNearMiss(Fault gone, Receive receive) {
        boolean named = receive.wantedSource != ANY_SOURCE;
        Arrival other =
                named && matcher(receive.wantedTag) == user ? user.findArrival(receive.wantedSource, ANY_TAG) : null;
        return other == null
                ? gone
                : new Fault(
                        gone.kind(),
                        gone.text() + "; its message with tag " + other.tag + " is still to be received",
                        gone.worldRank(),
                        gone.cause());
    }

    void fetchOffers(Inbound from) {
        for (Collection<Arrival> messages : List.of(user.arrivals(), collective.arrivals(), reserved)) {
            for (Arrival message : messages) {
                if (message instanceof Arrival.Offer offer && offer.from == from) {
                    offer.fetch(engine);
                }
            }
        }
    }

    void discardArrivals() {
        for (Matcher matcher : List.of(user, collective)) {
            for (Arrival arrival : matcher.arrivals()) {
                matcher.remove(arrival);
                discard(arrival);
            }
        }
        reserved.forEach(this::discard);
        reserved.clear();
    }

    private void discard(Arrival arrival) {
        if (engine.observer != null && arrival.tag > CONTROL_TAG) {
            engine.observer.lost(() -> arrival.describe(this, "").absolute());
        }
        reportDiscarded(arrival);
        arrival.discard();
    }

    void reportDiscarded(Arrival arrival) {
        if (monitor != null && isCollectiveTag(arrival.tag)) {
            monitor.discarded(arrival);
        }
    }
}
