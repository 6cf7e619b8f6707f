package org.mpj.runtime;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.picocli.CommandLine.Option;
import org.mpj.net.Addresses;
import org.mpj.runtime.hosts.Slots;
import org.mpj.runtime.launch.RendezvousNode;

/** The part of a command line that is the same on every node of a job with no remote shell. */
final class NodeOptions {
    private static final String KUBERNETES_INDEX = "JOB_COMPLETION_INDEX";
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[([^]]+)]|([\\w.-]+)):(\\d{1,5})");

    @Option(names = "--nodes", paramLabel = "N", description = "Be one of N nodes that each run this command.")
    private @Nullable Integer nodes;

    @Option(names = "--rendezvous", paramLabel = "HOST:PORT", description = "Where node 0 listens for the others.")
    private @Nullable String rendezvous;

    @Option(names = "--secret-file", paramLabel = "FILE", description = "The secret that all nodes have.")
    private @Nullable Path secretFile;

    @Option(
            names = "--node-rank",
            paramLabel = "I",
            description = "This node's number, from 0. Default: $" + KUBERNETES_INDEX + ".")
    private @Nullable String nodeRank;

    boolean isGiven() {
        return nodes != null || rendezvous != null || secretFile != null || nodeRank != null;
    }

    /** Checks the options, and reads the secret. */
    RendezvousNode toNode(Map<String, String> environment, Duration joinLimit) throws UsageException {
        if (nodes == null) {
            throw new UsageException("--rendezvous, --secret-file and --node-rank need the number of nodes: --nodes N");
        } else if (nodes < 1 || nodes > Slots.MAX_RANKS) {
            throw new UsageException("--nodes must be from 1 to " + Slots.MAX_RANKS + ", but it is " + nodes);
        } else if (secretFile == null) {
            throw new UsageException(
                    "--nodes needs --secret-file FILE, with the same content on every node; " + SecretFile.HOW_TO_MAKE);
        }
        return new RendezvousNode(number(environment, nodes), nodes, server(), SecretFile.read(secretFile), joinLimit);
    }

    private int number(Map<String, String> environment, int count) throws UsageException {
        String text = nodeRank != null ? nodeRank : environment.get(KUBERNETES_INDEX);
        if (text == null) {
            throw new UsageException("give this node's number with --node-rank I, from 0 to " + (count - 1)
                    + "; only Kubernetes's " + KUBERNETES_INDEX + " can take its place");
        } else if (!text.matches("\\d{1,9}") || Integer.parseInt(text) >= count) {
            throw new UsageException((nodeRank != null ? "--node-rank" : KUBERNETES_INDEX) + " is \"" + text
                    + "\", but with --nodes " + count + " it must be from 0 to " + (count - 1));
        }
        return Integer.parseInt(text);
    }

    private InetSocketAddress server() throws UsageException {
        if (rendezvous == null) {
            throw new UsageException("--nodes needs --rendezvous HOST:PORT, the address of node 0");
        }
        Matcher parts = HOST_AND_PORT.matcher(rendezvous);
        int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
        if (port < 1 || port > Addresses.MAX_PORT) {
            throw new UsageException("--rendezvous is \"" + rendezvous
                    + "\", but must be like node0:29500 or [fd00::1]:29500, with a port from 1 to 65535");
        }
        return InetSocketAddress.createUnresolved(Objects.requireNonNullElse(parts.group(1), parts.group(2)), port);
    }
}
