package org.mpj.tcp;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.mpj.fixtures.Station;
import org.mpj.net.Addresses;
import org.mpj.net.Network;
import org.mpj.net.Sockets;
import org.mpj.spi.Contact;

/** Stands between a dialer and a listener on loopback. Of what the dialer sends, it keeps a copy and may change a byte. */
final class Wiretap implements AutoCloseable {
    /** The dialer's side of each connection, and then the listener's. The first pair is for keep-alive. */
    final List<Socket> sockets = new CopyOnWriteArrayList<>();

    /** What the dialer has sent on the connection for frames. */
    final ByteArrayOutputStream seen = new ByteArrayOutputStream();

    private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final Station listener;
    private volatile int changedOffset = -1;

    Wiretap(Station listener) throws IOException {
        this.listener = listener;
        InetSocketAddress target = AddressesTest.address(listener);
        start(() -> {
            while (true) {
                Socket dialer = server.accept();
                Socket onward = new Socket(target.getAddress(), target.getPort());
                boolean forFrames = !sockets.isEmpty();
                sockets.addAll(List.of(dialer, onward));
                start(() -> copy(dialer, onward, forFrames));
                start(() -> copy(onward, dialer, false));
            }
        });
    }

    /** The listener, at this tap's address. */
    Contact contact(boolean asIfRemote) throws IOException {
        Addresses own = new Addresses(
                List.of((InetSocketAddress) server.getLocalSocketAddress()),
                new Network(listener.settings()).loopbackId(),
                asIfRemote);
        return listener.contact().via(Addresses.TRANSPORT, own.toBytes());
    }

    /** Flips a bit of the byte at this offset of {@link #seen}, when that comes. */
    void change(int offset) {
        changedOffset = offset;
    }

    private void copy(Socket from, Socket to, boolean tapped) throws IOException {
        byte[] bytes = new byte[1 << 16];
        to.setTcpNoDelay(true);
        try {
            for (int length; (length = from.getInputStream().read(bytes)) > 0; ) {
                int index = changedOffset - seen.size();
                if (tapped) {
                    seen.write(bytes, 0, length);
                    if (index >= 0 && index < length) {
                        bytes[index] ^= 0x20;
                    }
                }
                to.getOutputStream().write(bytes, 0, length);
            }
        } catch (IOException e) {
            if (from.isClosed()) {
                return; // by the test, which decides what the other side sees
            }
        }
        to.shutdownOutput();
    }

    private static void start(Closeable work) {
        new Thread(() -> Sockets.close(work)).start();
    }

    @Override
    public void close() {
        Sockets.close(server);
        sockets.forEach(Sockets::close);
    }
}
