package org.mpj.tcp;

import org.mpj.net.Addresses;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;

/** The transport named {@code tcp}. */
public final class TcpTransportProvider implements TransportProvider {
    /** Makes the provider. Nothing is opened yet. */
    public TcpTransportProvider() {}

    @Override
    public String name() {
        return Addresses.TRANSPORT;
    }

    @Override
    public Transport open(Endpoint endpoint) {
        return new TcpTransport(endpoint);
    }
}
