package org.mpj.runtime.control;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ControlListenerTest {
    private final Secret secret = Secret.random();
    private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
    private ControlListener listener;
    private InetSocketAddress address;

    @AfterEach
    void close() throws IOException {
        listener.close();
    }

    @Test
    void garbageIsTurnedAway() throws Exception {
        listen(4, Duration.ofMinutes(1));
        try (Socket stranger = connect()) {
            stranger.getOutputStream().write("GET / HTTP/1.1\r\n".getBytes(US_ASCII));

            assertClosed(stranger, "does not speak MPJ's protocol");
        }
        assertARankGetsIn();
    }

    @Test
    void anotherVersionIsTurnedAway() throws Exception {
        listen(4, Duration.ofMinutes(1));
        try (Socket stranger = connect()) {
            stranger.getOutputStream()
                    .write(ByteBuffer.allocate(8)
                            .put("MPJ!".getBytes(US_ASCII))
                            .putInt(99)
                            .array());

            assertClosed(stranger, "version 99");
        }
        assertARankGetsIn();
    }

    @Test
    void anotherSecretIsTurnedAway() throws Exception {
        listen(4, Duration.ofMinutes(1));
        RankEnvironment foreign = new RankEnvironment(0, 0, address, Secret.random());

        assertThatThrownBy(() -> ControlConnection.dial(foreign)).isInstanceOf(IOException.class);

        assertThat(log.poll(10, TimeUnit.SECONDS)).contains("does not know the job's secret");
        assertARankGetsIn();
    }

    @Test
    void anAbsurdLengthClosesEvenAProvenConnection() throws Exception {
        listen(4, Duration.ofMinutes(1));
        try (Socket socket = connect()) {
            byte[] challenge = socket.getInputStream().readNBytes(Handshake.CHALLENGE_BYTES);
            socket.getOutputStream()
                    .write(new Handshake(secret, new UUID(-1, -1)).respond(challenge, new UUID(0, 0), (byte) 0));
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(4).putInt(Integer.MAX_VALUE).array());
            assertClosed(socket, "the length 2147483647");
        }
        assertARankGetsIn();
    }

    @Test
    void silenceIsLimitedInTime() throws Exception {
        listen(4, Duration.ofMillis(100));
        try (Socket stranger = connect()) {
            assertClosed(stranger, "no proof in time");
        }
    }

    @Test
    void theOldestStrangerGivesWayToARank() throws Exception {
        listen(1, Duration.ofMinutes(1));
        try (Socket stranger = connect()) {
            assertThat(stranger.getInputStream().read()).isEqualTo('M');
            try (Socket later = connect()) {
                assertClosed(stranger, "too many connections");
                assertThat(later.getInputStream().read()).isEqualTo('M');
                try (ControlConnection rank = ControlConnection.dial(new RankEnvironment(3, 3, address, secret))) {
                    rank.send(ControlMessage.class, new ControlMessage.Left());

                    assertThat(rank.receive(ControlMessage.class)).isEqualTo(new ControlMessage.Abort(3));
                }
            }
        }
    }

    /** Answers a rank's first message with its rank. */
    private void listen(int maxUnproven, Duration timeToProve) throws IOException {
        ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        address = (InetSocketAddress) server.getLocalSocketAddress();
        listener = new ControlListener(server, secret, maxUnproven, timeToProve);
        listener.start(
                connection -> {
                    connection.receive(ControlMessage.class);
                    connection.send(ControlMessage.class, new ControlMessage.Abort(connection.dialer()));
                    connection.close();
                },
                log::add);
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket();
        socket.connect(address);
        return socket;
    }

    private void assertClosed(Socket socket, String why) throws Exception {
        socket.getInputStream().readAllBytes();
        assertThat(log.poll(10, TimeUnit.SECONDS)).contains(why);
    }

    private void assertARankGetsIn() throws IOException {
        try (ControlConnection rank = ControlConnection.dial(new RankEnvironment(7, 7, address, secret))) {
            rank.send(ControlMessage.class, new ControlMessage.Left());
            assertThat(rank.receive(ControlMessage.class)).isEqualTo(new ControlMessage.Abort(7));
        }
        assertThat(log).as("further log lines").isEmpty();
    }
}
