package org.mpj.spi;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.UUID;
import java.util.function.IntConsumer;

/** The process that a transport serves. Call it under the progress lock, except where a method says otherwise. */
public interface Endpoint {
    /** This process's identity, unique across jobs. */
    UUID id();

    /** The name of this process's host. */
    String host();

    /** How many of the job's ranks are on this host, as far as is known when it starts. */
    int ranksOnHost();

    /** Whether the ranks on this host outnumber its cores. */
    boolean crowded();

    /** What a peer must know to be let in. */
    Secret secret();

    /** This process's {@code mpj.*} properties. */
    Settings settings();

    /** Reports a link, whichever side asked for it; at most once for a peer. Returns where its frames go. */
    Link.Receiver linked(UUID peer, Link link);

    /** Reports that {@link Transport#connect} failed. */
    void unreachable(UUID peer, String why);

    /**
     * Reports that the network has broken a connection on which the peer may have sent frames. It comes just before
     * {@link Link.Receiver#ended} or {@link #unreachable}, which alone look like a peer that has left.
     */
    void severed(UUID peer, String how);

    /**
     * Adds a non-blocking channel to the one selector that this process sleeps on. The handler gets the ready
     * operations, under the progress lock.
     */
    SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException;

    /**
     * Runs the handlers of the registered channels that are ready now, and returns their number. The engine does this
     * every few milliseconds; a transport whose frames come through channels does it in every poll.
     */
    int select();

    /** Ends the sleep that {@link Transport#readyToSleep()} announced, if any. Cheap, and safe from any thread. */
    void wakeUp();

    /** Whether the calling thread holds the progress lock. Safe from any thread. */
    boolean holdsProgressLock();
}
