package org.mpj.internal.p2p;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.MessageFrames.Protocol;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.FreeList;
import org.mpj.internal.progress.Progress;

/**
 * One rank's end of a communicator: who the members are, and the queues of their messages.
 *
 * <p>Each rank picks the id of its own end, and a message carries its receiver's id. A rank tells the others an id only after it
 * has made the context, so no message comes too early; ids are never reused, so closing is local.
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

    /** How many sends, and how many receives, are kept for later calls. */
    private static final int MOST_SPARES = 1024;

    private static final Fault GIVEN_UP =
            Fault.of(Fault.Kind.PEER_FAILED, "this rank closed the communicator after a death or a revocation");

    public final Contexts contexts;
    public final Messenger messenger;
    public final Progress progress;

    final ControlMessages controlMessages = new ControlMessages(this);

    final FreeList<Send> spareSends = new FreeList<>(MOST_SPARES);
    final FreeList<Receive> spareReceives = new FreeList<>(MOST_SPARES);

    @Nullable
    CollectiveMonitor monitor;

    private final long id;
    private final Matcher user = new Matcher();
    private final Matcher collective = new Matcher();

    /** The messages that probes have taken out of the queues. */
    private final Set<UnexpectedMessage> reserved = new HashSet<>();

    private Peer[] peers = {};
    private long[] remoteIds = {};
    private int rank;
    private volatile String name = "";

    /** The open communicator, and whatever is pending on it. At zero the context is gone. */
    private int holders = 1;

    /** The members before this one are known to be gone. */
    private int firstLive;

    /** The severed members that no longer fail a wait for any source. */
    private List<Integer> acknowledged = List.of();

    /** The fault of a severed member that is not acknowledged, as found when the rank had so many severed peers. */
    private @Nullable Fault unacknowledged;

    private int severedPeersSeen;
    private @Nullable Fault revoked;

    /** {@link Contexts#lastDeathOrRevocation} when it was made. */
    private final @Nullable Fault lastFaultBefore;

    /** Whether a call of this rank threw for a death or a revocation between its making and its closing. */
    private boolean givenUp;

    Context(Contexts contexts, long id) {
        this.contexts = contexts;
        this.messenger = contexts.messenger;
        this.progress = messenger.progress;
        this.id = id;
        this.lastFaultBefore = contexts.lastDeathOrRevocation;
    }

    /** Names the members, and the ids of their ends. Messages may have arrived already, but none can go out before. */
    public void bind(Peer[] peers, long[] remoteIds, int rank) {
        this.peers = peers;
        this.remoteIds = remoteIds;
        this.rank = rank;
        severedPeersSeen = 0;
        for (Peer peer : peers) {
            messenger.peers.retain(peer);
        }
    }

    /** Sends a whole message now, with no {@link Send}, if nothing stands in the way. Says whether it did. */
    public boolean trySend(int dest, int tag, long callSignature, Data data, long at, long bytes) {
        long signature = data.signature(at, bytes);
        try {
            return MessageFrames.write(Protocol.IMMEDIATE, this, dest, tag, signature, callSignature, data, at, bytes)
                    != null;
        } catch (MessageFrames.UnreadableDataException e) {
            return false; // the Send finds the same, and reports it
        } catch (RuntimeException e) {
            messenger.breakDown(e);
            return false;
        }
    }

    /** A send for one call, which ends with {@link Send#recycle()}. */
    public Send newSend() {
        Send spare = spareSends.poll();
        return spare != null ? spare : new Send(this);
    }

    /** A receive for one call, which ends with {@link Receive#recycle()}. */
    public Receive newReceive() {
        Receive spare = spareReceives.poll();
        return spare != null ? spare : new Receive(this);
    }

    /** Sets the monitor, which gets the control messages that have come so far. */
    public void setMonitor(CollectiveMonitor added) {
        monitor = added;
        controlMessages.deliver();
    }

    public @Nullable CollectiveMonitor monitor() {
        return monitor;
    }

    /** Sends a short message to a member's monitor, after all earlier messages. One that cannot be delivered is dropped. */
    public void sendControl(int dest, byte[] message) {
        new Send(this)
                .set(dest, CONTROL_TAG, 0, Data.of(message), 0, message.length)
                .start();
    }

    public static boolean isCollectiveTag(int tag) {
        return tag < Integer.MIN_VALUE + COLLECTIVE_TAGS;
    }

    public static int groupTag(int usersTag) {
        return Integer.MIN_VALUE + COLLECTIVE_TAGS + usersTag % GROUP_TAGS;
    }

    public static String describeTag(int tag) {
        return tag == ANY_TAG ? "tag ANY_TAG" : tag <= CONTROL_TAG ? "in a collective" : "tag " + tag;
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

    public int rank() {
        return rank;
    }

    public int size() {
        return peers.length;
    }

    public Peer peer(int member) {
        return peers[member];
    }

    /** The id of a member's own end. */
    public long remoteId(int member) {
        return remoteIds[member];
    }

    /** Keeps the context until {@link #release()}. */
    public void hold() {
        holders++;
    }

    /** With the last holder gone, the messages that are here or still to come are discarded. */
    public void release() {
        if (--holders == 0) {
            close();
        }
    }

    @SuppressWarnings("ReferenceEquality") // an equal fault may be a later one
    private void close() {
        givenUp = contexts.lastDeathOrRevocation != lastFaultBefore;
        if (contexts.remove(this)) {
            for (Peer peer : peers) {
                messenger.peers.release(peer);
            }
        }
        discardUnexpected();
    }

    Matcher matcher(int tag) {
        return tag <= CONTROL_TAG ? collective : user;
    }

    void addUnexpected(UnexpectedMessage message) {
        progress.events++;
        if (revoked == null) {
            matcher(message.tag()).addUnexpected(message);
        } else {
            message.discard(revoked);
        }
    }

    void reserve(UnexpectedMessage message) {
        matcher(message.tag()).unexpected.remove(message.entry);
        reserved.add(message);
        hold();
    }

    void unreserve(UnexpectedMessage message) {
        reserved.remove(message);
        release();
    }

    /** Connects to a source, so that its end will be noticed. Returns why a wait for it may never end, or null. */
    @Nullable
    Fault watch(int source) {
        if (revoked != null) {
            return revoked;
        } else if (source == ANY_SOURCE) {
            return messenger.severedPeers() > 0 ? severedMember() : null;
        }
        Peer peer = peers[source];
        if (peer.connection() == null && peer != messenger.self()) {
            peer.connect();
        }
        return peer.gone();
    }

    /** Whether a source is severed, and has not merely left. {@link #ANY_SOURCE} is if such a member has not been acknowledged. */
    public boolean hasFailed(int source) {
        return source == ANY_SOURCE ? severedMember() != null : peers[source].isSevered();
    }

    /** The message that a receive from any source waits for may have been lost with this member's link. */
    private @Nullable Fault severedMember() {
        if (severedPeersSeen != messenger.severedPeers()) {
            severedPeersSeen = messenger.severedPeers();
            unacknowledged = severedMembers()
                    .filter(member -> !acknowledged.contains(member))
                    .findFirst()
                    .map(member -> peers[member].gone())
                    .orElse(null);
        }
        return unacknowledged;
    }

    private Stream<Integer> severedMembers() {
        return IntStream.range(0, peers.length)
                .filter(member -> peers[member].isSevered())
                .boxed();
    }

    /** Lets receives from any source wait again, although the members that are severed now will never send. */
    public void acknowledgeSevered() {
        acknowledged = severedMembers().toList();
        unacknowledged = null;
    }

    public List<Integer> acknowledged() {
        return acknowledged;
    }

    /** Fails the unmatched receives and probes, and refuses the messages that are here or still to come. What has matched goes on. */
    public void revoke(Fault why) {
        if (revoked == null) {
            revoked = why;
            failPosted(null, why);
            discardQueued();
        }
    }

    /** Why it has been revoked, or null. */
    public @Nullable Fault revoked() {
        return revoked;
    }

    /**
     * Why its messages are discarded, or null if it has only been closed. Their senders may not have heard of a death or a revocation yet,
     * and must throw what a program that recovers will catch.
     */
    @Nullable
    Fault discardCause() {
        return revoked == null && givenUp ? GIVEN_UP : revoked;
    }

    /** Whether there were other members, and all are gone. Watching one at a time is enough to find out. */
    boolean allOthersAreGone() {
        while (firstLive < peers.length && (peers[firstLive] == messenger.self() || watch(firstLive) != null)) {
            firstLive++;
        }
        return firstLive == peers.length && (peers.length > 1 || peers[0] != messenger.self());
    }

    /** The program's unmatched receives and probes. */
    public List<PostedOperation> posted() {
        return user.posted();
    }

    /** The program's messages that no receive has taken, the oldest first. */
    public List<UnexpectedMessage> unexpected() {
        return user.unexpected.values();
    }

    /** As {@link #unexpected()}, of collectives. */
    public List<UnexpectedMessage> unexpectedInCollectives() {
        return collective.unexpected.values();
    }

    /** The first of {@link #unexpectedInCollectives()}, in constant time. */
    public @Nullable UnexpectedMessage oldestUnexpectedInCollectives() {
        return collective.unexpected.oldest();
    }

    /** Fails the unmatched receives of all collectives. */
    public void failCollectiveReceives(Fault fault) {
        for (PostedOperation receive : collective.posted()) {
            if (isCollectiveTag(receive.wantedTag)) {
                receive.withdraw(fault);
            }
        }
    }

    /** Fails the unmatched receives and probes that depend on this peer, or all of them if it is null. */
    void failPosted(@Nullable Peer source, Fault fault) {
        boolean wildcardsToo = watch(ANY_SOURCE) != null;
        for (Matcher matcher : List.of(user, collective)) {
            for (PostedOperation posted : matcher.posted()) {
                if (source == null
                        || (posted.wantedSource >= 0 ? peers[posted.wantedSource] == source : wildcardsToo)) {
                    posted.withdraw(source == null ? fault : posted.explain(fault));
                }
            }
        }
    }

    void fetchFrom(Peer peer) {
        for (Collection<UnexpectedMessage> messages : List.of(unexpected(), unexpectedInCollectives(), reserved)) {
            for (UnexpectedMessage message : messages) {
                message.fetchFrom(peer);
            }
        }
    }

    void discardUnexpected() {
        discardQueued();
        for (UnexpectedMessage message : reserved) {
            discard(message);
        }
        reserved.clear();
    }

    private void discardQueued() {
        for (Matcher matcher : List.of(user, collective)) {
            for (UnexpectedMessage message : matcher.unexpected.values()) {
                matcher.unexpected.remove(message.entry);
                discard(message);
            }
        }
    }

    private void discard(UnexpectedMessage message) {
        if (progress.observer != null && message.tag() > CONTROL_TAG) {
            progress.observer.lost(() -> message.describe(this, "").absolute());
        }
        reportDiscarded(message);
        message.discard(discardCause());
    }

    void reportDiscarded(UnexpectedMessage message) {
        if (monitor != null && isCollectiveTag(message.tag())) {
            monitor.discarded(message);
        }
    }
}
