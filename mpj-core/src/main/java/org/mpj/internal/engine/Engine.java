package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;
import org.slf4j.LoggerFactory;

/** One rank's engine: its peers, contexts and transports, from joining a job to leaving it. It has no static state. */
public final class Engine {

    final Progress progress;
    final Transports transports;
    final WorkLoop loop = new WorkLoop(this);
    final Contexts contexts = new Contexts();
    final Crew crew = new Crew();
    final SendBacklog sendBacklog = new SendBacklog(this);

    /** The operations that a future stands for. */
    final Set<Operation> promised = new LinkedHashSet<>();

    /** Whether any peer is {@link Peer#severed}. */
    boolean anySevered;

    @Nullable
    Observer observer;

    private final Map<UUID, Peer> peers = new HashMap<>();
    private @Nullable Limits limits;
    private @Nullable Peer self;
    private @Nullable Helper helper;
    private @Nullable Fault breakdown;
    private boolean stopped;

    int pendingOperations;
    public int ranksOnHost = 1;

    /** The memory that the messages of ranks that have left take up here. See {@link Arrival.Offer#fetch}. */
    long fetchedBytes;

    /** See {@link #leave}. */
    boolean leavesUrgently;

    /** The longest frame that every rank of this world allows. */
    int fragmentBytes;

    /** Set once this rank is leaving or has been stopped: why no operation starts any more. */
    @Nullable
    Fault ended;

    /** @param crowded whether the ranks on this machine outnumber its cores, so that waiting must not spin */
    public Engine(String host, Settings settings, boolean crowded) {
        progress = new Progress(this, crowded);
        transports = new Transports(this, host, settings);
    }

    /** Safe from any thread. */
    public Progress progress() {
        return progress;
    }

    /** The first step of joining. */
    public void open(List<TransportProvider> providers) throws IOException {
        Limits.of(transports.settings(), 1); // refuses a bad property before any peer sees it
        transports.open(providers);
    }

    /** What others need to know of this process. {@code wide} says that they may be on other machines. */
    public Contact contact(boolean wide) throws IOException {
        return transports.contact(wide);
    }

    /** The second step. Returns the context of the world, which has the same id on every rank. */
    public Context join(List<Contact> world, int rank) {

        Peer[] members = new Peer[world.size()];
        for (int i = 0; i < members.length; i++) {
            members[i] = new Peer(this, world.get(i), i, members.length, false);
            peers.put(members[i].id(), members[i]);
        }
        self = members[rank];
        limits = self.limits();
        fragmentBytes = world.stream()
                .mapToInt(member -> Limits.fragmentBytes(member.settings()))
                .min()
                .orElseThrow();
        transports.reportFailures(world.subList(0, rank));
        Context context = newContext();
        context.bind(members, new long[members.length], rank);
        helper = new Helper(this, rank);
        helper.start();
        return context;
    }

    /** The peer that a meeting has introduced, whether it is new or not. */
    public Peer learn(Contact contact, int worldRank, int worldSize) {
        Peer peer = peers.computeIfAbsent(contact.id(), id -> new Peer(this, contact, worldRank, worldSize, true));
        if (peer.foreign) {
            peer.contact = contact;
        }
        return peer;
    }

    public SendBacklog sendBacklog() {
        return sendBacklog;
    }

    public boolean hasTransports() {
        return transports.isOpen();
    }

    public Context newContext() {
        return contexts.create(this);
    }

    /** Safe from any thread, once joined. */
    public Peer self() {
        return requireNonNull(self);
    }

    /** Why no operation starts any more, or null. */
    public @Nullable Fault ended() {
        return ended;
    }

    public void observe(Observer added) {
        observer = observer == null ? added : new Observer.Both(observer, added);
    }

    /** Makes every thread that calls the library count as this rank's, which a verdict of deadlock needs. */
    public void observeCallers() {
        observe(crew);
    }

    /** Makes a thread count as this rank's. Safe from any thread. */
    public void enlist(Thread thread) {
        crew.add(thread);
    }

    /** Runs an action, under the lock, when an operation next completes. The program may wait for that unseen. */
    public void promise(Operation operation, Runnable action) {
        promised.add(operation);
        operation.listen(done -> {
            done.listen(null);
            promised.remove(done);
            action.run();
        });
    }

    /** Lets the observer hand over what it has. Called without the lock. */
    public void flushObserver(Duration limit) {
        if (progress.tryLock(limit)) {
            try {
                if (observer != null && !stopped) {
                    observer.ending();
                }
            } finally {
                progress.unlock();
            }
        }
    }

    /** Runs a task soon, under the lock, where it may send. */
    public void defer(Runnable task) {
        loop.defer(task);
    }

    /** Lets the helper thread take over at once. Called without the lock. */
    public void summonHelper() {
        requireNonNull(helper).summon();
    }

    /** Looks for credit, before a send falls back to a rendezvous for the lack of it. */
    public void refreshCredit(Peer peer, long bytes) {
        if (peer.outbound != null && peer.outbound.lacksCredit(bytes)) {
            progress.poll();
        }
    }

    Limits limits() {
        return requireNonNull(limits);
    }

    Collection<Peer> peers() {
        return peers.values();
    }

    boolean isStopped() {
        return stopped;
    }

    Peer peer(UUID id) {
        return requireNonNull(peers.get(id), "a process that knows this one's key was never introduced");
    }

    /** After a throw from the middle of the engine or a transport, no state can be trusted. */
    public void breakDown(Throwable cause) {
        if (!stopped) {
            Fault fault = Fault.causedBy("communication broke down", cause);
            breakdown = fault;
            stop(fault);
            LoggerFactory.getLogger(Engine.class).error("{} can communicate no more", self, cause);
        }
    }

    /** What stopped the engine from within, if anything did. */
    public @Nullable Fault breakdown() {
        return breakdown;
    }

    /**
     * Leaves the job. Unmatched receives fail; every message that was sent is delivered, which for a large one means
     * waiting for its receiver. Then the engine stops.
     *
     * @param urgent whether the rank may be leaving because it has failed. Its receivers then take its messages into their own memory, as
     * far as they have room, since their receives may never come
     * @param limitNanos how long to wait for the links to end, once every message has been delivered
     * @return false if the limit came first, or the engine had been stopped
     */
    public boolean leave(boolean urgent, long limitNanos) {
        if (stopped) {
            return false;
        }
        if (ended == null) {
            leavesUrgently = urgent;
            endOperations(Fault.of(Fault.Kind.OTHER, "this rank has left the job"));
        }
        Fault leaving = requireNonNull(ended);
        Departure departure = new Departure(this);
        progress.await(departure.delivery(), Progress.FOREVER, false);
        boolean settled = progress.await(departure, limitNanos, false);
        @SuppressWarnings("ReferenceEquality") // a record's equals takes 50 ms to link, and every rank comes here
        boolean undisturbed = leaving == ended;
        stop(leaving);
        return settled && undisturbed;
    }

    /** Drops every connection, and fails every operation, pending or to come. */
    public void stop(Fault why) {
        if (stopped) {
            return;
        }
        stopped = true;
        try {
            endOperations(why);
            peers.values().stream().filter(peer -> peer.outbound != null).forEach(peer -> peer.end(why));
        } finally {
            if (helper != null) {
                helper.dismiss();
            }
            transports.close();
            progress.sleeper.close();
            if (observer != null) {
                observer.ending();
            }
        }
    }

    private void endOperations(Fault why) {
        ended = why;
        for (Context context : contexts.all()) {
            context.failReceives(null, why);
            context.discardArrivals();
        }
        for (Peer peer : peers.values()) {
            if (peer.outbound != null) {
                loop.schedule(peer.outbound);
            }
        }
        progress.changed();
    }
}
