package com.example.unix;

import java.io.IOException;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;

/** A third party's transport, for the ranks of one host: {@code --transport unix}. */
public final class UnixSockets implements TransportProvider {
    @Override
    public String name() {
        return "unix";
    }

    @Override
    public Transport open(Endpoint endpoint) throws IOException {
        return new UnixTransport(endpoint);
    }
}
