package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.io.netty.buffer.Unpooled;
import org.mpj.internal.io.netty.channel.ChannelConfig;
import org.mpj.internal.io.netty.channel.ChannelFuture;
import org.mpj.internal.io.netty.channel.ChannelId;
import org.mpj.internal.io.netty.channel.ChannelOption;
import org.mpj.internal.io.netty.channel.WriteBufferWaterMark;
import org.mpj.internal.io.netty.channel.socket.nio.NioSocketChannel;
import org.mpj.spi.Link;

/**
 * A proven connection. Frames are packed into a chunk. While the socket has not taken all of that chunk, the link is full.
 *
 * <p>The caller tries the socket itself first, which allocates nothing and gives the JIT compiler far less to do. Netty takes over
 * whatever has to wait, has failed or ends the connection.
 */
final class TcpLink implements Link {
    /** Netty's own ids take a look at every network interface, and a warning where none has a hardware address. */
    private record Id(UUID peer) implements ChannelId {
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

    final UUID peer;

    private final SocketChannel socket;
    private final NioSocketChannel channel;
    private final Chunk.Pool pool;
    private final FrameReader reader;

    /** The chunk that is being filled, or that Netty is writing. */
    private @Nullable Chunk chunk;

    private int filled;

    TcpLink(UUID peer, SocketChannel socket, Chunk.Pool pool, Network network) {
        this.peer = peer;
        this.socket = socket;
        this.channel = new NioSocketChannel(socket) {
            @Override
            protected ChannelId newId() {
                return new Id(peer);
            }
        };
        this.pool = pool;
        this.reader = new FrameReader(pool, network);
    }

    void start(CallerEventLoop loop, Link.Receiver receiver, FrameReader.End onEnd) {
        ChannelConfig config = channel.config();
        config.setOption(ChannelOption.TCP_NODELAY, true);
        // A failed write must not close the socket: what the peer sent before it went is still to be read.
        config.setAutoClose(false);
        config.setWriteBufferWaterMark(new WriteBufferWaterMark(2 * Chunk.CAPACITY, 2 * Chunk.CAPACITY));
        config.setRecvByteBufAllocator(reader.memory());
        reader.deliverTo(receiver, onEnd);
        channel.pipeline().addLast(reader);
        ChannelFuture registered = loop.register(channel);
        if (!registered.isSuccess()) {
            throw new IllegalStateException("Netty did not take a connection", registered.cause());
        }
    }

    /** Reads what has arrived, without asking the selector. Returns how much happened. */
    int read() {
        long before = reader.reads();
        if (socket.isOpen() && !reader.tryRead(socket)) {
            channel.unsafe().read();
        }
        return (int) (reader.reads() - before);
    }

    /** Whether it is waiting for the socket to take more. */
    boolean isStalled() {
        return chunk != null && chunk.isLent();
    }

    @Override
    public int maxFrameBytes() {
        return Chunk.MAX_FRAME_BYTES;
    }

    @Override
    public boolean prefersBatches() {
        return true;
    }

    @Override
    public @Nullable ByteBuffer claim(int bytes) {
        if (filled + Chunk.LENGTH_BYTES + bytes > Chunk.CAPACITY) {
            flush();
        }
        if (chunk == null) {
            chunk = pool.take();
        } else if (chunk.isLent()) {
            return null;
        }
        return chunk.bytes.putInt(filled, bytes).position(filled + Chunk.LENGTH_BYTES);
    }

    @Override
    public void commit() {
        filled += Chunk.LENGTH_BYTES + requireNonNull(chunk).bytes.getInt(filled);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // a void promise passes a failure to the reader
    public void flush() {
        Chunk full = chunk;
        if (full == null || filled == 0) {
            return;
        }
        int written = 0;
        try {
            written = socket.write(full.range(0, filled));
        } catch (IOException e) {
            reader.noteTrouble(e.getMessage());
        }
        if (written < filled) {
            channel.writeAndFlush(full.lend(filled).readerIndex(written), channel.voidPromise());
        }
        filled = 0;
        if (!full.isLent()) {
            chunk = null;
            pool.giveBack(full);
        }
    }

    /** Closes the sending half once all is written. The peer answers by closing, and the reader sees that. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // if either step fails, the connection has ended anyway
    public void shutdown() {
        flush();
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> channel.shutdownOutput());
    }

    /**
     * Delivers what has arrived, and then ends the link for this reason. The peer may still hear this host, and then
     * has no sentinel left. It gets a reset, since an orderly end would wait behind bytes that await their receipt.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // the reader reports the end
    void cut(String why) {
        reader.noteBreak(why);
        int reads;
        do {
            reads = read();
        } while (reads > 0);
        Greeting.resetOnClose(socket);
        channel.close();
    }

    /** Closes the socket, and reports nothing. */
    void drop() {
        channel.unsafe().closeForcibly();
    }
}
