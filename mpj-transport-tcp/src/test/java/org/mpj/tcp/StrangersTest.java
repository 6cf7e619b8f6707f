package org.mpj.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.fixtures.Station;
import org.mpj.net.Hello;
import org.mpj.spi.Contact;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;
import org.slf4j.LoggerFactory;

/** A TCP listener turns away whoever cannot prove the secret, says so once, and goes on serving its job. */
class StrangersTest {
    private final Logger logger = (Logger) LoggerFactory.getLogger("org.mpj");
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private final Secret secret = Secret.random();
    private final List<AutoCloseable> open = new ArrayList<>();
    private Station listener;

    @BeforeEach
    void start() throws IOException {
        log.start();
        logger.addAppender(log);
        logger.setAdditive(false);
        listener = station(Settings.fromSystemProperties());
    }

    @AfterEach
    void stop() throws Exception {
        logger.detachAppender(log);
        logger.setAdditive(true);
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    @Test
    void itListensOnLoopbackOnly() throws IOException {
        assertThat(address().getAddress().isLoopbackAddress()).isTrue();
    }

    @Test
    void garbage() throws IOException {
        SocketChannel socket = call();
        socket.write(ByteBuffer.wrap("GET / HTTP/1.1\r\n".getBytes(StandardCharsets.US_ASCII)));
        assertTurnedAway(socket, "does not speak MPJ's protocol");
    }

    @Test
    void anotherVersion() throws IOException {
        SocketChannel socket = call();
        socket.write(ByteBuffer.wrap(read(socket, Handshake.PREAMBLE_BYTES)).putInt(4, 99));
        assertTurnedAway(socket, "protocol version 99");
    }

    @Test
    void anotherSecret() throws IOException {
        SocketChannel socket = call();
        respond(socket, Secret.random(), 0);
        assertTurnedAway(socket, "does not know the job's secret");
        assertThat(listener.links).hasSize(1);
    }

    @Test
    void aResponseThatWasMadeForAnotherConnection() throws IOException {
        byte[] challenge = read(call(), Handshake.CHALLENGE_BYTES);
        SocketChannel socket = call();
        socket.write(ByteBuffer.wrap(new Handshake(secret, listener.id()).respond(challenge, hello(0))));
        assertTurnedAway(socket, "does not know the job's secret");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1, -2, Integer.MAX_VALUE})
    void anAbsurdLength(int length) throws IOException {
        SocketChannel keepAlive = call();
        respond(keepAlive, secret, 0);
        read(keepAlive, Handshake.WELCOME_BYTES);
        SocketChannel socket = call();
        respond(socket, secret, 1);
        read(socket, Handshake.WELCOME_BYTES);
        socket.write(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(0, length));
        assertTurnedAway(socket, "absurd length");
    }

    @Test
    void aCrowdOfSilentCallersDoesNotKeepARankOut() throws IOException {
        for (int i = 0; i < 300; i++) {
            call();
        }
        assertServesItsJob();
        assertThat(log.list)
                .isNotEmpty()
                .allMatch(event -> event.getFormattedMessage().endsWith("in time"));
    }

    @Test
    void aRankDoesNotTrustAListenerOfAnotherJob() throws IOException {
        Station dialer = station(Settings.fromSystemProperties());
        dialer.transport.connect(new Contact(
                listener.id(),
                "here",
                Secret.random(),
                listener.settings(),
                Map.of("tcp", listener.transport.address(false))));
        Station.pollUntil(() -> !dialer.endings.isEmpty(), dialer, listener);
        assertThat(dialer.links).isEmpty();
        assertThat(listener.links).isEmpty();
    }

    @Test
    void aListenerThatNeverAnswersIsGivenUpOn() throws IOException {
        Station dialer = station(Settings.fromSystemProperties().with("mpj.connect.timeout", 1));
        dialer.transport.connect(listener.contact());
        Station.pollUntil(() -> !dialer.endings.isEmpty(), dialer);
        assertThat(dialer.endings.get(0)).contains(":" + address().getPort(), "no answer in 1 s");
    }

    private Station station(Settings settings) throws IOException {
        Station station = new Station(new TcpTransportProvider(), secret, settings);
        open.add(station);
        return station;
    }

    private InetSocketAddress address() throws IOException {
        return AddressesTest.address(listener);
    }

    private SocketChannel call() throws IOException {
        SocketChannel socket = SocketChannel.open(address());
        open.add(socket);
        socket.configureBlocking(false);
        return socket;
    }

    private void respond(SocketChannel socket, Secret key, long number) throws IOException {
        byte[] challenge = read(socket, Handshake.CHALLENGE_BYTES);
        socket.write(ByteBuffer.wrap(new Handshake(key, listener.id()).respond(challenge, hello(number))));
    }

    private static byte[] hello(long number) {
        return Hello.of(new UUID(0, 1), number, false, false).toBytes();
    }

    /** Reads this many bytes, or fewer if the connection ends. */
    private byte[] read(SocketChannel socket, int count) {
        ByteBuffer bytes = ByteBuffer.allocate(count);
        Station.pollUntil(
                () -> {
                    try {
                        return socket.read(bytes) < 0 || !bytes.hasRemaining();
                    } catch (IOException reset) {
                        return true;
                    }
                },
                listener);
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    private void assertTurnedAway(SocketChannel socket, String reason) throws IOException {
        assertThat(read(socket, 1000).length).isLessThanOrEqualTo(Handshake.CHALLENGE_BYTES);
        assertServesItsJob();
        assertThat(log.list)
                .singleElement()
                .matches(event -> event.getFormattedMessage().contains(reason), reason);
    }

    private void assertServesItsJob() throws IOException {
        Station rank = station(Settings.fromSystemProperties());
        listener.endings.clear();
        rank.transport.connect(listener.contact());
        Station.pollUntil(() -> !rank.links.isEmpty(), rank, listener);
        listener.endings.clear();
        rank.offer(new byte[] {42});
        rank.link().flush();
        Station.pollUntil(() -> !listener.frames.isEmpty(), rank, listener);
        assertThat(listener.frames).containsExactly(new byte[] {42});
    }
}
