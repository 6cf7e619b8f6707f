package org.mpj.internal.comm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.Task;
import org.mpj.internal.schedule.Sides;
import org.mpj.internal.supervision.MemberContext;

/** What every call on one communicator needs: its context, the lock, the checks of ranks and tags, and its errors. */
public final class CommState implements AutoCloseable {
    /** As the root of a collective between two groups: this very rank. */
    public static final int ROOT = -6;

    public final RankState owner;
    public final Context context;
    public final CommConfig config;
    public final Progress progress;
    public final PointToPoint pointToPoint;
    public final Probes probes;
    public final CollectiveCalls collectives;

    /** Null, except in an intercommunicator. */
    public final @Nullable Sides sides;

    /** Every rank that takes part in its collectives. That is this communicator itself, unless it has two groups. */
    public final CommState everyone;

    /** By rank: how many calls of {@code createGroup} this rank has refused that the other may have been a member of. */
    final Map<Integer, Long> groupRefusals = new ConcurrentHashMap<>();

    /** By the name of the call: how many agreements this rank has begun. Guarded by the progress lock. */
    final Map<String, Long> agreementCounts = new HashMap<>();

    final Lineage lineage;

    /** Whether it descends from the joining of two groups, each of which has derived it from a communicator of its own. */
    final boolean joinsGroups;

    public final Supplier<String> nameSupplier = this::name;

    private boolean negativeTags;

    /** Written under the progress lock. */
    private volatile boolean closed;

    /** Why it has been revoked, or null. */
    private volatile @Nullable Fault revoked;

    /** Whether it is closed or revoked, so that a call tests one field. */
    private volatile boolean unusable;

    /** See {@link #deathOrRevocation()}. Only that of {@link #everyone} is used. */
    private volatile @Nullable Fault deathOrRevocation;

    /** It is revoked along with {@code parent}, if it has one. Called under the lock. */
    CommState(RankState owner, @Nullable CommState parent, Context context, CommConfig config, String name) {
        this(owner, parent, null, context, context, config, null, name);
    }

    /** For an intercommunicator. Its messages name the remote ranks, and its collectives the members of both groups. */
    CommState(CommState everyone, Context messages, Context collectives, Sides sides, String name) {
        this(everyone.owner, everyone, everyone, messages, collectives, everyone.config, sides, name);
    }

    private CommState(
            RankState owner,
            @Nullable CommState parent,
            @Nullable CommState everyone,
            Context messages,
            Context collectiveMessages,
            CommConfig config,
            @Nullable Sides sides,
            String name) {
        this.owner = owner;
        this.everyone = everyone != null ? everyone : this;
        this.context = messages;
        this.config = config;
        this.sides = sides;
        this.lineage =
                parent == null ? new Lineage(messages.id()) : parent.lineage.child(messages.id(), owner.contexts);
        this.joinsGroups = parent != null && (parent.joinsGroups || messages.size() > parent.size());
        this.progress = owner.progress;
        this.pointToPoint = new PointToPoint(this);
        this.probes = new Probes(this);
        this.collectives = new CollectiveCalls(this, collectiveMessages);
        setName(name);
        owner.added(this, parent);
    }

    public int rank() {
        return context.rank();
    }

    /** The number of ranks that a message can name. In an intercommunicator, those are the remote ones. */
    public int size() {
        return context.size();
    }

    public String name() {
        return context.name();
    }

    public void setName(String name) {
        context.setName(name);
        collectives.context.context.setName(name);
        if (everyone != this) {
            everyone.setName(name);
        }
    }

    /** The identities of the ranks that {@link #size()} counts. */
    public List<UUID> members() {
        return peers().map(Peer::id).toList();
    }

    Stream<Peer> peers() {
        return IntStream.range(0, size()).mapToObj(context::peer);
    }

    /** The members' ends, as the supervisor knows them. */
    List<MemberContext> ends() {
        return IntStream.range(0, size()).mapToObj(this::end).toList();
    }

    MemberContext end(int member) {
        return new MemberContext(context.peer(member).id(), context.remoteId(member));
    }

    /** The rank of each of these processes; -1 for one that is no member. */
    int[] ranksOf(List<UUID> processes) {
        Map<UUID, Integer> ranks = new HashMap<>();
        members().forEach(member -> ranks.put(member, ranks.size()));
        return processes.stream()
                .mapToInt(process -> ranks.getOrDefault(process, -1))
                .toArray();
    }

    /** Lets messages have tags from -500,000,001 on, before the program gets the communicator. The caller checks that bound. */
    public void allowNegativeTags() {
        negativeTags = true;
    }

    /** This rank's end of a communicator that is about to be made from this one. */
    Context newContext() {
        return locked(owner.contexts::create);
    }

    List<Context> newContexts(int count) {
        return locked(() -> Stream.generate(owner.contexts::create).limit(count).toList());
    }

    /** Gives up a context that has not become a communicator. */
    void discard(Context unused) {
        progress.lock();
        try {
            unused.release();
        } finally {
            progress.unlock();
        }
    }

    /** Takes the progress lock for a call that needs the communicator open and not revoked. {@link Progress#exit()} ends the call. */
    public void enter(String call) {
        progress.enter(call, nameSupplier);
        if (unusable) {
            progress.exit();
            checkUsable(call);
        }
    }

    /** Safe from any thread. */
    public void checkUsable(String call) {
        if (closed) {
            throw closedError(call);
        }
        Fault why = revoked;
        if (why != null) {
            throw failure(call, why);
        }
    }

    /** Runs a call of the program's under the lock, whatever the state of the communicator. */
    public <T> T call(String call, Supplier<T> body) {
        progress.enter(call, nameSupplier);
        try {
            return body.get();
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
    }

    /** As {@link #call}, for a call that needs the communicator open. */
    <T> T callEvenIfRevoked(String call, Supplier<T> body) {
        return call(call, () -> {
            if (closed) {
                throw closedError(call);
            }
            return body.get();
        });
    }

    /** See {@link Progress#setComputing}. Called without the lock. It never throws. */
    public void setComputing(boolean begins) {
        progress.post(Task.of(() -> progress.setComputing(begins)));
    }

    /** Makes later calls throw, since it has been revoked. Safe from any thread. */
    void refuseCalls(Fault why) {
        revoked = why;
        unusable = true;
    }

    /** Safe from any thread. */
    public boolean isRevoked() {
        return revoked != null;
    }

    /** As {@link #enter}, for a call that has nothing to do, and so needs no lock. */
    public void checkOpen(String call) {
        if (unusable || progress.fatalError != null) {
            enter(call);
            progress.exit();
        }
    }

    /** Runs the library's own bookkeeping under the lock. No trace shows it. */
    public <T> T locked(Supplier<T> body) {
        progress.lock();
        try {
            if (closed) {
                throw closedError("a call");
            }
            return body.get();
        } finally {
            progress.unlock();
        }
    }

    /** As {@link #locked}, with no result. */
    public void runLocked(Runnable body) {
        locked(() -> {
            body.run();
            return body;
        });
    }

    private IllegalStateException closedError(String call) {
        return new IllegalStateException(message(
                call, owner.exit.hasBegun() ? "this rank has left the job" : "the communicator has been closed"));
    }

    @Override
    public void close() {
        Fault disagreement = null;
        progress.lock();
        try {
            if (!closed) {
                owner.openComms.remove(this);
                disagreement = endCalls();
                context.release();
                if (collectives.context.context != context) {
                    collectives.context.context.release();
                }
            }
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.unlock();
        }
        try {
            if (everyone != this) {
                everyone.close();
            }
        } catch (RuntimeException e) {
            if (disagreement == null) {
                throw e;
            }
        }
        if (disagreement != null) {
            throw failure("close", disagreement);
        }
    }

    /** Refuses all later calls. Returns a disagreement between the ranks that no call has thrown for. Called under the lock. */
    @Nullable
    Fault endCalls() {
        closed = true;
        unusable = true;
        Fault disagreement = collectives.context.close();
        owner.exit.addTotals(collectives.context.totals(), collectives.context.lastCallAt());
        return disagreement;
    }

    boolean isClosed() {
        return closed;
    }

    void checkDestination(String call, int dest, int tag) {
        if (dest != Context.PROC_NULL) {
            checkRank(call, "destination", dest);
        }
        checkTag(call, tag);
    }

    void checkSource(String call, int source, int tag) {
        if (source != Context.PROC_NULL && source != Context.ANY_SOURCE) {
            checkRank(call, "source", source);
        }
        if (tag != Context.ANY_TAG) {
            checkTag(call, tag);
        }
    }

    public void checkRank(String call, String role, int rank) {
        if (rank < 0 || rank >= size()) {
            throw badRank(call, role, rank);
        }
    }

    private IllegalArgumentException badRank(String call, String role, int rank) {
        return badArgument(call, "the " + role + " is " + show(rank) + ", but ranks are 0 to " + (size() - 1));
    }

    private void checkTag(String call, int tag) {
        if (tag < 0 && !negativeTags) {
            throw badArgument(call, "the tag is " + show(tag) + ", but it must be 0 or more");
        }
    }

    public IllegalArgumentException badArgument(String call, String problem) {
        return new IllegalArgumentException(message(call, problem));
    }

    /** The exception for a call that has failed. */
    public RuntimeException failure(String call, Fault fault) {
        if (fault.isDeathOrRevocation()) {
            everyone.deathOrRevocation = fault;
            owner.contexts.lastDeathOrRevocation = fault;
        }
        if (fault.kind() == Fault.Kind.REVOKED && revoked == null) {
            // A member has heard of it sooner than this rank. Whoever revoked it may have died before the supervisor
            // heard.
            refuseCalls(fault);
            progress.post(Task.of(() -> owner.recovery().revocations.revokeEverywhere(everyone, fault.text())));
        }
        return owner.exception(inCall(call, fault));
    }

    public RuntimeException failure(String call, String problem) {
        return failure(call, Fault.of(Fault.Kind.OTHER, problem));
    }

    /** The last such fault that a call has thrown for, or null. It can be known before the supervisor's news has come. */
    public @Nullable Fault deathOrRevocation() {
        return everyone.deathOrRevocation;
    }

    /** The same fault, with the whole {@link #message} as its text. */
    Fault inCall(String call, Fault fault) {
        return new Fault(fault.kind(), message(call, fault.text()), fault.worldRank(), fault.cause());
    }

    /** For a wait that an interrupt has ended. */
    public RuntimeException interruption(String call) {
        Fault ended = owner.messenger.ended();
        return failure(call, ended != null ? ended.text() : "the thread was interrupted");
    }

    /** An error's text, which names the rank, the call and the communicator. */
    public String message(String call, String problem) {
        int worldRank = owner.messenger.self().worldRank();
        String who = "rank " + rank() + (worldRank == rank() ? "" : " (world rank " + worldRank + ")");
        return who + ": " + call + " on \"" + name() + "\": " + problem;
    }

    /** As in {@code recv(source 0, tag 7)}. */
    static String describe(String call, String role, int peer, int tag) {
        return call + "(" + role + " " + show(peer) + ", tag " + show(tag) + ")";
    }

    public static String show(int rankOrTag) {
        return switch (rankOrTag) {
            case Context.ANY_SOURCE -> "ANY_SOURCE";
            case Context.ANY_TAG -> "ANY_TAG";
            case Context.PROC_NULL -> "PROC_NULL";
            case ROOT -> "ROOT";
            default -> Integer.toString(rankOrTag);
        };
    }
}
