package org.mpj.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.mpj.fixtures.Station;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** A TCP connection that ends before its first frame: a peer that has left is told from a network that has failed. */
class SeveredTest {
    private static final byte FOR_FRAMES = 0;

    @Test
    void aResetMayHaveSwallowedFrames() throws Exception {
        UUID peer = UUID.randomUUID();
        try (Station listener = station();
                Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
            InetSocketAddress address = AddressesTest.address(listener);
            FutureTask<byte[]> welcome = new FutureTask<>(() -> {
                socket.connect(address);
                byte[] challenge = socket.getInputStream().readNBytes(Handshake.CHALLENGE_BYTES);
                socket.getOutputStream()
                        .write(new Handshake(listener.secret(), listener.id()).respond(challenge, peer, FOR_FRAMES));
                return socket.getInputStream().readNBytes(Handshake.WELCOME_BYTES);
            });
            new Thread(welcome).start();
            Station.pollUntil(welcome::isDone, listener);
            assertThat(welcome.get()).hasSize(Handshake.WELCOME_BYTES);

            socket.setSoLinger(true, 0);
            socket.close();
            Station.pollUntil(() -> !listener.endings.isEmpty(), listener);

            assertThat(listener.severed).containsExactly(peer);
        }
    }

    @Test
    void aCallerThatLeavesWithoutReadingItsWelcomeHasSentNone() throws IOException {
        try (Station listener = station();
                Station caller = station()) {
            caller.transport.connect(listener.contact());
            Station.pollUntil(() -> !listener.links.isEmpty(), caller, listener);
            assertThat(caller.links).isEmpty();

            caller.close();
            Station.pollUntil(() -> !listener.endings.isEmpty(), listener);

            assertThat(listener.severed).isEmpty();
        }
    }

    private static Station station() throws IOException {
        return new Station(new TcpTransportProvider(), Secret.random(), Settings.fromSystemProperties());
    }
}
