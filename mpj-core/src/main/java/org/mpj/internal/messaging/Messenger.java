package org.mpj.internal.messaging;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Killed;
import org.mpj.internal.progress.Progress;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;
import org.mpj.spi.SharedRegions;
import org.mpj.spi.TransportProvider;
import org.slf4j.LoggerFactory;

/** One rank's communication with other processes, from joining a job to leaving it. It has no static state. */
public final class Messenger {
    public final Progress progress;
    public final Peers peers = new Peers(this);

    final Transports transports;
    final FrameHandler[] handlers = new FrameHandler[Frames.KINDS];
    final List<PeerListener> listeners = new ArrayList<>();
    final WireBuffers wireBuffers = new WireBuffers();

    /** The longest frame that every rank of this world allows. */
    int maxFrameBytes;

    /** How many transfers, in either direction, have only their data left to move. */
    int transfersUnderWay;

    int severedPeers;
    boolean leavesUrgently;

    private @Nullable Limits limits;
    private @Nullable Peer self;
    private @Nullable Fault ended;
    private @Nullable Fault breakdown;
    private boolean stopped;

    /** The last two arguments are those of {@link Progress}. Called without the lock. */
    public Messenger(
            String host,
            Settings settings,
            int ranksOnHost,
            boolean crowded,
            Function<Error, RuntimeException> brokenRankException) {
        transports = new Transports(this, host, settings, ranksOnHost);
        progress = new Progress(transports, crowded, brokenRankException);
        Arrays.fill(handlers, (FrameHandler) Connection::handle);
    }

    /** Gives the frames of a kind, from {@link Frames#FIRST_FREE_KIND} on, to a handler. */
    public void setHandler(int kind, FrameHandler handler) {
        if (kind < Frames.FIRST_FREE_KIND || handlers[kind] != handlers[Frames.DATA]) {
            throw new IllegalArgumentException("the frames of kind " + kind + " have a handler already");
        }
        handlers[kind] = handler;
    }

    public void addListener(PeerListener listener) {
        listeners.add(listener);
    }

    /** The first step of joining. */
    public void open(List<TransportProvider> providers) throws IOException {
        Limits.of(transports.settings(), 1); // refuses a bad property before any peer sees it
        transports.open(providers);
    }

    public boolean hasTransports() {
        return transports.isOpen();
    }

    /** That of the preferred transport. See {@link org.mpj.spi.Transport#sharedMemory()}. */
    public @Nullable ByteBuffer sharedMemory() {
        return transports.sharedMemory();
    }

    /** Those of the preferred transport. See {@link org.mpj.spi.Transport#sharedRegions()}. */
    public @Nullable SharedRegions sharedRegions() {
        return transports.sharedRegions();
    }

    /** What others need to know of this process. {@code multiHost} says that they may be on other machines. */
    public Contact contact(boolean multiHost) throws IOException {
        return transports.contact(multiHost);
    }

    /** The second step. Returns the ranks of the world. */
    public Peer[] join(List<Contact> world, int rank) {
        Peer[] members = new Peer[world.size()];
        maxFrameBytes = Integer.MAX_VALUE;
        for (int i = 0; i < members.length; i++) {
            members[i] = peers.add(world.get(i), i, members.length, false);
            maxFrameBytes =
                    Math.min(maxFrameBytes, Limits.fragmentBytes(world.get(i).settings()));
        }
        self = members[rank];
        limits = self.limits();
        transports.reportFailures(world.subList(0, rank));
        progress.start(rank);
        return members;
    }

    /** Safe from any thread, once joined. */
    public Peer self() {
        return requireNonNull(self);
    }

    Limits limits() {
        return requireNonNull(limits);
    }

    /** The longest message that a peer may send this rank eagerly. */
    public long eagerLimitBytes() {
        return limits().eagerBytes();
    }

    /** Whether the data of some long message is on its way, to this rank or from it. */
    public boolean hasTransferUnderWay() {
        return transfersUnderWay > 0;
    }

    /** How many peers {@linkplain Peer#isSevered() are severed}. */
    public int severedPeers() {
        return severedPeers;
    }

    /** Why no operation starts any more, once this rank is leaving or has been stopped. Else null. */
    public @Nullable Fault ended() {
        return ended;
    }

    public boolean isStopped() {
        return stopped;
    }

    /** What has stopped it from within, if anything has. */
    public @Nullable Fault breakdown() {
        return breakdown;
    }

    /** Stops, since no state can be trusted after a throw from the middle of a transfer or a transport. */
    public void breakDown(Throwable cause) {
        if (!stopped) {
            breakdown = Fault.causedBy("communication broke down", cause);
            stop(breakdown);
            // A transport may have wrapped the error.
            if (!(cause instanceof Killed || progress.fatalError instanceof Killed)) {
                LoggerFactory.getLogger(Messenger.class).error("{} can communicate no more", self, cause);
            }
        }
        transports.close(); // a full heap may have cut an earlier attempt short
    }

    /**
     * Leaves the job. Unmatched receives fail; every message that was sent is delivered, which for a large one means waiting for its
     * receiver. Then it stops.
     *
     * @param urgently whether the rank may be leaving because it has failed. Its receivers then take its messages into their own
     *     memory, as far as they have room, since their receives may never come
     * @param limitNanos how long to wait for the links to end, once every message has been delivered
     * @return false if the limit came first, or it had been stopped
     */
    @SuppressWarnings("ReferenceEquality") // a record's equals takes 50 ms to link, and every rank comes here
    public boolean leave(boolean urgently, long limitNanos) {
        if (stopped) {
            return false;
        }
        if (ended == null) {
            leavesUrgently = urgently;
            endOperations(Fault.of(Fault.Kind.OTHER, "this rank has left the job"));
        }
        Fault leaving = requireNonNull(ended);
        boolean inGoodOrder = new ShutdownWait(this).await(limitNanos) && leaving == ended;
        stop(leaving);
        return inGoodOrder;
    }

    /** Drops every connection, and fails every operation, pending or to come. */
    public void stop(Fault why) {
        if (stopped) {
            return;
        }
        stopped = true;
        try {
            endOperations(why);
            peers.connections().forEach(connection -> connection.peer.end(why));
        } finally {
            wireBuffers.clear();
            transports.close();
            progress.close();
        }
    }

    private void endOperations(Fault why) {
        ended = why;
        for (Connection connection : peers.connections()) {
            connection.writeSoon();
        }
        for (PeerListener listener : listeners) {
            listener.selfEnded(why);
        }
        progress.events++;
    }
}
