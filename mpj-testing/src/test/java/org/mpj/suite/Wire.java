package org.mpj.suite;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;
import org.mpj.fixtures.AsIfRemote;
import org.mpj.internal.inmemory.InMemoryNetwork;
import org.mpj.shm.ShmTransportProvider;
import org.mpj.spi.TransportProvider;
import org.mpj.tcp.TcpTransportProvider;

/** The transports that the tests run over. */
enum Wire {
    MEMORY(InMemoryNetwork::new),
    SHM(ShmTransportProvider::new),
    TCP(TcpTransportProvider::new),
    TLS(() -> new AsIfRemote(new TcpTransportProvider()));

    @SuppressWarnings("ImmutableEnumChecker") // a constructor
    private final Supplier<TransportProvider> provider;

    Wire(Supplier<TransportProvider> provider) {
        this.provider = provider;
    }

    /** Those that this operating system has. */
    static Stream<Wire> supported() {
        return Stream.of(values()).filter(Wire::isSupported);
    }

    static Stream<Wire> plain() {
        return supported().filter(wire -> wire != TLS);
    }

    boolean isSupported() {
        return this != SHM || OS.LINUX.isCurrentOs();
    }

    /** Skips the test on an operating system that lacks the transport. */
    TransportProvider newProvider() {
        assumeTrue(isSupported(), "shared memory needs Linux");
        return provider.get();
    }

    Setup world() {
        return new Setup(this, Setup.Kind.WORLD, Map.of());
    }
}
