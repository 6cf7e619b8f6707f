package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.io.netty.buffer.ByteBuf;
import org.mpj.internal.io.netty.buffer.ByteBufAllocator;
import org.mpj.internal.io.netty.channel.ChannelHandlerContext;
import org.mpj.internal.io.netty.channel.ChannelInboundHandlerAdapter;
import org.mpj.internal.io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import org.mpj.internal.io.netty.channel.RecvByteBufAllocator;
import org.mpj.internal.io.netty.channel.socket.ChannelOutputShutdownException;
import org.mpj.spi.Link;
import org.slf4j.LoggerFactory;

/** Cuts what a socket delivers into frames. A read goes into a chunk, behind the start of a frame that is incomplete. */
final class FrameReader extends ChannelInboundHandlerAdapter {
    /** So that one busy connection leaves time for the others. */
    private static final int READS_PER_POLL = 8;

    /** A read stops at the end of a frame this long, since the start of the next would have to be moved. */
    private static final int LONG_FRAME_BYTES = 16 << 10;

    /** Hears of the connection's end, before the receiver does. */
    interface End {
        /** A connection is {@code broken} if it was reset or fell silent, and was not closed by the peer. */
        void ended(String how, boolean broken);
    }

    private final Chunk.Pool pool;
    private final Network network;
    private Link.@Nullable Receiver receiver;
    private End onEnd = (how, broken) -> {};
    private @Nullable ChannelHandlerContext context;
    private @Nullable Chunk chunk;
    private int filled;
    private long reads;
    private @Nullable String trouble;
    private boolean broken;

    FrameReader(Chunk.Pool pool, Network network) {
        this.pool = pool;
        this.network = network;
    }

    void deliverTo(Link.Receiver receiver, End onEnd) {
        this.receiver = receiver;
        this.onEnd = onEnd;
    }

    /** How many reads have brought anything. */
    long reads() {
        return reads;
    }

    void noteBreak(String why) {
        broken = true;
        noteTrouble(why);
    }

    /** Keeps the first reason for the connection's end. */
    void noteTrouble(@Nullable String why) {
        trouble = trouble != null ? trouble : why;
    }

    /** Where Netty is to read to. */
    RecvByteBufAllocator memory() {
        return new Memory();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
    }

    /** Reads once, and delivers the frames that are complete. Returns false if the connection has ended, which Netty must see too. */
    boolean tryRead(SocketChannel socket) {
        int read;
        try {
            read = socket.read(chunk().range(filled, readLimit()));
        } catch (IOException e) {
            note(e);
            return false;
        }
        if (read > 0) {
            filled += read;
            deliver(requireNonNull(context));
        }
        releaseIfEmpty();
        return read >= 0;
    }

    private Chunk chunk() {
        if (chunk == null) {
            chunk = pool.take();
        }
        return chunk;
    }

    private int readLimit() {
        int length = filled < Chunk.LENGTH_BYTES ? 0 : chunk().bytes.getInt(0);
        return length < LONG_FRAME_BYTES ? Chunk.CAPACITY : length + 2 * Chunk.LENGTH_BYTES;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf read = (ByteBuf) message;
        filled = read.writerIndex();
        read.release();
        deliver(context);
    }

    private void deliver(ChannelHandlerContext context) {
        reads++;
        try {
            deliverFrames(chunk().bytes);
        } catch (ProtocolException e) {
            trouble = "it broke the protocol: " + e.getMessage();
            LoggerFactory.getLogger(FrameReader.class)
                    .warn("closed the connection to {}: {}", context.channel().remoteAddress(), trouble);
            stopReading(context);
        } catch (RuntimeException | Error e) {
            exceptionCaught(context, e);
        }
    }

    private void deliverFrames(ByteBuffer in) throws ProtocolException {
        int at = 0;
        while (filled - at >= Chunk.LENGTH_BYTES) {
            int length = in.getInt(at);
            if (length <= 0 || length > Chunk.MAX_FRAME_BYTES) {
                throw new ProtocolException("a frame has the absurd length " + Integer.toUnsignedString(length));
            }
            if (filled - at - Chunk.LENGTH_BYTES < length) {
                break;
            }
            requireNonNull(receiver).frame(in, at + Chunk.LENGTH_BYTES, length);
            at += Chunk.LENGTH_BYTES + length;
        }
        filled -= at;
        if (at > 0 && filled > 0) {
            in.put(0, in, at, filled);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        releaseIfEmpty();
    }

    private void releaseIfEmpty() {
        if (filled == 0 && chunk != null) {
            pool.giveBack(chunk);
            chunk = null;
        }
    }

    /** This may run in the middle of a send, so what it has to report waits for the next poll. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException failure) {
            note(failure);
            return;
        }
        // It is this process that has failed, not the peer.
        context.executor().execute(() -> {
            throw new IllegalStateException(cause);
        });
        stopReading(context);
    }

    /** Netty reports a failed write in words of its own, with the system's as the cause. */
    private void note(IOException failure) {
        if (failure instanceof ChannelOutputShutdownException || failure instanceof ClosedChannelException) {
            noteTrouble(failure.getCause() == null ? null : failure.getCause().getMessage());
        } else {
            noteBreak(Sentinel.explain(failure, network));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // channelInactive follows
    private void stopReading(ChannelHandlerContext context) {
        filled = 0;
        context.channel().config().setAutoRead(false);
        context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        String how = trouble != null ? trouble : "it closed the connection";
        onEnd.ended(how, broken);
        requireNonNull(receiver).ended(how);
    }

    private final class Memory extends DefaultMaxMessagesRecvByteBufAllocator {
        Memory() {
            super(READS_PER_POLL);
        }

        @Override
        public ExtendedHandle newHandle() {
            return new MaxMessageHandle() {
                @Override
                public int guess() {
                    return Chunk.CAPACITY;
                }

                @Override
                public ByteBuf allocate(ByteBufAllocator unused) {
                    return chunk().lend(filled);
                }

                @Override
                public void attemptedBytesRead(int room) {
                    super.attemptedBytesRead(readLimit() - filled);
                }
            };
        }
    }
}
