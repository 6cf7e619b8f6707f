package org.mpj.internal.messaging;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.Task;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Link;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;
import org.mpj.spi.SharedRegions;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;
import org.slf4j.LoggerFactory;

/** A rank's open transports, and the {@link Endpoint} that they see. */
final class Transports implements Endpoint, Progress.Source {
    /** While only the first transport has work, the others are polled ever more rarely, down to once in this many polls. */
    private static final int QUIET = 256;

    private final Messenger messenger;
    private final int ranksOnHost;
    private final UUID id = UUID.randomUUID();
    private final String host;
    private final Secret secret = Secret.random();
    private final Settings settings;
    private final List<String> names = new ArrayList<>();
    /** Why each transport that is not open is not, by name. */
    private final Map<String, String> failures = new LinkedHashMap<>();

    private Transport[] open = {};
    /** How many polls have found work on the first transport since another had any. */
    private int firstAlone;

    private int pollsUntilOthers;

    Transports(Messenger messenger, String host, Settings settings, int ranksOnHost) {
        this.messenger = messenger;
        this.host = host;
        this.settings = settings;
        this.ranksOnHost = ranksOnHost;
    }

    /** Opens the transports, the preferred one first. Only the last must open. */
    void open(List<TransportProvider> providers) throws IOException {
        for (TransportProvider provider : providers) {
            Transport transport;
            try {
                transport = provider.open(this);
            } catch (IOException e) {
                if (names.size() + failures.size() + 1 == providers.size()) {
                    throw e;
                }
                failures.put(provider.name(), String.valueOf(e.getMessage()));
                continue;
            }
            open = Arrays.copyOf(open, open.length + 1);
            open[open.length - 1] = transport;
            names.add(provider.name());
        }
    }

    boolean isOpen() {
        return open.length > 0;
    }

    @Nullable
    ByteBuffer sharedMemory() {
        return isOpen() ? open[0].sharedMemory() : null;
    }

    @Nullable
    SharedRegions sharedRegions() {
        return isOpen() ? open[0].sharedRegions() : null;
    }

    Contact contact(boolean multiHost) throws IOException {
        Map<String, byte[]> addresses = new HashMap<>();
        for (int i = 0; i < open.length; i++) {
            addresses.put(names.get(i), open[i].address(multiHost));
        }
        return new Contact(id, host, secret, settings, addresses);
    }

    /** Says which transports could not be opened, unless an earlier rank lacks them too and so has said it. */
    void reportFailures(List<Contact> earlierRanks) {
        failures.forEach((name, why) -> {
            if (earlierRanks.stream().allMatch(rank -> rank.address(name).isPresent())) {
                LoggerFactory.getLogger(Transports.class).warn("using {} instead of {}: {}", names.get(0), name, why);
            }
        });
    }

    /** Starts to connect on the first transport that reaches the peer. Returns false if none does. */
    boolean connect(Contact peer) {
        for (int i = 0; i < open.length; i++) {
            if (peer.address(names.get(i)).isPresent() && open[i].reaches(peer)) {
                open[i].connect(peer);
                firstAlone = i == 0 ? firstAlone : 0;
                return true;
            }
        }
        return false;
    }

    @Override
    public int poll() {
        int work = open.length == 0 ? 0 : open[0].poll();
        firstAlone += work;
        return --pollsUntilOthers > 0 ? work : work + pollOthers();
    }

    @Override
    public int pollAll() {
        int ready = select();
        firstAlone = ready > 0 ? 0 : firstAlone;
        return ready + (isOpen() ? open[0].poll() + pollOthers() : 0);
    }

    private int pollOthers() {
        int work = 0;
        for (int i = 1; i < open.length; i++) {
            work += open[i].poll();
        }
        firstAlone = work > 0 ? 0 : Math.min(firstAlone, QUIET);
        pollsUntilOthers = firstAlone;
        return work;
    }

    @Override
    public void breakDown(Throwable cause) {
        messenger.breakDown(cause);
    }

    @Override
    public boolean readyToSleep() {
        firstAlone = 0;
        pollsUntilOthers = 0;
        for (Transport transport : open) {
            if (!transport.readyToSleep()) {
                return false;
            }
        }
        return true;
    }

    void close() {
        Transport[] closing = open;
        open = new Transport[0];
        for (Transport transport : closing) {
            transport.close();
        }
    }

    @Override
    public UUID id() {
        return id;
    }

    @Override
    public String host() {
        return host;
    }

    @Override
    public int ranksOnHost() {
        return ranksOnHost;
    }

    @Override
    public boolean crowded() {
        return messenger.progress.isCrowded();
    }

    @Override
    public Secret secret() {
        return secret;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Link.Receiver linked(UUID peer, Link link) {
        Peer known = messenger.peers.find(peer);
        if (known != null) {
            return known.linked(link);
        }
        messenger.progress.defer(Task.of(link::shutdown));
        return new ForgottenPeer();
    }

    @Override
    public void unreachable(UUID peer, String why) {
        Peer known = messenger.peers.find(peer);
        if (known != null) {
            known.neverAnswered(why);
        }
    }

    @Override
    public void severed(UUID id, String how) {
        Peer peer = messenger.peers.find(id);
        if (peer != null && !peer.isOnThisHost()) { // within a host, nothing is cut
            peer.hungUp(how);
        }
    }

    @Override
    public SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException {
        return messenger.progress.sleeper.register(channel, interestOps, handler);
    }

    @Override
    public int select() {
        return messenger.progress.sleeper.selectNow();
    }

    @Override
    public void wakeUp() {
        messenger.progress.sleeper.wakeUp();
    }

    @Override
    public boolean holdsProgressLock() {
        return messenger.progress.isHeldByCurrentThread();
    }

    /** No communicator has the peer any more, so its frames have nowhere to go. */
    private static final class ForgottenPeer implements Link.Receiver {
        @Override
        public void frame(ByteBuffer buffer, int index, int bytes) {}

        @Override
        public void ended(String how) {}
    }
}
