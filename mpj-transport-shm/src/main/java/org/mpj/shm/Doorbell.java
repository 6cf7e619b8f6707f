package org.mpj.shm;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import org.mpj.spi.Endpoint;

/** Wakes a process that sleeps in its selector, with a datagram on loopback. What a datagram holds is never looked at. */
final class Doorbell implements Closeable {
    private static final int MAX_SIGNALS_PER_POLL = 64;

    private final DatagramChannel channel = DatagramChannel.open();
    private final ByteBuffer datagram = ByteBuffer.allocateDirect(1);
    private final int port;

    Doorbell(Endpoint endpoint) throws IOException {
        try {
            channel.bind(at(0)).configureBlocking(false);
            port = ((InetSocketAddress) channel.getLocalAddress()).getPort();
            endpoint.register(channel, SelectionKey.OP_READ, readyOps -> drain());
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    int port() {
        return port;
    }

    static InetSocketAddress at(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    void signal(InetSocketAddress other) {
        try {
            channel.send(datagram.clear(), other);
        } catch (IOException e) {
            // The sleeper wakes by itself within a quarter of a second.
        }
    }

    private void drain() {
        try {
            int signals = 0;
            while (signals < MAX_SIGNALS_PER_POLL && channel.receive(datagram.clear()) != null) {
                signals++;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
