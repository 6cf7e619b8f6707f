package org.mpj.shm;

import java.io.IOException;
import java.nio.file.Files;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;

/** The transport named {@code shm}. */
public final class ShmTransportProvider implements TransportProvider {
    /** Makes the provider. Nothing is opened yet. */
    public ShmTransportProvider() {}

    /** Whether this operating system lets a process reach a file that another has deleted, as the transport needs. */
    public static boolean isSupported() {
        return Files.isDirectory(SharedFile.OWN_PROCESS.resolve("fd"));
    }

    @Override
    public String name() {
        return ShmTransport.NAME;
    }

    @Override
    public Transport open(Endpoint endpoint) throws IOException {
        if (!isSupported()) {
            throw new IOException("the transport shm needs Linux with /proc; use the transport auto or tcp");
        }
        return new ShmTransport(endpoint);
    }
}
