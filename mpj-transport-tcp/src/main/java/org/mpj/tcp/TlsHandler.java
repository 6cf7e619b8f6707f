package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.net.SocketTimeoutException;
import java.time.Duration;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.io.netty.buffer.ByteBuf;
import org.mpj.internal.io.netty.buffer.Unpooled;
import org.mpj.internal.io.netty.channel.Channel;
import org.mpj.internal.io.netty.channel.ChannelHandlerContext;
import org.mpj.internal.io.netty.handler.ssl.SslHandler;

/**
 * Netty's TLS, which never waits without end.
 *
 * <p>A record's length is checked only once the whole record has come. If that length has been enlarged on the way, and the sender
 * has nothing more to say, the receiver would wait for ever. It cannot set a time limit, since a sender may be stopped in the middle
 * of a record. So it asks the sender for padding, which completes any record and so reveals the damage.
 */
@SuppressWarnings("FutureReturnValueIgnored") // if a write fails, the connection has ended anyway
final class TlsHandler extends SslHandler {
    // Words that stand in the encrypted stream in place of a frame's length.
    private static final int PADDING = -2;
    private static final int PADDING_REQUEST = -3;

    /** More than the two bytes of a record's length can express. */
    private static final int PADDING_BYTES = 1 << 16;

    private final Duration handshakeLimit;
    private @Nullable ChannelHandlerContext context;
    private long checksInHandshake;
    private int checksWithoutBytes;

    TlsHandler(SSLEngine engine, Duration handshakeLimit) {
        super(engine);
        this.handshakeLimit = handshakeLimit;
        setHandshakeTimeoutMillis(0); // the event loop has no timers
    }

    @Override
    public void channelRead(ChannelHandlerContext reading, Object bytes) throws Exception {
        checksWithoutBytes = 0;
        super.channelRead(reading, bytes);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) throws Exception {
        context = added;
        super.handlerAdded(added);
    }

    /** Called about once a second. Counting the calls leaves out a pause of this process. */
    void checkProgress() {
        if (!handshakeFuture().isDone()) {
            if (++checksInHandshake > handshakeLimit.toSeconds()) {
                requireNonNull(context)
                        .fireExceptionCaught(new SocketTimeoutException(
                                "TLS did not start in " + handshakeLimit.toSeconds() + " s (mpj.connect.timeout)"));
            }
        } else if (actualReadableBytes() > 0 && ++checksWithoutBytes == 2) {
            send(PADDING_REQUEST, 1);
        }
    }

    /** Returns whether the word is one of this class's. */
    boolean takeMarker(int word) {
        if (word == PADDING_REQUEST) {
            send(PADDING, PADDING_BYTES / Integer.BYTES);
        }
        return word == PADDING_REQUEST || word == PADDING;
    }

    private void send(int word, int times) {
        ByteBuf words = Unpooled.buffer(times * Integer.BYTES);
        for (int i = 0; i < times; i++) {
            words.writeIntLE(word);
        }
        Channel channel = requireNonNull(context).channel();
        channel.eventLoop().execute(() -> channel.writeAndFlush(words)); // not from within a read
    }
}
