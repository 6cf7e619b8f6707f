/**
 * Frames over TCP.
 *
 * <p>A connection starts as a {@code Greeting} on a plain socket. The {@code Switchboard} checks its proof and settles
 * which of two crossing connections stays. Only then does Netty get the socket, as a {@code TcpLink}; so a rank that
 * talks to nobody over TCP never pays for starting Netty. Netty has no thread here: whoever holds the progress lock runs
 * the {@code CallerEventLoop}.
 */
package org.mpj.tcp;
