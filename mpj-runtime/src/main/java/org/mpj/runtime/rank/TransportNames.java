package org.mpj.runtime.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.mpj.internal.job.CannotStartException;
import org.mpj.shm.ShmTransportProvider;
import org.mpj.spi.TransportProvider;
import org.mpj.tcp.TcpTransportProvider;

/** What the values of {@code --transport} mean. */
public final class TransportNames {
    /** Names the transport of a rank that {@code mpjrun} has not started. */
    public static final String PROPERTY = "mpj.transport";

    public static final String AUTO = "auto";

    private TransportNames() {}

    /** What {@link #PROPERTY} says. */
    public static String fromProperty() {
        return System.getProperty(PROPERTY, AUTO);
    }

    /** The transports to open, the preferred one first. */
    public static List<TransportProvider> named(String name) {
        List<TransportProvider> builtIn = List.of(new ShmTransportProvider(), new TcpTransportProvider());
        if (name.equals(AUTO)) {
            return ShmTransportProvider.isSupported() ? builtIn : List.of(new TcpTransportProvider());
        }
        List<String> known = new ArrayList<>(List.of(AUTO));
        for (Iterable<TransportProvider> providers : List.of(builtIn, ServiceLoader.load(TransportProvider.class))) {
            for (TransportProvider provider : providers) {
                if (provider.name().equals(name)) {
                    return List.of(provider);
                }
                known.add(provider.name());
            }
        }
        throw new CannotStartException(
                "there is no transport named \"" + name + "\"; the choices are " + String.join(", ", known));
    }
}
