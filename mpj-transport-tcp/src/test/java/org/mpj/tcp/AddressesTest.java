package org.mpj.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.mpj.fixtures.Station;
import org.mpj.net.Addresses;
import org.mpj.net.Network;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** Which of a peer's addresses a TCP transport uses. Nothing here is sent to any address but loopback. */
class AddressesTest {
    private static final Settings DEFAULTS = Settings.fromSystemProperties();

    private final List<AutoCloseable> open = new ArrayList<>();

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    @Test
    void theRealAddressWinsOverASilentListenerAndAnotherJobs() throws IOException {
        Station peer = station(DEFAULTS);
        Station stranger = station(DEFAULTS);
        Station dialer = station(DEFAULTS);
        dialer.transport.connect(at(peer, silent(), address(stranger), address(peer)));
        Station.pollUntil(() -> !dialer.links.isEmpty() && !peer.links.isEmpty(), dialer, stranger, peer);
        assertThat(stranger.links).isEmpty();
        assertThat(dialer.endings).isEmpty();
    }

    @Test
    void ifNoneWorksTheErrorListsEach() throws IOException {
        Station stranger = station(DEFAULTS);
        Station dialer = station(DEFAULTS.with("mpj.connect.timeout", 2));
        InetSocketAddress silent = silent();
        dialer.transport.connect(at(station(DEFAULTS), silent, address(stranger)));
        Station.pollUntil(() -> !dialer.endings.isEmpty(), dialer, stranger);
        assertThat(dialer.endings)
                .singleElement()
                .asString()
                .contains(Addresses.show(silent) + " (no answer in 2 s", Addresses.show(address(stranger)) + " (");
    }

    @Test
    void loopbackIsOnlyForThisNetworkStackAndNothingElseIs() throws IOException {
        Network network = new Network(DEFAULTS);
        String sockets = "127.0.1.1:7,2001:db8::1:7,192.0.2.1:7@";
        assertThat(network.candidates(Addresses.parse(sockets + network.loopbackId())))
                .map(Addresses::show)
                .containsExactly("127.0.1.1:7");
        assertThat(network.candidates(Addresses.parse(sockets + "0")))
                .map(Addresses::show)
                .containsExactlyInAnyOrder("2001:db8:0:0:0:0:0:1:7", "192.0.2.1:7");
        assertThatThrownBy(() -> network.candidates(Addresses.parse("127.0.0.1:7@0")))
                .hasMessageContaining("offers only [127.0.0.1:7]");
    }

    @Test
    void aPortRangeIsKeptToUntilItIsFull() throws IOException {
        int taken = silent().getPort();
        Network network = new Network(DEFAULTS.with(Network.PORT_RANGE, taken + "-" + taken));
        assertThatThrownBy(() -> network.listen(false)).hasMessageContaining("no port from " + taken);
    }

    @Test
    void anInterfaceThatIsNotThereListsThoseThatAre() throws IOException {
        assertThatThrownBy(() -> new Network(DEFAULTS.with(Network.INTERFACE, "nosuch0")).listen(true))
                .hasMessageContainingAll("nosuch0", "127.0.0.1");
    }

    @Property(seed = "1", tries = 500)
    void garbageIsAddressesOrAProtocolException(
            @ForAll @net.jqwik.api.constraints.Chars({'1', '9', 'a', ':', '.', ','}) String text) {
        Throwable thrown = catchThrowable(() -> Addresses.parse(text + ":1@0"));
        assertThat(thrown == null || thrown instanceof ProtocolException)
                .as("%s", thrown)
                .isTrue();
    }

    private Station station(Settings settings) throws IOException {
        Station station = new Station(new TcpTransportProvider(), Secret.random(), settings);
        open.add(station);
        return station;
    }

    private InetSocketAddress silent() throws IOException {
        ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        open.add(server);
        return (InetSocketAddress) server.getLocalSocketAddress();
    }

    static InetSocketAddress address(Station station) throws IOException {
        return Addresses.parse(new String(station.transport.address(false), StandardCharsets.US_ASCII))
                .sockets()
                .get(0);
    }

    private static Contact at(Station peer, InetSocketAddress... sockets) throws IOException {
        return peer.contact()
                .via("tcp", new Addresses(List.of(sockets), new Network(DEFAULTS).loopbackId(), false).toBytes());
    }
}
