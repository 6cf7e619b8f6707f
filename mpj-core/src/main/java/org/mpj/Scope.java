package org.mpj;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.Invocation;
import org.mpj.internal.coll.Team;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Progress;
import org.mpj.internal.schedule.Sides;

/** What every call on one communicator needs: its context, the lock, the checks of ranks and tags, and its errors. */
final class Scope {
    final Job job;
    final Context context;
    final Terms terms;
    final Progress progress;
    final Team team;
    final Invocations invocations;
    final PointToPoint pointToPoint;
    final Collectives<Request> blocking;

    /** For an intercommunicator, the ranks of both groups, on which some of its collectives run. Else null. */
    private final @Nullable Scope both;

    /** Whether messages may have tags below 0, as in MPJ Express. Set before the program gets the communicator. */
    boolean negativeTags;

    /** By rank: how many calls of {@code createGroup} this rank has refused that the other may have been a member of. */
    final Map<Integer, Long> groupRefusals = new ConcurrentHashMap<>();

    /** Guarded by the progress lock. */
    private boolean closed;

    Scope(Job job, Context context, Terms terms, String name) {
        this(job, null, context, context, terms, null, name);
    }

    /** For an intercommunicator. Its messages name the remote ranks, and its collectives the members of both groups. */
    Scope(Scope both, Context messages, Context collectives, Sides sides, String name) {
        this(both.job, both, messages, collectives, both.terms, sides, name);
    }

    private Scope(
            Job job,
            @Nullable Scope both,
            Context messages,
            Context collectives,
            Terms terms,
            @Nullable Sides sides,
            String name) {
        this.job = job;
        this.both = both;
        this.context = messages;
        this.terms = terms;

        this.progress = job.engine.progress();
        this.team = new Team(collectives, terms.planner(), sides, terms.strict(), job.scratchPool, new LateFaults());
        setName(name);
        this.invocations = sides == null ? new Invocations(this) : new InterInvocations(this, sides);
        this.pointToPoint = new PointToPoint(this);
        this.blocking = Collectives.blocking(this);
        job.openScopes.add(this);
    }

    static Scope of(Comm comm) {
        return comm instanceof Communicator plain ? plain.scope : ((InterCommunicator) comm).scope;
    }

    String name() {
        return context.name();
    }

    void setName(String name) {
        context.setName(name);
        team.context.setName(name);
    }

    /** This rank's end of a communicator that is about to be made from this one. */
    Context newContext() {
        lockOpen();
        try {
            return job.engine.newContext();
        } finally {
            progress.unlock();
        }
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

    /** Takes the progress lock for a call that needs the communicator open. */
    void enter(String call) {
        progress.enter(call, context);
        if (closed || job.closed) {
            throw closedError(call, progress::exit);
        }
    }

    /** As {@link #enter}, for the library's own bookkeeping, which no trace shows. The caller unlocks. */
    void lockOpen() {
        progress.lock();
        if (closed || job.closed) {
            throw closedError("a call", progress::unlock);
        }
    }

    private IllegalStateException closedError(String call, Runnable unlock) {
        String problem = job.closed ? "this rank has left the job" : "the communicator has been closed";
        unlock.run();
        return new IllegalStateException(message(call, problem));
    }

    void exit() {
        progress.exit();
    }

    /** Runs a blocking collective call of several steps: {@link #exclusive}, and all of it {@link #checked}. */
    <T> T collective(String call, Supplier<T> body) {
        return exclusive(call, () -> checked(call, body));
    }

    /** Runs a blocking call that consists of any number of collectives, and keeps other threads' collectives out meanwhile. */
    <T> T exclusive(String call, Supplier<T> body) {
        return both == null ? exclusiveHere(call, body) : both.exclusive(call, () -> exclusiveHere(call, body));
    }

    private <T> T exclusiveHere(String call, Supplier<T> body) {
        progress.lock();
        try {
            enterBlocking(call);
        } finally {
            progress.unlock();
        }
        try {
            return body.get();
        } finally {
            unlessBroken(team::exitBlocking);
        }
    }

    /**
     * Runs what comes before a collective call's last step: the checks of its arguments, and any earlier steps. If that throws, the
     * rank has left out a step, so later collectives fail unless it has thrown on every rank.
     */
    <T> T checked(String call, Supplier<T> checks) {
        try {
            return checks.get();
        } catch (RuntimeException | Error e) {
            try {
                refuse(call, e);
            } catch (Error again) {
                progress.fatalError = again; // the other ranks would never learn of it
            }
            throw e;
        }
    }

    /** Called under the lock. */
    void enterBlocking(String call) {
        checkThread(call);
        team.enterBlocking();
    }

    /** Refuses a collective while another thread is in a blocking one. Called under the lock. */
    void checkThread(String call) {
        if (team.isUsedByAnotherThread()) {
            String problem = message(
                    call,
                    "another thread of this rank is in a collective on this communicator; give each thread a communicator of its own, from dup()");
            team.refuseSecondThread(problem);
            throw new IllegalStateException(problem);
        }
    }

    /** Tells the other ranks that a collective call has thrown before it had done its part. Called without the lock. */
    void refuse(String call, Throwable why) {
        unlessBroken(() -> {
            if (!closed) {
                String text = String.valueOf(why.getMessage());
                team.refuse(text.startsWith("rank ") ? text : message(call, why.toString()));
            }
        });
        if (both != null) {
            both.refuse(call, why);
        }
    }

    /** Runs an action under the lock, on the way out of a call whose own exception must not be hidden. */
    private void unlessBroken(Runnable action) {
        if (progress.fatalError == null) {
            progress.lock();
            try {
                action.run();
            } catch (Error e) {
                progress.fatalError = e;
                throw e;
            } finally {
                progress.unlock();
            }
        }
    }

    void close() {
        Fault disagreement = null;
        progress.lock();
        try {
            if (!closed) {
                closed = true;
                job.openScopes.remove(this);
                disagreement = closeCollectives();
                context.release();
                if (team.context != context) {
                    team.context.release();
                }
            }
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.unlock();
        }
        if (disagreement != null) {
            throw failure("close", disagreement);
        }
    }

    /** Returns a disagreement between the ranks that no call has thrown for. Called under the lock. */
    @Nullable
    Fault closeCollectives() {
        Fault disagreement = team.close();
        job.addTotals(team.totals(), team.lastCallAt());
        return disagreement;
    }

    /** What strict mode is to watch while a collective runs. */
    Data onlyRead(Invocation invocation) {
        return job.ledger == null ? Data.EMPTY : invocation.onlyRead(team.context.rank());
    }

    Group group() {
        List<UUID> members = IntStream.range(0, context.size())
                .mapToObj(rank -> context.peer(rank).id())
                .toList();
        return new Group(members, job.engine.self().id());
    }

    void checkDestination(String call, int dest, int tag) {
        if (dest != Comm.PROC_NULL) {
            checkRank(call, "destination", dest);
        }
        checkTag(call, tag);
    }

    void checkSource(String call, int source, int tag) {
        if (source != Comm.PROC_NULL && source != Comm.ANY_SOURCE) {
            checkRank(call, "source", source);
        }
        if (tag != Comm.ANY_TAG) {
            checkTag(call, tag);
        }
    }

    void checkRank(String call, String role, int rank) {
        if (rank < 0 || rank >= context.size()) {
            throw badArgument(
                    call, "the " + role + " is " + show(rank) + ", but ranks are 0 to " + (context.size() - 1));
        }
    }

    private void checkTag(String call, int tag) {
        if (tag < 0 && !negativeTags) {
            throw badArgument(call, "the tag is " + show(tag) + ", but it must be 0 or more");
        }
    }

    IllegalArgumentException badArgument(String call, String problem) {
        return new IllegalArgumentException(message(call, problem));
    }

    MpjException failure(String call, Fault fault) {
        String message = message(call, fault.text());
        Throwable cause = fault.cause();
        return switch (fault.kind()) {
            case PEER_FAILED -> new PeerFailedException(message, fault.worldRank());
            case TRUNCATION -> new TruncationException(message);
            case TYPE_MISMATCH -> new TypeMismatchException(message);
            case OTHER -> cause == null ? new MpjException(message) : new MpjException(message, cause);
        };
    }

    /** For a wait that an interrupt has ended. */
    MpjException interruption(String call) {
        Fault ended = job.engine.ended();
        return new MpjException(message(call, ended != null ? ended.text() : "the thread was interrupted"));
    }

    String message(String call, String problem) {
        int worldRank = job.engine.self().worldRank();
        String who = "rank " + context.rank() + (worldRank == context.rank() ? "" : " (world rank " + worldRank + ")");
        return who + ": " + call + " on \"" + name() + "\": " + problem;
    }

    /** As in {@code recv(source 0, tag 7)}. */
    static String describe(String call, String role, int peer, int tag) {
        return call + "(" + role + " " + show(peer) + ", tag " + show(tag) + ")";
    }

    static String show(int rankOrTag) {
        return switch (rankOrTag) {
            case Comm.ANY_SOURCE -> "ANY_SOURCE";
            case Comm.ANY_TAG -> "ANY_TAG";
            case Comm.PROC_NULL -> "PROC_NULL";
            case InterCommunicator.ROOT -> "ROOT";
            default -> Integer.toString(rankOrTag);
        };
    }

    private final class LateFaults implements Team.LateFaults {
        @Override
        public void disagreed(Fault fault) {
            job.noteDisagreement(failure("close", fault));
        }

        @Override
        public void neverCalled(Fault fault) {
            job.noteMissedCall(failure("close", fault));
        }
    }
}
