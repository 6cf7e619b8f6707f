package com.example.unix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import org.mpj.spi.Link;

/** Reads what a {@link Writer} wrote. */
final class Reader {
    private final ByteBuffer unread =
            ByteBuffer.allocate(4 * Writer.MAX_FRAME_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final SocketChannel socket;
    private final Function<Path, Link.Receiver> onGreeting;
    private final Consumer<Path> onEnd;
    private Path peer;
    private Link.Receiver receiver;

    Reader(SocketChannel socket, Function<Path, Link.Receiver> onGreeting, Consumer<Path> onEnd) {
        this.socket = socket;
        this.onGreeting = onGreeting;
        this.onEnd = onEnd;
    }

    void read() {
        try {
            if (socket.read(unread) < 0) {
                throw new EOFException();
            }
            int at = 0;
            while (at + Integer.BYTES <= unread.position()
                    && at + Integer.BYTES + unread.getInt(at) <= unread.position()) {
                int bytes = unread.getInt(at);
                deliver(at + Integer.BYTES, bytes);
                at += Integer.BYTES + bytes;
            }
            unread.flip().position(at).compact();
        } catch (IOException e) {
            end();
        }
    }

    private void deliver(int index, int bytes) throws IOException {
        if (peer == null) {
            peer = Path.of(UTF_8.decode(unread.slice(index, bytes)).toString());
            receiver = onGreeting.apply(peer);
        } else if (receiver != null) {
            receiver.frame(unread, index, bytes);
        }
    }

    private void end() {
        if (receiver != null) {
            onEnd.accept(peer);
            receiver.ended("closed its socket");
        }
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
