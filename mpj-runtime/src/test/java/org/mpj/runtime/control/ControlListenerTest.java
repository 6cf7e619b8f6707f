package org.mpj.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.mpj.net.Hello;
import org.mpj.net.Sockets;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;

/** The limits on strangers are those of every listener, and have their tests beside that. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ControlListenerTest {
    private final Secret secret = Secret.random();
    private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
    private ControlListener listener;
    private InetSocketAddress address;

    /** Answers a rank's first message with its number. */
    @BeforeEach
    void listen() throws IOException {
        ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 512);
        address = (InetSocketAddress) server.getLocalAddress();
        listener = new ControlListener(
                List.of(server),
                secret,
                true,
                connection -> {
                    connection.receive(ControlMessage.class);
                    connection.send(ControlMessage.class, new ControlMessage.Abort(connection.processNumber()));
                    connection.close();
                },
                log::add);
        listener.start(log::add);
    }

    @AfterEach
    void close() {
        listener.close();
    }

    @Test
    void garbageIsTurnedAway() throws Exception {
        try (Socket stranger = connect()) {
            stranger.getOutputStream().write("GET / HTTP/1.1\r\n".getBytes(StandardCharsets.US_ASCII));
            assertClosed(stranger, "does not speak MPJ's protocol");
        }
        assertARankGetsIn();
        assertThat(log).isEmpty();
    }

    @Test
    void anotherSecretIsTurnedAway() throws Exception {
        RankEnvironment foreign = new RankEnvironment(0, 0, address, Secret.random());

        assertThatThrownBy(() -> ControlConnection.toAgent(foreign)).isInstanceOf(IOException.class);
        assertThat(log.take()).contains("does not know the job's secret");
        assertARankGetsIn();
    }

    @Test
    void anAbsurdLengthClosesEvenAProvenConnection() throws Exception {
        try (Socket socket = connect()) {
            byte[] challenge = socket.getInputStream().readNBytes(Handshake.CHALLENGE_BYTES);
            socket.getOutputStream()
                    .write(ControlConnection.credentials(secret, true)
                            .handshake()
                            .respond(
                                    challenge,
                                    Hello.of(new UUID(0, 0), 0, true, false).toBytes()));
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(4).putInt(Integer.MAX_VALUE).array());
            assertClosed(socket, "the length 2147483647");
        }
        assertARankGetsIn();
        assertThat(log).isEmpty();
    }

    @Test
    void silentStrangersGiveWayToARank() throws Exception {
        List<Socket> strangers = new ArrayList<>();
        try {
            while (strangers.size() < 200) {
                strangers.add(connect());
            }
            assertARankGetsIn();
            assertClosed(strangers.get(0), "did not prove the job's secret in time");
        } finally {
            strangers.forEach(Sockets::close);
        }
    }

    @Test
    void anInterruptedThreadLeavesARanksConnectionOpen() throws IOException {
        try (ControlConnection rank = ControlConnection.toAgent(new RankEnvironment(3, 3, address, secret))) {
            Thread.currentThread().interrupt();
            rank.send(ControlMessage.class, new ControlMessage.Left());

            assertThat(Thread.interrupted()).isTrue();
            assertThat(rank.receive(ControlMessage.class)).isEqualTo(new ControlMessage.Abort(3));
        }
    }

    @Test
    void thePortIsFreeOnceCloseReturns() {
        listener.close();

        assertThatThrownBy(this::connect).isInstanceOf(ConnectException.class);
    }

    private Socket connect() throws IOException {
        return new Socket(address.getAddress(), address.getPort());
    }

    private void assertClosed(Socket socket, String why) throws Exception {
        socket.getInputStream().readAllBytes();
        assertThat(log.take()).contains(why);
    }

    private void assertARankGetsIn() throws IOException {
        try (ControlConnection rank = ControlConnection.toAgent(new RankEnvironment(7, 7, address, secret))) {
            rank.send(ControlMessage.class, new ControlMessage.Left());
            assertThat(rank.receive(ControlMessage.class)).isEqualTo(new ControlMessage.Abort(7));
        }
    }
}
