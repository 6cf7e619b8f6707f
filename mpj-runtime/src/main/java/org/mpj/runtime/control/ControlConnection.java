package org.mpj.runtime.control;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.UUID;
import org.mpj.spi.Handshake;
import org.mpj.spi.Secret;

/** A blocking connection on which both ends have proved that they know the secret. */
public final class ControlConnection implements Closeable {
    /** The listener's identity in a handshake. A dialer's has its number in the low half. */
    private static final UUID LISTENER = new UUID(-1, -1);

    private final Socket socket;
    private final Records records;
    private final DataInputStream in;
    private final DataOutputStream out;
    private int dialer;

    private ControlConnection(Socket socket, Secret secret) throws IOException {
        socket.setTcpNoDelay(true);
        this.socket = socket;
        this.records = new Records(secret);
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        this.out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    /** Connects a rank to its agent. */
    public static ControlConnection dial(Ticket ticket) throws IOException {
        return dial(ticket.agent(), ticket.secret(), ticket.process(), Duration.ZERO);
    }

    /** Connects, and tells the listener a number. Each of the two steps may take up to {@code limit}; zero is no limit. */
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
            socket.setSoTimeout(0);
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

    /** Sends a message. Safe from any thread. */
    public synchronized void send(Message message) throws IOException {
        records.write(Message.class, message, out);
    }

    /** Waits for the next message; throws when the connection has ended. For one thread at a time. */
    public Message receive() throws IOException {
        return records.read(Message.class, in);
    }

    /** Makes {@link #receive} throw, now and from now on. Sending still works. */
    public void stopReceiving() throws IOException {
        socket.shutdownInput();
    }

    @Override
    public void close() throws IOException {
        socket.close();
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
