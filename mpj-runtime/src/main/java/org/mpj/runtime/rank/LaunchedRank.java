package org.mpj.runtime.rank;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.Membership;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.control.Ticket;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** This JVM as a rank of {@code mpjrun}. It lives no longer than its control connection. */
final class LaunchedRank implements Membership {
    /** How long the shutdown hook serves the sends of a job that the program left open. */
    private static final Duration LEAVE_LIMIT = Duration.ofSeconds(2);

    /** How long shutdown hooks may run once the launcher, which would otherwise end them, is gone. */
    private static final Duration ORPHAN_LIMIT = Duration.ofSeconds(3);

    private static final int LAUNCHER_CHECK_MILLIS = 100;

    private final Ticket ticket;
    private final ControlConnection connection;
    private final Message.Place place;
    private final BlockingQueue<Message.Met> meetings = new LinkedBlockingQueue<>();
    private final AtomicBoolean inJob = new AtomicBoolean();

    /** Set once the reason for this rank's end is known. Any failure after that is an echo. */
    private final AtomicBoolean ending = new AtomicBoolean();

    private volatile @Nullable Member member;
    private volatile boolean shuttingDown;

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

    /** This rank, to join with. */
    Membership membership() {
        if (inJob.get()) {
            throw alreadyJoined();
        }
        return this;
    }

    /** Fails before the program runs, if the job asks for a transport that does not exist. */
    void checkTransport() {
        Transports.named(place.transport());
    }

    /** Sends a message that ends the job. Only the first counts; no caller returns before that one is sent. */
    synchronized void reportFailure(Message failure) {
        if (!ending.getAndSet(true)) {
            tell(failure);
        }
    }

    /** Shuts the JVM down. Never blocks, since the caller may be a shutdown hook, or a thread that one waits for. */
    void exit(int exitCode) {
        if (shuttingDown) {
            return;
        }
        Thread exit = new Thread(() -> System.exit(exitCode), "mpj-exit");
        exit.setDaemon(false); // so that the JVM cannot end with code 0 first
        exit.start();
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
    public Secret secret() {
        return ticket.secret();
    }

    @Override
    public Settings settings() {
        Settings settings = Settings.fromSystemProperties();
        settings.text("mpj.log.level"); // counts as read, though logging starts only when it is needed
        return settings;
    }

    @Override
    public List<TransportProvider> transports() {
        return Transports.named(place.transport());
    }

    @Override
    public List<Contact> meet(Contact mine) throws IOException {
        if (inJob.getAndSet(true)) {
            throw alreadyJoined();
        }
        connection.send(new Message.Meet(mine));
        try {
            return meetings.take().contacts();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the other ranks to join");
        }
    }

    @Override
    public void joined(Member member) {
        this.member = member;
    }

    @Override
    public void left() {
        member = null;
        tell(new Message.Left());
        inJob.set(false);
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

    private IllegalStateException alreadyJoined() {
        return new IllegalStateException(
                "rank " + rank() + " has already joined its job; close that Job before joining again");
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
        Member open = member;
        // Leaving makes the calls of other threads throw, which must not change what System.exit asked for.
        if (open != null && !ending.getAndSet(true)) {
            open.leave(LEAVE_LIMIT);
        }
    }
}
