package org.mpj.runtime.control;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;

/** A blocking connection on which both ends have proved that they know the secret. */
public final class ControlConnection implements AutoCloseable {
    /** The listener's identity in a handshake. A dialer's has its number in the low half. */
    private static final UUID LISTENER = new UUID(-1, -1);

    private final Socket socket;
    private final Secret secret;
    private final Records records;
    private final DataInputStream in;
    private final DataOutputStream out;
    private int dialer;

    private ControlConnection(Socket socket, Secret secret) throws IOException {
        socket.setTcpNoDelay(true);
        this.socket = socket;
        this.secret = secret;
        this.records = new Records(secret);
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        this.out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    /** Connects a rank to its agent. */
    public static ControlConnection dial(RankEnvironment ticket) throws IOException {
        return dial(ticket.agent(), ticket.secret(), ticket.process(), Duration.ZERO);
    }

    /** Connects, and tells the listener a number. Each step, and each later read, may take up to {@code limit}; zero is no limit. */
    static ControlConnection dial(InetSocketAddress address, Secret secret, int dialer, Duration limit)
            throws IOException {
        Handshake handshake = new Handshake(secret, LISTENER);
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(address, (int) limit.toMillis());
            socket.setSoTimeout((int) limit.toMillis());
            ControlConnection connection = new ControlConnection(socket, secret);
            connection.dialer = dialer;
            byte[] challenge = connection.readOpening(Handshake.CHALLENGE_BYTES);
            connection.write(handshake.respond(challenge, new UUID(0, dialer), (byte) 0));
            byte[] welcome = new byte[Handshake.WELCOME_BYTES];
            connection.in.readFully(welcome);
            handshake.checkWelcome(welcome);
            return connection;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Asks whoever dialed for proof. Waits until that comes, or until the socket is closed. */
    static ControlConnection admit(Socket socket, Secret secret) throws IOException {
        Handshake handshake = new Handshake(secret, LISTENER);
        ControlConnection connection = new ControlConnection(socket, secret);

        connection.write(handshake.challenge());
        UUID dialer = handshake.admit(connection.readOpening(Handshake.RESPONSE_BYTES));
        connection.dialer = (int) dialer.getLeastSignificantBits();
        connection.write(handshake.welcome());
        return connection;
    }

    /** The number that the dialing end gave. */
    public int dialer() {
        return dialer;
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

    /** Leaves the connection to a line, which has its own limit on silence. */
    public <R> void carry(HeartbeatChannel<?, R> line, Duration silence, Consumer<R> receiver, Consumer<String> onEnd) {
        try {
            socket.setSoTimeout(0);
        } catch (SocketException e) {
            // The line finds the connection closed, and reports that.
        }
        line.start(in, out, silence, receiver, onEnd);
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

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            // The socket is released even so.
        }
    }

    /** Checks the preamble before it waits for the rest, so that a stranger is turned away at once. */
    private byte[] readOpening(int length) throws IOException {
        byte[] message = new byte[length];
        in.readFully(message, 0, Handshake.PREAMBLE_BYTES);
        Handshake.checkPreamble(message);
        in.readFully(message, Handshake.PREAMBLE_BYTES, length - Handshake.PREAMBLE_BYTES);
        return message;
    }

    private void write(byte[] bytes) throws IOException {
        out.write(bytes);
        out.flush();
    }
}
