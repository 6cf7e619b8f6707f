/**
 * Matched messages, by the eager and the rendezvous protocol.
 *
 * <p>A short message goes from {@code Context.trySend} straight into a frame, and any other is a {@code Send} that queues on the
 * peer's connection. On the other side {@code MessageFrames} decodes the frame, and asks the {@code Context}'s {@code Matcher} for a
 * posted {@code Receive}. If there is none, an {@code UnexpectedMessage} waits there for a later one.
 */
package org.mpj.internal.p2p;
