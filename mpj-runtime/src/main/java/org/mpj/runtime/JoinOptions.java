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
import java.util.function.Consumer;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.picocli.CommandLine.Option;
import org.mpj.runtime.control.PortListener;
import org.mpj.runtime.hosts.Slots;
import org.mpj.runtime.launch.Outcome;
import org.mpj.runtime.launch.RendezvousClient;
import org.mpj.runtime.launch.RendezvousServer;
import org.mpj.runtime.rank.TransportNames;
import org.mpj.tcp.Network;

/** The part of a command line that makes one world of several launches. */
final class JoinOptions {
    private static final int SERVER_WAITS_SECONDS = 300;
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
            description = "How long to wait for all clients. Default: 300.")
    private @Nullable Integer joinSeconds;

    boolean isClient() {
        return !client.isEmpty();
    }

    @Nullable
    String problem(String transport) {
        if (server != null && (server < 1 || server > Slots.MAX_RANKS)) {
            return "--server takes from 1 to " + Slots.MAX_RANKS + " clients, not " + server;
        } else if (server != null && isClient()) {
            return "give either --server or --client; the server is a command of its own";
        } else if (isClient() && (client.size() > 2 || !client.get(0).matches("\\d{1,9}"))) {
            return "--client takes the client's number, from 0 on, and then the server's address";
        } else if (relay && !isClient()) {
            return "--relay is for a launcher that has --client";
        } else if (relay && !List.of(TransportNames.AUTO, "tcp").contains(transport)) {
            return "--relay carries TCP, which --transport " + transport + " rules out";
        } else if (joinSeconds != null && server == null && !isClient()) {
            return "--join-timeout is for a launcher that has --server or --client";
        }
        return joinSeconds != null && joinSeconds < 1
                ? "--join-timeout must be at least 1 second, but it is " + joinSeconds
                : null;
    }

    /** Runs the server to its end, and returns its exit code. */
    int serve(Network network) throws IOException, InterruptedException {
        Consumer<String> log = line -> System.err.println("mpjrun: " + line);
        RendezvousServer started = new RendezvousServer(requireNonNull(server), network, log);
        System.out.println(started.address());
        Outcome outcome =
                started.run(Duration.ofSeconds(Objects.requireNonNullElse(joinSeconds, SERVER_WAITS_SECONDS)));
        if (outcome.failed()) {
            log.accept(outcome.message());
        }
        return outcome.exitCode();
    }

    /** Calls the server, if this launcher is a client. */
    @Nullable
    RendezvousClient call(Network network, Duration startLimit) throws LaunchException, InterruptedException {
        if (!isClient()) {
            return null;
        }
        String given = client.get(1).strip();
        try {
            return new RendezvousClient(
                    Integer.parseInt(client.get(0)),
                    given.startsWith("mpj:") ? given : read(Path.of(given), startLimit),
                    network,
                    relay,
                    joinSeconds == null ? null : Duration.ofSeconds(joinSeconds));
        } catch (IOException e) {
            throw new LaunchException("cannot join the server: " + e.getMessage(), e);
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
