package org.mpj.runtime.rank;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.control.Ticket;
import org.mpj.spi.Contact;
import org.mpj.spi.TransportProvider;

/** This JVM as a rank of {@code mpjrun}. It lives no longer than its control connection. */
final class LaunchedRank extends JvmRank {

    /** How long shutdown hooks may run once the launcher, which would otherwise end them, is gone. */
    private static final Duration ORPHAN_LIMIT = Duration.ofSeconds(3);

    private static final int LAUNCHER_CHECK_MILLIS = 100;

    private final Ticket ticket;
    private final ControlConnection connection;
    private final Message.Place place;
    private final BlockingQueue<Message.Met> meetings = new LinkedBlockingQueue<>();

    private LaunchedRank(Ticket ticket, ControlConnection connection, Message.Place place) {
        this.ticket = ticket;
        this.connection = connection;
        this.place = place;
    }

    static LaunchedRank connect(Ticket ticket) throws IOException {
        ControlConnection connection = ControlConnection.dial(ticket);
        LaunchedRank rank = new LaunchedRank(ticket, connection, (Message.Place) connection.receive());
        Runtime.getRuntime().addShutdownHook(new Thread(rank::shutDown, "mpj-shutdown"));
        Daemons.start("mpj-control", rank::listen);
        return rank;
    }

    /** Fails before the program runs, if the job asks for a transport that does not exist. */
    void checkTransport() {
        TransportNames.named(place.transport());
    }

    /** Sends a message that ends the job. Only the first counts; no caller returns before that one is sent. */
    synchronized void reportFailure(Message failure) {
        if (!ending.getAndSet(true)) {
            tell(failure);
        }
    }

    @Override
    public int rank() {
        return ticket.rank();
    }

    @Override
    public String host() {
        return place.host();
    }

    @Override
    public boolean crowded() {
        return place.crowded();
    }

    @Override
    public boolean wide() {
        return place.wide();
    }

    @Override
    public List<TransportProvider> transports() {
        return TransportNames.named(place.transport());
    }

    @Override
    protected List<Contact> exchange(Contact mine) throws IOException {
        connection.send(new Message.Meet(mine));
        try {
            return meetings.take().contacts();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the other ranks to join");
        }
    }

    @Override
    public void left() {
        tell(new Message.Left());
        super.left();
    }

    @Override
    public void failed(Throwable failure) {
        reportFailure(Failures.describe(failure));
    }

    @Override
    public void abort(int exitCode) {
        reportFailure(new Message.Abort(exitCode));
        System.exit(exitCode);
    }

    private void tell(Message message) {
        try {
            connection.send(message);
        } catch (IOException e) {
            // The launcher is gone. The listening thread sees that too, and ends this JVM.
        }
    }

    private void listen() throws InterruptedException {
        try {
            while (true) {
                meetings.add((Message.Met) connection.receive());
            }
        } catch (IOException e) {
            while (shuttingDown && launcherIsAlive()) {
                Thread.sleep(LAUNCHER_CHECK_MILLIS);
            }
            ending.set(true);
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            exit(1);
            Thread.sleep(ORPHAN_LIMIT.toMillis());
            Runtime.getRuntime().halt(1);
        }
    }

    /** A process that dies hands its children to another at once, even while nobody has reaped it. */
    private boolean launcherIsAlive() {
        return ProcessHandle.current().parent().map(ProcessHandle::pid).equals(Optional.of(place.agentPid()));
    }

    private void shutDown() {
        // HotSpot delays its exit by 300 ms for a thread that is blocked in a read. So from here on the listening
        // thread watches the launcher's process instead.
        shuttingDown = true;
        try {
            connection.stopReceiving();
        } catch (IOException e) {
            // The connection has ended already, and the read with it.
        }
        tell(new Message.Exiting(
                ProcessHandle.current().descendants().map(ProcessHandle::pid).toList()));
        leaveAtShutdown();
    }
}
