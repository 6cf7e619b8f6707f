package org.mpj.tcp;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.UUID;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.io.netty.buffer.ByteBuf;
import org.mpj.internal.io.netty.buffer.Unpooled;
import org.mpj.internal.io.netty.channel.ChannelConfig;
import org.mpj.internal.io.netty.channel.ChannelFuture;
import org.mpj.internal.io.netty.channel.ChannelFutureListener;
import org.mpj.internal.io.netty.channel.ChannelHandlerContext;
import org.mpj.internal.io.netty.channel.ChannelId;
import org.mpj.internal.io.netty.channel.ChannelInboundHandlerAdapter;
import org.mpj.internal.io.netty.channel.socket.nio.NioSocketChannel;
import org.mpj.internal.io.netty.handler.codec.DecoderException;
import org.mpj.net.Hello;
import org.mpj.net.Tls;

/**
 * A link between hosts: a Netty channel whose pipeline is a {@link TlsHandler}, unless encryption is off, and then the handler
 * that passes bytes to the {@link FrameReader}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // every failure ends the channel, and the last handler reports that
final class NettyLink extends TcpLink {
    /** So that one busy connection leaves time for the others. */
    private static final int READS_PER_POLL = 8;

    private final ThreadlessEventLoop loop;
    private final NioSocketChannel channel;
    private final @Nullable TlsHandler tls;
    private final ChannelFutureListener onWritten = this::writeEnded;
    private int reads;

    /** @param theirs the peer's hello */
    NettyLink(TcpTransport transport, UUID peer, SocketChannel socket, Hello theirs, boolean dialed) {
        super(transport, peer, socket);
        this.loop = transport.eventLoop();
        this.tls = theirs.withTls()
                ? new TlsHandler(Tls.engine(theirs, dialed), transport.network.handshakeTimeout())
                : null;
        this.channel = new NioSocketChannel(socket) {
            @Override
            protected ChannelId newId() {
                return new PeerChannelId(peer);
            }
        };
    }

    @Override
    protected void register() throws IOException {
        ChannelConfig config = channel.config();
        config.setAutoClose(false); // after a failed write, what the peer sent is still to be read
        config.setAllocator(loop.buffers);
        config.setRecvByteBufAllocator(loop.buffers.forReads(tls != null, READS_PER_POLL));
        if (tls != null) {
            channel.pipeline().addLast(tls);
        }
        channel.pipeline().addLast(new FrameDecoder());
        ChannelFuture registered = loop.register(channel);
        if (!registered.isSuccess()) {
            throw new IOException("Netty did not take a connection", registered.cause());
        }
    }

    @Override
    protected void write(ByteBuffer bytes) {
        channel.writeAndFlush(Unpooled.wrappedBuffer(bytes)).addListener(onWritten);
    }

    /** Netty reports a failed write in words of its own, with the system's as the cause. */
    private void writeEnded(ChannelFuture write) {
        if (!write.isSuccess() && write.cause().getCause() instanceof IOException cause) {
            recordEndReason(cause.getMessage());
        }
        written();
    }

    @Override
    int read() {
        int before = reads;
        if (channel.isOpen()) {
            channel.unsafe().read();
        }
        return reads - before;
    }

    @Override
    void checkDeadlines() {
        if (tls != null) {
            tls.checkProgress();
        }
    }

    @Override
    void takeMarker(int word) throws ProtocolException {
        if (tls == null || !tls.takeMarker(word)) {
            super.takeMarker(word);
        }
    }

    /** It sends no close_notify: the engine's own goodbye, which is encrypted, tells an orderly end from a stream that was cut short. */
    @Override
    protected void shutdownOutput() {
        channel.shutdownOutput();
    }

    @Override
    protected void close() {
        if (channel.isOpen()) {
            channel.pipeline().firstContext().close(); // past TLS, as above
        }
    }

    private final class FrameDecoder extends ChannelInboundHandlerAdapter {
        private boolean failed;

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) throws ProtocolException {
            ByteBuf bytes = (ByteBuf) message;
            reads++;
            try {
                while (bytes.isReadable() && !failed) {
                    ByteBuffer room = reader().room();
                    int length = Math.min(room.remaining(), bytes.readableBytes());
                    bytes.readBytes(room.limit(room.position() + length));
                    reader().received(length);
                }
            } finally {
                bytes.release();
            }
        }

        /** This may run in the middle of a send, so what it has to report waits for the next poll. */
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
            Throwable cause =
                    thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
            failed = true;
            if (cause instanceof ProtocolException violation) {
                closeForViolation(violation);
            } else if (cause instanceof SSLException failure) {
                recordNetworkFailure(Tls.explain(failure));
            } else if (cause instanceof SocketTimeoutException failure) {
                recordNetworkFailure(String.valueOf(failure.getMessage()));
            } else if (cause instanceof IOException failure) {
                recordNetworkFailure(transport.network.explain(failure));
            } else { // It is this process that has failed, not the peer.
                loop.execute(() -> {
                    throw new IllegalStateException(cause);
                });
            }
            close();
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            loop.execute(NettyLink.this::ended); // outside the pipeline, which would swallow what the engine throws
        }
    }

    /** Netty's own ids take a look at every network interface, and a warning where none has a hardware address. */
    private record PeerChannelId(UUID peer) implements ChannelId {
        @Override
        public String asShortText() {
            return peer.toString();
        }

        @Override
        public String asLongText() {
            return peer.toString();
        }

        @Override
        public int compareTo(ChannelId other) {
            return asLongText().compareTo(other.asLongText());
        }
    }
}
