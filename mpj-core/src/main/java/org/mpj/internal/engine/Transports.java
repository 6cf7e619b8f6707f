package org.mpj.internal.engine;

import java.io.IOException;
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
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Link;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;
import org.slf4j.LoggerFactory;

/** A rank's open transports, and the {@link Endpoint} that they see. */
final class Transports implements Endpoint {
    /** A transport that has been idle while others had work this often is cold: only one poll in as many looks at it. */
    private static final int COLD = 256;

    private final Engine engine;
    private final UUID id = UUID.randomUUID();
    private final String host;
    private final Secret secret = Secret.random();
    private final Settings settings;
    private final List<String> names = new ArrayList<>();
    /** Why each transport that is not open is not, by name. */
    private final Map<String, String> failures = new LinkedHashMap<>();

    private Transport[] open = {};
    /** For each transport, how many polls have found work since it last had any. */
    private int[] outdone = {};

    private int polls;

    Transports(Engine engine, String host, Settings settings) {
        this.engine = engine;
        this.host = host;

        this.settings = settings;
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
            outdone = new int[open.length];
        }
    }

    boolean isOpen() {
        return open.length > 0;
    }

    Contact contact(boolean wide) throws IOException {
        Map<String, byte[]> addresses = new HashMap<>();
        for (int i = 0; i < open.length; i++) {
            addresses.put(names.get(i), open[i].address(wide));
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
                return true;
            }
        }
        return false;
    }

    int poll(boolean thoroughly) {
        boolean all = ++polls % COLD == 0 || thoroughly;
        int work = 0;
        for (int i = 0; i < open.length; i++) {
            int done = all || outdone[i] < COLD ? open[i].poll() : 0;
            if (done > 0) {
                work += done;
                favour(i);
            }
        }
        return work;
    }

    private void favour(int busy) {
        for (int i = 0; i < outdone.length; i++) {
            outdone[i] = i == busy ? 0 : Math.min(COLD, outdone[i] + 1);
        }
    }

    /** Makes every transport count as busy: a channel was ready, or the rank has nothing better to do. */
    void warmUp() {
        Arrays.fill(outdone, 0);
    }

    boolean readyToSleep() {
        warmUp();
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
        return engine.ranksOnHost;
    }

    @Override
    public boolean crowded() {
        return engine.progress.idling.crowded;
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
        return engine.peer(peer).linked(link);
    }

    @Override
    public void unreachable(UUID peer, String why) {
        engine.peer(peer).neverAnswered(why);
    }

    @Override
    public void severed(UUID id, String how) {
        Peer peer = engine.peer(id);
        if (!peer.hostKey().equals(engine.self().hostKey())) { // within a host, nothing is cut
            peer.hungUp(how);
        }
    }

    @Override
    public SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException {
        return engine.progress.sleeper.register(channel, interestOps, handler);
    }

    @Override
    public int select() {
        return engine.progress.sleeper.selectNow();
    }

    @Override
    public void wakeUp() {
        engine.progress.sleeper.wakeUp();
    }

    @Override
    public boolean holdsProgressLock() {
        return engine.progress.isHeldByCurrentThread();
    }
}
