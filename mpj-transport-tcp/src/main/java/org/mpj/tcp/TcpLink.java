package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.net.Sockets;
import org.mpj.spi.Link;
import org.slf4j.LoggerFactory;

/** A connection whose handshake has passed. Frames are packed into a chunk. While that chunk is being written, the link is full. */
abstract class TcpLink implements Link {
    final UUID peer;
    protected final SocketChannel socket;
    protected final TcpTransport transport;

    private Link.@Nullable Receiver receiver;
    private @Nullable FrameReader reader;
    private @Nullable Chunk chunk;
    private int filled;
    private boolean writing;
    private boolean shutDown;

    /** The first reason for the connection's end. */
    private @Nullable String endReason;

    /** Whether the network has ended the connection, and not the peer. */
    private boolean networkFailed;

    TcpLink(TcpTransport transport, UUID peer, SocketChannel socket) {
        this.transport = transport;
        this.peer = peer;
        this.socket = socket;
    }

    /** Starts to wait for bytes. */
    protected abstract void register() throws IOException;

    /** Sends the bytes, and calls {@link #written()} once the socket has taken or refused them all. */
    protected abstract void write(ByteBuffer bytes);

    /** Reads what has arrived, without asking the selector. Returns how many reads brought anything. */
    abstract int read();

    /** Closes the sending half. The peer answers by closing, and a read sees that. */
    protected abstract void shutdownOutput();

    /** Closes the socket, and calls {@link #ended()} within this poll. */
    protected abstract void close();

    /** Called about once a second, once any link leaves the host. */
    void checkDeadlines() {}

    final void start() throws IOException {
        register();
        receiver = transport.endpoint.linked(peer, this);
        reader = new FrameReader(transport.chunks, this, receiver);
    }

    protected final FrameReader reader() {
        return requireNonNull(reader);
    }

    /** Whether it is waiting for the socket to take more. */
    final boolean isStalled() {
        return writing;
    }

    @Override
    public final int maxFrameBytes() {
        return Chunk.MAX_FRAME_BYTES;
    }

    @Override
    public final boolean prefersBatches() {
        return true;
    }

    @Override
    public final @Nullable ByteBuffer claim(int bytes) {
        if (filled + Chunk.LENGTH_BYTES + bytes > Chunk.CAPACITY) {
            flush();
        }
        if (writing) {
            return null;
        } else if (chunk == null) {
            chunk = transport.chunks.take();
        }
        return chunk.bytes.putInt(filled, bytes).position(filled + Chunk.LENGTH_BYTES);
    }

    @Override
    public final void commit() {
        filled += Chunk.LENGTH_BYTES + requireNonNull(chunk).bytes.getInt(filled);
    }

    @Override
    public final void flush() {
        if (filled > 0) {
            ByteBuffer bytes = requireNonNull(chunk).range(0, filled);
            filled = 0;
            writing = true;
            write(bytes);
        }
    }

    protected final void written() {
        writing = false;
        transport.chunks.giveBack(requireNonNull(chunk));
        chunk = null;
        if (shutDown) {
            shutdownOutput();
        }
    }

    @Override
    public final void shutdown() {
        flush();
        shutDown = true;
        if (!writing) {
            shutdownOutput();
        }
    }

    /** Takes a word that stands where a frame's length is due, and is no valid length. */
    void takeMarker(int word) throws ProtocolException {
        throw new ProtocolException("a frame has the absurd length " + Integer.toUnsignedString(word));
    }

    /**
     * Delivers what has arrived, and then ends the link for this reason. The peer gets a reset, since an orderly end would wait
     * behind bytes that are unacknowledged.
     */
    final void cut(String why) {
        recordNetworkFailure(why);
        int reads;
        do {
            reads = read();
        } while (reads > 0);
        Sockets.resetOnClose(socket);
        close();
    }

    /** A failed write ends nothing: what the peer sent before it went is still to be read. */
    protected final void recordEndReason(@Nullable String why) {
        endReason = endReason != null ? endReason : why;
    }

    protected final void recordNetworkFailure(String why) {
        networkFailed = true;
        recordEndReason(why);
    }

    protected final void closeForViolation(ProtocolException violation) {
        endReason = "it broke the protocol: " + violation.getMessage();
        LoggerFactory.getLogger(TcpLink.class)
                .warn("closed the connection to {}: {}", socket.socket().getRemoteSocketAddress(), endReason);
        close();
    }

    protected final void ended() {
        String how = endReason != null ? endReason : "it closed the connection";
        transport.remove(this);
        if (networkFailed) {
            transport.endpoint.severed(peer, how);
        }
        requireNonNull(receiver).ended(how);
    }
}
