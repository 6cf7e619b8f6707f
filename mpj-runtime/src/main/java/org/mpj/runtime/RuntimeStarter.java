package org.mpj.runtime;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.mpj.internal.job.Channel;
import org.mpj.internal.job.ListeningPort;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.PendingSpawn;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.internal.job.Starter;
import org.mpj.internal.report.DebugLog;
import org.mpj.internal.trace.TraceRecorder;
import org.mpj.net.Network;
import org.mpj.runtime.control.LeaderChannel;
import org.mpj.runtime.control.PortConnector;
import org.mpj.runtime.control.PortListener;
import org.mpj.runtime.pmi.ForeignLauncher;
import org.mpj.runtime.rank.JvmRank;
import org.mpj.runtime.rank.Logging;
import org.mpj.runtime.rank.RankMain;
import org.mpj.runtime.rank.TransportNames;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;
import org.slf4j.LoggerFactory;

/**
 * What the core asks of the runtime. Only {@link RankMain} makes a JVM a rank of {@code mpjrun}, so a program that
 * such a rank starts is a world of one, although it inherits the rank's environment.
 */
public final class RuntimeStarter implements Starter {
    private final Set<EmbeddedLauncher> launchers = ConcurrentHashMap.newKeySet();
    private Optional<? extends JvmRank> thisJvm = Optional.empty();

    /** For {@link java.util.ServiceLoader}, which every JVM that joins a job asks. */
    public RuntimeStarter() {
        Logging.install();
    }

    @Override
    public synchronized Optional<Membership> membership() {
        if (thisJvm.isEmpty()) {
            thisJvm = RankMain.rank().or(() -> ForeignLauncher.join(System.getenv()));
        }
        return thisJvm.map(JvmRank::membership);
    }

    @Override
    public List<TransportProvider> transports() {
        return transports(TransportNames.fromProperty());
    }

    @Override
    public List<TransportProvider> transports(String name) {
        return TransportNames.named(name);
    }

    @Override
    public List<String> properties() {
        return List.of(
                DebugLog.LEVEL_PROPERTY,
                Membership.DETECT_DEADLOCKS,
                "mpj.shake",
                TraceRecorder.PROPERTY,
                TraceRecorder.LIMIT,
                TransportNames.PROPERTY,
                Network.INTERFACE,
                Network.PORT_RANGE,
                Network.SILENCE,
                Network.CONNECT_TIMEOUT,
                Network.PLAINTEXT);
    }

    @Override
    public ListeningPort openPort(Settings settings, boolean multiHost) throws IOException {
        return new PortListener(
                new Network(settings),
                multiHost,
                line -> LoggerFactory.getLogger(PortListener.class).warn("{}", line));
    }

    @Override
    public Channel connect(Settings settings, String portName, Duration limit) throws IOException {
        return new LeaderChannel(PortConnector.connect(portName, new Network(settings), limit), false);
    }

    @Override
    public PendingSpawn spawn(List<SpawnCommand> commands, String parentPort, Membership.Member parent)
            throws IOException {
        EmbeddedLauncher launcher = new EmbeddedLauncher(commands, parentPort, parent);
        launchers.add(launcher);
        return launcher.start(() -> launchers.remove(launcher), this::endSpawned);
    }

    @Override
    public int launch(List<SpawnCommand> commands) {
        return ApiLauncher.launch(commands);
    }

    @Override
    public void endSpawned() {
        launchers.forEach(EmbeddedLauncher::end);
    }
}
