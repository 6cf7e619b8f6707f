package org.mpj.runtime.control;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.mpj.internal.job.Records;
import org.mpj.net.Credentials;
import org.mpj.net.Hello;
import org.mpj.net.Network;
import org.mpj.net.Sockets;
import org.mpj.net.Tls;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;

/** A blocking connection on which both ends have proved that they know the secret. It is encrypted if it leaves the host. */
public final class ControlConnection implements AutoCloseable {
    /** The identity of every listener of such connections. Each has a key of its own. */
    private static final UUID LISTENER = new UUID(-1, -1);

    private static final int MAX_CALLS_TO_AGENT = 8;

    private final Socket socket;
    private final Secret secret;
    private final Hello peer;
    private final Records records;
    private final InputStream in;
    private final OutputStream out;

    /** @param socket on which the handshake has passed, with this hello from the other end */
    ControlConnection(Socket socket, Secret secret, Hello peer, boolean dialed) throws IOException {
        socket.setTcpNoDelay(true);
        this.socket = socket;
        this.secret = secret;
        this.peer = peer;
        this.records = new Records(secret);
        Socket streams = peer.withTls() ? Tls.wrap(socket, peer, dialed) : socket;
        this.in = new BufferedInputStream(streams.getInputStream());
        this.out = new BufferedOutputStream(streams.getOutputStream());
    }

    static Credentials credentials(Secret secret, boolean plaintext) {
        return new Credentials(LISTENER, secret, plaintext);
    }

    /**
     * Connects a rank to its agent, which has one address. The socket has no channel, because the program's threads write to it,
     * and an interrupt would close a channel.
     */
    public static ControlConnection toAgent(RankEnvironment rank) throws IOException {
        for (int calls = 1; ; calls++) {
            Handshake handshake = credentials(rank.secret(), true).handshake();
            Hello hello = Hello.of(LISTENER, rank.process(), true, false);
            Socket socket = new Socket(Proxy.NO_PROXY);
            try {
                socket.connect(rank.agent());
                byte[] challenge = read(socket, Handshake.CHALLENGE_BYTES);
                socket.getOutputStream().write(handshake.respond(challenge, hello.toBytes()));
                handshake.checkWelcome(read(socket, Handshake.WELCOME_BYTES));
                return new ControlConnection(socket, rank.secret(), hello, true);
            } catch (IOException e) {
                socket.close();
                // On a crowded host, a rank may be too slow for the listener.
                if (e instanceof ProtocolException || e instanceof ConnectException || calls == MAX_CALLS_TO_AGENT) {
                    throw e;
                }
            }
        }
    }

    private static byte[] read(Socket socket, int length) throws IOException {
        byte[] message = new byte[length];
        new DataInputStream(socket.getInputStream()).readFully(message);
        return message;
    }

    /** The process number that a rank has given its agent. */
    public int processNumber() {
        return (int) peer.number();
    }

    /** Describes a failed read or write. */
    static String explain(IOException failure, String otherwise) {
        return failure instanceof SSLException tls && !(tls.getCause() instanceof IOException)
                ? Tls.explain(tls)
                : Objects.requireNonNullElse(failure.getMessage(), otherwise);
    }

    /** Sends a value. Safe from any thread. */
    public synchronized <T> void send(Class<T> type, T value) throws IOException {
        records.write(type, value, out);
    }

    /** Waits for the next value; throws when the connection has ended. For one thread at a time. */
    public <T> T receive(Class<T> type) throws IOException {
        return records.read(type, in);
    }

    /** Waits for the next value, and marks its start for {@link #reset}. Returns false if the connection has ended. It needs no memory. */
    public boolean markNext() throws IOException {
        in.mark(Records.MAX_FRAME_BYTES);
        boolean more = in.read() >= 0;
        in.reset();
        return more;
    }

    /** Makes the marked value the next again. */
    public void reset() throws IOException {
        in.reset();
    }

    /** For a connection that a listener has accepted. */
    void configure(Network network) throws IOException {
        network.configure(socket.getChannel());
    }

    /** Makes each later read give up after this long. */
    void limitReads(Duration limit) throws IOException {
        socket.setSoTimeout((int) Math.max(1, Math.min(Integer.MAX_VALUE, TimeUnit.MILLISECONDS.convert(limit))));
    }

    /** Both ends call it. */
    void compareVersions() throws IOException {
        send(String.class, Version.current());
        String theirs = receive(String.class);
        if (!theirs.equals(Version.current())) {
            throw new ProtocolException("it has MPJ " + theirs + ", but this process has " + Version.current());
        }
    }

    /** Leaves the connection to a channel, which has its own limit on silence. */
    public <R> void startHeartbeat(
            HeartbeatChannel<?, R> channel, Duration silence, Consumer<R> receiver, Consumer<String> onEnd) {
        try {
            socket.setSoTimeout(0);
        } catch (SocketException e) {
            // The channel finds the connection closed, and reports that.
        }
        channel.start(in, out, silence, receiver, onEnd);
    }

    public Secret secret() {
        return secret;
    }

    public boolean isRemote() {
        return !socket.getInetAddress().isLoopbackAddress();
    }

    /** Makes {@link #receive} throw, now and from now on. Sending still works. */
    public void stopReceiving() throws IOException {
        socket.shutdownInput();
    }

    /** It closes the socket beneath TLS, whose own close would wait for a thread that is writing. */
    @Override
    public void close() {
        Sockets.close(socket);
    }
}
