package org.mpj.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.fixtures.Station;
import org.mpj.net.Hello;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** A peer that has left is told from a network that has failed. */
class SeveredTest {
    private final Station listener = station();
    private final Station dialer = station();
    private final Wiretap tap = new Wiretap(listener);

    SeveredTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        dialer.close();
        listener.close();
        tap.close();
    }

    /** The sockets are the dialer's and the listener's for keep-alive, and then theirs for frames. */
    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "2, false", "3, false", "0, true", "1, true", "2, true", "3, true"})
    void aResetOfEitherConnectionMayHaveSwallowedFrames(int socket, boolean encrypted) throws IOException {
        dialer.transport.connect(tap.contact(encrypted));
        Station.pollUntil(() -> !dialer.links.isEmpty(), dialer, listener);
        dialer.offer(new byte[1]);
        dialer.link().flush();
        Station.pollUntil(() -> !listener.frames.isEmpty(), dialer, listener);
        Station victim = socket % 2 == 0 ? dialer : listener;

        reset(tap.sockets.get(socket));
        Station.pollUntil(() -> !victim.endings.isEmpty(), victim);

        assertThat(victim.severed).containsExactly(socket % 2 == 0 ? listener.id() : dialer.id());
        assertThat(victim.endings).singleElement().asString().startsWith("Connection reset");
    }

    @Test
    void aKeepAliveConnectionThatItsDialerHasAbandonedEndsNoLink() throws Exception {
        dialer.transport.connect(listener.contact());
        Station.pollUntil(() -> !dialer.links.isEmpty(), dialer, listener);
        InetSocketAddress address = AddressesTest.address(listener);
        FutureTask<byte[]> abandoned = new FutureTask<>(() -> {
            Socket socket = new Socket(address.getAddress(), address.getPort());
            byte[] challenge = socket.getInputStream().readNBytes(Handshake.CHALLENGE_BYTES);
            socket.getOutputStream()
                    .write(new Handshake(listener.secret(), listener.id())
                            .respond(
                                    challenge,
                                    Hello.of(dialer.id(), 0, false, false).toBytes()));
            byte[] welcome = socket.getInputStream().readNBytes(Handshake.WELCOME_BYTES);
            reset(socket);
            return welcome;
        });
        new Thread(abandoned).start();
        Station.pollUntil(abandoned::isDone, listener);
        listener.poll();

        dialer.offer(new byte[1]);
        dialer.link().flush();
        Station.pollUntil(() -> !listener.frames.isEmpty() || !listener.endings.isEmpty(), listener);

        assertThat(abandoned.get()).hasSize(Handshake.WELCOME_BYTES);
        assertThat(listener.endings).isEmpty();
    }

    @Test
    void aCallerThatLeavesWithoutReadingItsWelcomeHasSentNone() throws IOException {
        dialer.transport.connect(listener.contact());
        Station.pollUntil(() -> !listener.links.isEmpty(), dialer, listener);
        assertThat(dialer.links).isEmpty();

        dialer.close();
        Station.pollUntil(() -> !listener.endings.isEmpty(), listener);

        assertThat(listener.severed).isEmpty();
    }

    private static void reset(Socket socket) throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    private static Station station() throws IOException {
        return new Station(new TcpTransportProvider(), Secret.random(), Settings.fromSystemProperties());
    }
}
