package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.job.Channel;
import org.mpj.internal.job.ListeningPort;
import org.mpj.internal.job.Memberships;
import org.mpj.internal.job.PendingSpawn;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.Send;
import org.mpj.internal.progress.Fault;
import org.mpj.spi.Secret;

/** The ways in which the two leaders of an {@link IntercommFactory} reach each other. */
public final class DynamicProcesses {
    private DynamicProcesses() {}

    public static CommState accept(CommState local, @Nullable ListeningPort port, int root, Duration limit) {
        requireNonNull(limit, "limit");
        return new IntercommFactory(
                        local,
                        root,
                        "accept",
                        () -> requireNonNull(port, "the root's port is null").accept(limit))
                .create("accepted");
    }

    public static CommState connect(CommState local, @Nullable String portName, int root, Duration limit, String name) {
        requireNonNull(limit, "limit");
        return new IntercommFactory(
                        local,
                        root,
                        "connect",
                        () -> Memberships.starter()
                                .connect(
                                        local.owner.settings,
                                        requireNonNull(portName, "the root's port name is null"),
                                        limit))
                .create(name);
    }

    /** The new ranks connect to a port that is opened for them, as they join their own world. */
    public static CommState spawn(CommState local, @Nullable List<SpawnCommand> launch, int root) {
        try (Spawning spawning = new Spawning(local.owner, launch)) {
            return new IntercommFactory(local, root, "spawn", spawning).create("children");
        }
    }

    public static CommState bridge(CommState local, int leader, @Nullable CommState bridge, int remoteLeader, int tag) {
        return new IntercommFactory(local, leader, "create", new BridgeConnector(bridge, remoteLeader, tag))
                .create(CommFactory.childName(local.name(), "inter"));
    }

    private static final class Spawning implements IntercommFactory.Connector, AutoCloseable {
        private final RankState rank;
        private final @Nullable List<SpawnCommand> launch;
        private @Nullable ListeningPort port;
        private @Nullable PendingSpawn pending;

        Spawning(RankState rank, @Nullable List<SpawnCommand> launch) {
            this.rank = rank;
            this.launch = launch;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // closing cannot fail
        public Channel open() throws IOException {
            List<SpawnCommand> commands = requireNonNull(launch, "the root's launch is null");
            boolean multiHost = rank.membership.mayLeaveHost(commands);
            ListeningPort opened = Memberships.starter().openPort(rank.settings, multiHost || rank.multiHost);
            port = opened;
            pending = rank.membership.spawn(commands, opened.name(), rank.new Member());
            pending.outcome().thenRun(opened::close);
            try {
                return opened.accept(rank.spawnLimit);
            } catch (SocketTimeoutException e) {
                throw new IOException(
                        "the new ranks did not join within " + rank.spawnLimit.toSeconds() + " s (mpj.spawn.timeout)",
                        e);
            }
        }

        @Override
        public String failed(String reason) {
            if (pending == null) {
                return reason;
            }
            pending.abandon().run();
            String cause = pending.outcome().join();
            return cause.isEmpty() ? reason : cause;
        }

        @Override
        public void close() {
            if (port != null) {
                port.close();
            }
        }
    }

    private record BridgeConnector(@Nullable CommState bridge, int remoteLeader, int tag)
            implements IntercommFactory.Connector {
        @Override
        public BridgeChannel open() {
            return new BridgeChannel(requireNonNull(bridge, "the leader's bridge is null"), remoteLeader, tag);
        }

        @Override
        public void abandon(String reason) {
            open().sendFault(Fault.of(Fault.Kind.OTHER, "the other group has failed: " + reason));
        }
    }

    /** Messages on a communicator that both leaders have. Each knows the other's key, and they use the first one's. */
    private static final class BridgeChannel implements Channel {
        private final CommState bridge;
        private final int remoteLeader;
        private final int tag;
        private final Peer self;
        private final Peer other;

        BridgeChannel(CommState bridge, int remoteLeader, int tag) {
            bridge.checkRank("create", "remote leader", remoteLeader);
            this.bridge = bridge;
            this.remoteLeader = remoteLeader;
            this.tag = tag;
            this.self = bridge.owner.messenger.self();
            this.other = bridge.context.peer(remoteLeader);
        }

        @Override
        public byte[] exchange(byte[] mine) {
            RequestState sent = new RequestState(bridge, "isend");
            bridge.pointToPoint.isend(sent, Data.of(mine), remoteLeader, tag, PointToPoint.Mode.STANDARD);
            ValueRequest<byte[]> theirs = ByteMessages.irecv(bridge, "recv", remoteLeader, tag);
            sent.awaitAndReport(false);
            theirs.awaitAndReport(false);
            return theirs.value();
        }

        /** Makes the other leader's next exchange fail, and discards the message that it sends there. It does not wait. */
        void sendFault(Fault fault) {
            bridge.checkDestination("create", remoteLeader, tag);
            bridge.locked(() -> {
                new Send(bridge.context).setNotice(remoteLeader, tag, 0, fault).start();
                new Receive(bridge.context).set(remoteLeader, tag, null).start();
                return fault;
            });
        }

        @Override
        public boolean isFirst() {
            return self.id().compareTo(other.id()) < 0;
        }

        @Override
        public Secret seal() {
            return (isFirst() ? self : other).contact().secret();
        }

        @Override
        public boolean isRemote() {
            return false; // if it were, both leaders would listen for other hosts already
        }

        @Override
        public void close() {
            // The bridge is the user's.
        }
    }
}
