package org.mpj.runtime;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.picocli.CommandLine.Mixin;
import org.mpj.internal.picocli.CommandLine.Option;
import org.mpj.net.Network;
import org.mpj.runtime.control.PortListener;
import org.mpj.runtime.hosts.Slots;
import org.mpj.runtime.launch.Outcome;
import org.mpj.runtime.launch.RendezvousClient;
import org.mpj.runtime.launch.RendezvousNode;
import org.mpj.runtime.launch.RendezvousServer;
import org.mpj.runtime.rank.TransportNames;

/** The part of a command line that makes one world of several launches. */
final class JoinOptions {
    private static final int JOIN_SECONDS = 300;
    private static final int MAX_FILE_BYTES = 64 << 10;
    private static final int FILE_CHECK_MILLIS = 50;

    @Option(names = "--server", paramLabel = "N", description = "Print an address, and join N clients into one world.")
    @Nullable
    Integer server;

    @Option(
            names = "--client",
            arity = "2",
            hideParamSyntax = true,
            paramLabel = "I ADDRESS",
            description = "Be client I of a server. ADDRESS may be a file.")
    private List<String> client = new ArrayList<>();

    @Option(names = "--relay", description = "Pass this client's outside traffic through mpjrun.")
    private boolean relay;

    @Option(
            names = "--join-timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for all nodes or clients. Default: 300.")
    private @Nullable Integer joinSeconds;

    @Mixin
    final NodeOptions node = new NodeOptions();

    /** Whether other launchers have ranks in the same world. */
    boolean isClient() {
        return !client.isEmpty() || node.isGiven();
    }

    @Nullable
    String problem(String transport) {
        if (server != null && (server < 1 || server > Slots.MAX_RANKS)) {
            return "--server takes from 1 to " + Slots.MAX_RANKS + " clients, not " + server;
        } else if (node.isGiven() && (server != null || !client.isEmpty())) {
            return "--nodes and its options take the place of --server and --client; give one or the other";
        } else if (server != null && isClient()) {
            return "give either --server or --client; the server is a command of its own";
        } else if (!client.isEmpty() && (client.size() > 2 || !client.get(0).matches("\\d{1,9}"))) {
            return "--client takes the client's number, from 0 on, and then the server's address";
        } else if (relay && client.isEmpty()) {
            return "--relay is for a launcher that has --client";
        } else if (relay && !List.of(TransportNames.AUTO, "tcp").contains(transport)) {
            return "--relay carries TCP, which --transport " + transport + " rules out";
        } else if (joinSeconds != null && server == null && !isClient()) {
            return "--join-timeout is for a launcher that has --nodes, --server or --client";
        }
        return joinSeconds != null && joinSeconds < 1
                ? "--join-timeout must be at least 1 second, but it is " + joinSeconds
                : null;
    }

    /** Runs the server to its end, and returns its exit code. */
    int serve(Network network) throws IOException, InterruptedException {
        PortListener port = new PortListener(network, true, JoinOptions::log);
        System.out.println(port.name());
        Outcome outcome =
                new RendezvousServer(requireNonNull(server), false, port, network, JoinOptions::log).run(joinLimit());
        if (outcome.failed()) {
            log(outcome.message());
        }
        return outcome.exitCode();
    }

    private static void log(String line) {
        System.err.println("mpjrun: " + line);
    }

    private Duration joinLimit() {
        return Duration.ofSeconds(Objects.requireNonNullElse(joinSeconds, JOIN_SECONDS));
    }

    /** This launcher as one of {@code --nodes}, if it is. */
    @Nullable
    RendezvousNode toNode() throws UsageException {
        return node.isGiven() ? node.toNode(System.getenv(), joinLimit()) : null;
    }

    /** The way to the server, if this launcher is a client or a node. */
    @Nullable
    RendezvousClient connectToServer(@Nullable RendezvousNode own, Network network, Duration startLimit)
            throws LaunchException, InterruptedException {
        try {
            if (own != null) {
                return own.start(network, JoinOptions::log);
            } else if (client.isEmpty()) {
                return null;
            }
            String given = client.get(1).strip();
            return RendezvousClient.connect(
                    Integer.parseInt(client.get(0)),
                    given.startsWith("mpj:") ? given : read(Path.of(given), startLimit),
                    network,
                    relay,
                    Objects.requireNonNullElse(joinSeconds, 0));
        } catch (IOException e) {
            throw new LaunchException((own != null ? "" : "cannot join the server: ") + e.getMessage(), e);
        }
    }

    /** A file that is still empty belongs to a server that is starting. */
    private static String read(Path file, Duration limit) throws IOException, InterruptedException {
        if (!Files.exists(file)) {
            throw new IOException(file + " is neither an address, which starts with mpj:, nor a file");
        }
        long deadline = System.nanoTime() + limit.toNanos();
        while (Files.isRegularFile(file) && Files.size(file) == 0 && System.nanoTime() - deadline < 0) {
            Thread.sleep(FILE_CHECK_MILLIS);
        }
        try (InputStream in = Files.newInputStream(file)) {
            // An address is ASCII, so without its zeros UTF-16 reads the same.
            Matcher address = PortListener.NAME.matcher(
                    new String(in.readNBytes(MAX_FILE_BYTES), StandardCharsets.ISO_8859_1).replace("\0", ""));
            if (!address.find()) {
                throw new IOException(file + " holds no address; it should have the line that mpjrun --server prints");
            }
            return address.group();
        }
    }
}
