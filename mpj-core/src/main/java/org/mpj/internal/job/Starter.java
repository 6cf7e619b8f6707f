package org.mpj.internal.job;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** Knows whether this JVM was started as a rank, and how to reach other jobs. The runtime provides it as a service. */
public interface Starter {
    /**
     * This JVM's place in a job, or empty if nobody started it as a rank. Asked each time the program joins.
     *
     * @throws IllegalStateException if the program has joined and not left
     */
    Optional<Membership> membership();

    /** The transports that a world of one opens when it first meets another. */
    List<TransportProvider> transports();

    /** What this value of {@code --transport} stands for. */
    List<TransportProvider> transports(String name);

    /** The properties that the runtime may read long after the program has joined, or never. */
    List<String> properties();

    /** Starts to listen for callers. If {@code multiHost}, they may be on other machines. */
    ListeningPort openPort(Settings settings, boolean multiHost) throws IOException;

    Channel connect(Settings settings, String portName, Duration limit) throws IOException;

    /** As {@link Membership#spawn}, with this JVM as the launcher. */
    PendingSpawn spawn(List<SpawnCommand> commands, String parentPort, Membership.Member parent) throws IOException;

    /** As {@link org.mpj.Mpj#launch}. */
    int launch(List<SpawnCommand> commands);

    /** Ends all that {@link #spawn} has started. */
    void endSpawned();
}
