package org.mpj.internal.job;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ports that the ranks of one job have published, by the names of their services. Safe from any thread. */
public final class NameService {
    private final Map<String, String> ports = new HashMap<>();

    /** As {@link Membership#directory}. */
    public synchronized String consult(String service, @Nullable String port) {
        if (port != null) {
            ports.compute(service, (name, earlier) -> port.isEmpty() ? null : port);
        }
        return ports.getOrDefault(service, "");
    }
}
