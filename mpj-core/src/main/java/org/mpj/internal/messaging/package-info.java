/**
 * Frames between processes. The {@code Messenger} keeps a {@code Peer} for each process and a {@code Connection} to those that it
 * talks to. It hands each frame to the {@code FrameHandler} of its kind, moves data of any length as transfers, bounds unasked
 * data by {@code Credit}, and tells {@code PeerListener}s of a peer's end. It knows nothing of tags or communicators.
 */
package org.mpj.internal.messaging;
