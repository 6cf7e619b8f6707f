package org.mpj.net;

import java.io.IOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Machine;
import org.mpj.spi.Settings;

/**
 * This machine's network, as the user's properties restrict it: where to listen, and which of a peer's addresses to
 * try. Addresses come from the interfaces and never from a host's name, which often resolves to loopback.
 */
public final class Network {
    /** The interfaces or subnets to use, separated by commas. */
    public static final String INTERFACE = "mpj.interface";

    /** The ports to listen on, as {@code LOW-HIGH}. */
    public static final String PORT_RANGE = "mpj.port.range";

    /** For how many seconds another machine may fail to answer. */
    public static final String SILENCE = "mpj.silence.timeout";

    /** For how many seconds a process may fail to answer a call that its machine has taken. */
    public static final String CONNECT_TIMEOUT = "mpj.connect.timeout";

    /** Whether traffic between hosts goes unencrypted. */
    public static final String PLAINTEXT = "mpj.plaintext";

    private static final Pattern RANGE = Pattern.compile("(\\d{1,5})-(\\d{1,5})");
    private static final int BACKLOG = 4096;
    private static final int MAX_ADDRESSES = 64;
    private static final int MAX_EPHEMERAL_TRIES = 100;
    private static final int PROBES_PER_SILENCE = 10;
    private static final Duration LONGEST_CONNECT = Duration.ofSeconds(10);

    private final String interfaces;
    private final List<String> wantedNames = new ArrayList<>();
    private final List<Subnet> wantedSubnets = new ArrayList<>();
    private final int firstPort;
    private final int lastPort;
    private final int silenceSeconds;
    private final Duration handshakeTimeout;
    private final boolean plaintext;
    private @Nullable String loopbackId;

    /** Reads the properties, and throws {@link IllegalArgumentException} if one is wrong. */
    public Network(Settings settings) {
        interfaces = settings.text(INTERFACE).orElse("").strip();
        for (String wanted : interfaces.isEmpty() ? new String[0] : interfaces.split(" *, *", -1)) {
            Subnet.parse(wanted).ifPresentOrElse(wantedSubnets::add, () -> wantedNames.add(wanted));
        }
        Optional<String> range = settings.text(PORT_RANGE);
        Matcher ends = RANGE.matcher(range.orElse("").strip());
        firstPort = ends.matches() ? Integer.parseInt(ends.group(1)) : 0;
        lastPort = ends.matches() ? Integer.parseInt(ends.group(2)) : 0;
        if (range.isPresent() && (firstPort < 1 || firstPort > lastPort || lastPort > Addresses.MAX_PORT)) {
            throw new IllegalArgumentException(PORT_RANGE
                    + " must be like 20000-20099, with ports from 1 to 65535, but it is \"" + range.get() + "\"");
        }
        silenceSeconds = (int) settings.number(SILENCE, 30, 3, 86_400);
        handshakeTimeout = Duration.ofSeconds(settings.number(CONNECT_TIMEOUT, 120, Integer.MAX_VALUE));
        plaintext = settings.flag(PLAINTEXT, false);
    }

    public boolean plaintext() {
        return plaintext;
    }

    /** Whether a connection to this listener may leave the host. */
    private boolean leavesHost(Addresses listener) throws IOException {
        return listener.relayed() || !listener.loopbackId().equals(loopbackId());
    }

    /** What this process says when it calls a listener, with TLS to follow if the connection needs it. */
    public Hello hello(UUID id, long number, Addresses listener) throws IOException {
        return Hello.of(id, number, plaintext, !plaintext && leavesHost(listener));
    }

    /** How long another machine may fail to answer. */
    public Duration silence() {
        return Duration.ofSeconds(silenceSeconds);
    }

    /** How long to wait for a machine to take a connection. A wrong address often drops packets without a word. */
    public Duration tcpConnectTimeout() {
        return Collections.min(List.of(silence(), LONGEST_CONNECT));
    }

    /** How long to wait for a process whose machine has taken the connection. It may be in a collection pause. */
    public Duration handshakeTimeout() {
        return handshakeTimeout;
    }

    /** Sockets that listen on one port, and the addresses to offer for them. */
    public record Listening(List<ServerSocketChannel> servers, Addresses addresses) {}

    /** Starts to listen on loopback, and if {@code multiHost} on the interfaces that {@link #INTERFACE} names, or else on all. */
    public Listening listen(boolean multiHost) throws IOException {
        return listen(multiHost, 0);
    }

    /** As {@link #listen(boolean)}, on this port. With 0, it takes any that {@link #PORT_RANGE} allows. */
    public Listening listen(boolean multiHost, int fixedPort) throws IOException {
        Set<InetAddress> offered = new LinkedHashSet<>(List.of(InetAddress.getLoopbackAddress()));
        if (multiHost) {
            chosen().stream()
                    .map(Subnet::address)
                    .filter(ip -> !ip.isLoopbackAddress())
                    .limit(MAX_ADDRESSES)
                    .forEach(offered::add);
        }
        String ownLoopbackId = loopbackId();
        boolean everywhere = interfaces.isEmpty() && offered.size() > 1;
        Collection<InetAddress> bound = everywhere ? List.of(new InetSocketAddress(0).getAddress()) : offered;
        List<ServerSocketChannel> servers = fixedPort == 0 ? bindInRange(bound) : bind(bound, fixedPort);
        int port = servers.get(0).socket().getLocalPort();
        return new Listening(
                servers,
                new Addresses(
                        offered.stream()
                                .map(ip -> new InetSocketAddress(ip, port))
                                .toList(),
                        ownLoopbackId,
                        false));
    }

    /** Each process starts at a port of its own, so that those of one host seldom collide. */
    private List<ServerSocketChannel> bindInRange(Collection<InetAddress> ips) throws IOException {
        int ports = lastPort - firstPort + 1;
        int start = ThreadLocalRandom.current().nextInt(ports);
        for (int tried = 1; ; tried++) {
            try {
                return bind(ips, firstPort + (start + tried) % ports);
            } catch (BindException e) {
                if (firstPort == 0 && tried == MAX_EPHEMERAL_TRIES) {
                    throw e;
                } else if (firstPort != 0 && tried == ports) {
                    throw new IOException(
                            "no port from " + firstPort + " to " + lastPort + " is free, and each rank needs one: "
                                    + e.getMessage(),
                            e);
                }
            }
        }
    }

    /** Listens at all these addresses or at none. With port 0, the kernel picks one that is free at the first. */
    private static List<ServerSocketChannel> bind(Collection<InetAddress> ips, int port) throws IOException {
        List<ServerSocketChannel> servers = new ArrayList<>();
        try {
            for (InetAddress ip : ips) {
                ServerSocketChannel server = ServerSocketChannel.open();
                servers.add(server);
                port = server.bind(new InetSocketAddress(ip, port), BACKLOG)
                        .socket()
                        .getLocalPort();
            }
            return servers;
        } catch (IOException e) {
            servers.forEach(Sockets::close);
            throw e;
        }
    }

    /** An interface also lists an IPv6 address that is still being checked for duplicates, or has one. */
    private static boolean canBind(InetAddress ip) throws IOException {
        try (SocketChannel probe = SocketChannel.open()) {
            probe.bind(new InetSocketAddress(ip, 0));
            return true;
        } catch (BindException e) {
            return false;
        }
    }

    /**
     * The addresses of a listener that are worth a call from here, the most promising first. A container bridge often
     * has the same address on every host, and a call to it would stay on this one.
     *
     * @throws IOException if there are none
     */
    public List<InetSocketAddress> candidates(Addresses listener) throws IOException {
        List<InetSocketAddress> worthy = new ArrayList<>(listener.sockets());
        if (listener.loopbackId().equals(loopbackId())) {
            worthy.removeIf(socket -> !socket.getAddress().isLoopbackAddress());
        } else {
            List<Subnet> own = subnets(any -> true);
            worthy.removeIf(socket -> socket.getAddress().isLoopbackAddress()
                    || own.stream().anyMatch(subnet -> subnet.address().equals(socket.getAddress())));
            worthy.sort(Comparator.comparing(
                    socket -> own.stream().noneMatch(subnet -> subnet.contains(socket.getAddress()))));
        }
        if (worthy.isEmpty()) {
            throw new IOException("it offers only "
                    + listener.sockets().stream().map(Addresses::show).toList()
                    + ", which from here would lead to this host itself");
        }
        return worthy;
    }

    private List<Subnet> chosen() throws IOException {
        List<Subnet> chosen = subnets(face -> interfaces.isEmpty() || wantedNames.contains(face.getName()));
        for (Subnet own : subnets(any -> true)) {
            if (wantedSubnets.stream().anyMatch(wanted -> wanted.contains(own.address()))) {
                chosen.add(own);
            }
        }
        for (Subnet own : List.copyOf(chosen)) {
            if (!interfaces.isEmpty() && !canBind(own.address())) {
                chosen.remove(own);
            }
        }
        if (chosen.isEmpty()) {
            StringJoiner present = new StringJoiner(", ");
            for (NetworkInterface face : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                present.add(face.getName() + " "
                        + face.inetAddresses().map(InetAddress::getHostAddress).toList());
            }
            throw new IOException("no interface that is up fits \"" + interfaces + "\"; this host has " + present);
        }
        return chosen;
    }

    /** A link-local IPv6 address means nothing without the name of the caller's interface, so it is left out. */
    private static List<Subnet> subnets(Predicate<NetworkInterface> wanted) throws IOException {
        List<NetworkInterface> faces = Collections.list(NetworkInterface.getNetworkInterfaces());
        faces.sort(Comparator.comparingInt(NetworkInterface::getIndex));
        List<Subnet> subnets = new ArrayList<>();
        for (NetworkInterface face : faces) {
            if (face.isUp() && wanted.test(face)) {
                for (InterfaceAddress own : face.getInterfaceAddresses()) {
                    if (!(own.getAddress() instanceof Inet6Address ip && ip.isLinkLocalAddress())) {
                        subnets.add(new Subnet(own.getAddress(), own.getNetworkPrefixLength()));
                    }
                }
            }
        }
        return subnets;
    }

    /** What tells this process's loopback interface from all others: on Linux its kernel and namespace, else its host. */
    public String loopbackId() throws IOException {
        if (loopbackId == null) {
            Path namespace = Path.of("/proc/self/ns/net");
            String identity =
                    Files.isSymbolicLink(namespace) ? Machine.ID + Files.readSymbolicLink(namespace) : Machine.name();
            loopbackId = Long.toHexString(UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8))
                    .getLeastSignificantBits());
        }
        return loopbackId;
    }

    /** Whether a read has failed for want of an answer. A reset, which the JDK describes itself, is an answer. */
    public static boolean isSilence(IOException failure) {
        return !String.valueOf(failure.getMessage()).startsWith("Connection reset");
    }

    /** Describes a failed read. */
    public String explain(IOException failure) {
        return isSilence(failure)
                ? "its host does not answer (" + failure.getMessage() + "; the limit is " + silenceSeconds + " s)"
                : String.valueOf(failure.getMessage());
    }

    /** Sends small writes at once. The kernel probes the socket while it is idle, and breaks it once the other machine has been silent too long. */
    public void configure(SocketChannel socket) throws IOException {
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPCOUNT)) {
            int gapSeconds = Math.max(1, silenceSeconds / PROBES_PER_SILENCE);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, gapSeconds)
                    .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, gapSeconds)
                    .setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, silenceSeconds / gapSeconds - 1);
        }
    }
}
