package org.mpj.suite;

import java.util.Map;
import java.util.function.Supplier;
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

    TransportProvider newProvider() {
        return provider.get();
    }

    Setup world() {
        return new Setup(this, Setup.Kind.WORLD, Map.of());
    }
}
