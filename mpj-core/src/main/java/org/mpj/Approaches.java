package org.mpj;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Peer;
import org.mpj.internal.job.Channel;
import org.mpj.internal.job.ListeningPort;
import org.mpj.internal.job.Memberships;
import org.mpj.internal.job.PendingSpawn;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.spi.Secret;

/** The ways in which the leaders of a {@link Meeting} reach each other. */
final class Approaches {
    private Approaches() {}

    static InterCommunicator accept(Communicator local, @Nullable Port port, int root, Duration limit) {
        requireNonNull(limit, "limit");
        return new Meeting(
                        local,
                        root,
                        "accept",
                        () -> requireNonNull(port, "the root's port is null")
                                .doorway
                                .accept(limit))
                .hold("accepted");
    }

    static InterCommunicator connect(
            Communicator local, @Nullable String portName, int root, Duration limit, String name) {
        requireNonNull(limit, "limit");
        return new Meeting(
                        local,
                        root,
                        "connect",
                        () -> Memberships.starter()
                                .connect(
                                        local.job().settings,
                                        requireNonNull(portName, "the root's port name is null"),
                                        limit))
                .hold(name);
    }

    /** The new ranks connect to a port that is opened for them, as they join their own world. */
    static InterCommunicator spawn(Communicator local, @Nullable Launch launch, int root) {
        try (Spawning spawning = new Spawning(local.job(), launch)) {
            return new Meeting(local, root, "spawn", spawning).hold("children");
        }
    }

    static InterCommunicator bridge(Communicator local, int leader, @Nullable Comm bridge, int remoteLeader, int tag) {
        return new Meeting(
                        local,
                        leader,
                        "create",
                        () -> new Bridged(requireNonNull(bridge, "the leader's bridge is null"), remoteLeader, tag))
                .hold(Derivation.childName(local.name(), "inter"));
    }

    private static final class Spawning implements Meeting.Approach, AutoCloseable {
        private final Job job;
        private final @Nullable Launch launch;
        private @Nullable ListeningPort doorway;
        private @Nullable PendingSpawn brood;

        Spawning(Job job, @Nullable Launch launch) {
            this.job = job;
            this.launch = launch;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // closing cannot fail
        public Channel open() throws IOException {
            List<SpawnCommand> recipes = requireNonNull(launch, "the root's launch is null").recipes;
            boolean wide = job.membership.mayLeaveHost(recipes);
            ListeningPort opened = Memberships.starter().openPort(job.settings, wide || job.wide);
            doorway = opened;
            brood = job.membership.spawn(recipes, opened.name(), job.new Remote());
            brood.outcome().thenRun(opened::close);
            try {
                return opened.accept(job.spawnLimit);
            } catch (SocketTimeoutException e) {
                throw new IOException(
                        "the new ranks did not join within " + job.spawnLimit.toSeconds() + " s (mpj.spawn.timeout)",
                        e);
            }
        }

        @Override
        public String failed(String reason) {
            if (brood == null) {
                return reason;
            }
            brood.abandon().run();
            String cause = brood.outcome().join();
            return cause.isEmpty() ? reason : cause;
        }

        @Override
        public void close() {
            if (doorway != null) {
                doorway.close();
            }
        }
    }

    /** Messages on a communicator that both leaders have. Each knows the other's key, and they use the first one's. */
    private static final class Bridged implements Channel {
        private final ObjectCommunicator<byte[]> bridge;
        private final int remoteLeader;
        private final int tag;
        private final Peer self;
        private final Peer other;

        Bridged(Comm bridge, int remoteLeader, int tag) {
            Scope scope = Scope.of(bridge);
            scope.checkRank("create", "remote leader", remoteLeader);
            this.bridge = bridge.objects(Codec.bytes());
            this.remoteLeader = remoteLeader;
            this.tag = tag;
            this.self = scope.job.engine.self();
            this.other = scope.context.peer(remoteLeader);
        }

        @Override
        public byte[] exchange(byte[] mine) {
            Request sent = bridge.isend(mine, remoteLeader, tag);
            byte[] theirs = bridge.recv(remoteLeader, tag).value();
            sent.await();
            return theirs;
        }

        @Override
        public boolean isFirst() {
            return self.id().compareTo(other.id()) < 0;
        }

        @Override
        public Secret seal() {
            return (isFirst() ? self : other).secret();
        }

        @Override
        public boolean isRemote() {
            return false; // if it were, both leaders would be wide already
        }

        @Override
        public void close() {
            // The bridge is the user's.
        }
    }
}
