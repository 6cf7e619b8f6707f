/**
 * Frames over TCP.
 *
 * <p>The {@code ConnectionManager} dials and admits peers through {@code org.mpj.net}, and settles which of two crossing
 * connections stays. That connection becomes a {@code LoopbackLink} within a host, and a {@code NettyLink} between hosts. Netty has
 * no thread here: whoever holds the progress lock runs the {@code ThreadlessEventLoop}.
 */
package org.mpj.tcp;
