package org.mpj.internal.rma;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.inspect.TargetedOperation;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.Task;
import org.mpj.internal.report.ReportLine;

/**
 * This rank's share in the locks of one window. Whoever reaches a part changes its {@link LockQueue}: the rank that asks, or else the
 * part's owner on its behalf. Whoever removes an entry tells those that then hold the lock. So a lock that is free in shared memory
 * takes no message. Called under the progress lock, unless a method says otherwise.
 */
final class Locks {
    private final WindowState<?> window;
    private final CommState comm;
    private final Context context;
    private final Windows windows;
    private final WindowMemory memory;
    private final PendingAccesses pending;

    /** This rank's requests that wait or hold, by entry. */
    private final Map<Long, LockRequest> requests = new LinkedHashMap<>();

    /** By target: a permit for each entry that this rank may have there. */
    private final Map<Integer, Semaphore> permits = new ConcurrentHashMap<>();

    /** The ids of the threads that have a request, each times the number of ranks, plus the target. */
    private final Set<Long> askers = ConcurrentHashMap.newKeySet();

    private int serial;

    Locks(WindowState<?> window, Windows windows, WindowMemory memory, PendingAccesses pending) {
        this.window = window;
        this.comm = window.comm;
        this.context = comm.context;
        this.windows = windows;
        this.memory = memory;
        this.pending = pending;
    }

    /** Waits for a lock, and returns what lets go of it. Called without the progress lock. */
    @SuppressWarnings("deprecation") // the successor of getId came with Java 19
    Runnable acquire(String call, int target, boolean exclusive) {
        long asker = Thread.currentThread().getId() * comm.size() + target;
        if (!askers.add(asker)) {
            throw new IllegalStateException(
                    comm.message(call, "this thread holds a lock on rank " + target + " already"));
        }
        Semaphore permit = permits.computeIfAbsent(target, absent -> new Semaphore(LockQueue.ENTRIES_PER_RANK, true));
        try {
            permit.acquire();
        } catch (InterruptedException e) {
            askers.remove(asker);
            Thread.currentThread().interrupt();
            throw comm.interruption(WindowState.label(call, target));
        }
        LockRequest request = new LockRequest(target, asker, permit);
        boolean held = false;
        try {
            window.locked(call, () -> await(call, request, exclusive));
            held = true;
            return () -> unlock(request);
        } finally {
            if (!held) {
                request.letOthersAsk();
            }
        }
    }

    private void await(String call, LockRequest request, boolean exclusive) {
        window.checkOpen(call);
        request.entry = LockQueue.entry(serial++, comm.rank(), exclusive);
        request.start();
        boolean waited = !request.isMet();
        boolean ended = comm.progress.await(request, Progress.FOREVER, true);
        Fault fault = request.fault();
        if (!ended || fault != null) {
            withdraw(request);
            String label = WindowState.label(call, request.target);
            throw fault != null ? comm.failure(label, fault) : comm.interruption(label);
        }
        if (waited && memory.part(request.target) != null) {
            queue(request.target).markTaken(request.entry);
        }
    }

    private void unlock(LockRequest request) {
        if (!request.isOpen()) {
            return;
        }
        try {
            window.completeCalls();
        } finally {
            window.locked("unlock", () -> withdraw(request));
        }
    }

    private void withdraw(LockRequest request) {
        if (requests.remove(request.entry) == null) {
            return;
        }
        request.end(Fault.of(Fault.Kind.OTHER, "the window has been closed"));
        if (memory.part(request.target) != null) {
            dequeue(request.target, request.entry, false);
        } else {
            pending.start(request.target, Access.ofLockEntry(Opcode.UNLOCK, request.entry), null);
        }
        request.letOthersAsk();
    }

    /** For a window that is being closed. */
    void withdrawAll() {
        List.copyOf(requests.values()).forEach(this::withdraw);
    }

    /** Serves another rank's request for this rank's lock. That rank cannot say here when it learns of the grant. */
    void enqueueHere(long entry) {
        enqueue(comm.rank(), entry);
        queue(comm.rank()).markTaken(entry);
    }

    void dequeueHere(long entry) {
        dequeue(comm.rank(), entry, false);
    }

    private LockQueue queue(int target) {
        return requireNonNull(memory.part(target)).lockQueue;
    }

    private void enqueue(int target, long entry) {
        if (queue(target).add(entry)) {
            tell(Opcode.GRANTED, entry, 0);
        } else {
            comm.progress.defer(Task.of(() -> lookForDeadRanks(target, false)));
        }
    }

    private void dequeue(int target, long entry, boolean onlyIfWaiting) {
        for (long holder : queue(target).remove(entry, onlyIfWaiting)) {
            tell(Opcode.GRANTED, holder, 0);
        }
    }

    /**
     * Connects to the ranks in a queue, so that this rank hears of their end. It removes dead ranks that wait, and if a holder is dead,
     * tells the entries that wait. After a death it repeats the grants, since the dead rank may have owed one.
     */
    private void lookForDeadRanks(int target, boolean afterDeath) {
        if (memory.part(target) == null) {
            return;
        }
        Set<Integer> dead = new HashSet<>();
        for (long entry : queue(target).contents().entries()) {
            if (gone(LockQueue.rank(entry)) != null) {
                dead.add(LockQueue.rank(entry));
                dequeue(target, entry, true);
            }
        }
        LockQueue.Contents queue = queue(target).contents();
        int deadHolder = -1;
        for (int i = 0; i < queue.entries().length; i++) {
            long entry = queue.entries()[i];
            int rank = LockQueue.rank(entry);
            boolean holds = i < queue.holders();
            boolean answersForIt = target == comm.rank() || rank == comm.rank();
            if (holds && dead.contains(rank)) {
                deadHolder = rank;
            } else if (answersForIt && holds && afterDeath) {
                tell(Opcode.GRANTED, entry, 0);
            } else if (answersForIt && !holds && deadHolder >= 0) {
                tell(Opcode.HOLDER_FAILED, entry, deadHolder);
            }
        }
    }

    private @Nullable Fault gone(int rank) {
        Peer peer = context.peer(rank);
        Windows.watch(context.messenger, peer);
        return peer.gone();
    }

    private void tell(Opcode news, long entry, int deadHolder) {
        int rank = LockQueue.rank(entry);
        if (rank == comm.rank()) {
            takeNews(news, entry, deadHolder);
        } else {
            windows.responder(context.peer(rank))
                    .send(new WindowFrame(comm.progress, news, context.remoteId(rank), entry).withHolder(deadHolder));
        }
    }

    /** News may come twice, or after its request has been withdrawn. */
    void takeNews(Opcode news, long entry, int deadHolder) {
        LockRequest request = requests.get(entry);
        if (request != null) {
            request.end(
                    news == Opcode.GRANTED
                            ? null
                            : context.peer(deadHolder)
                                    .fault(Fault.Kind.PEER_FAILED, "holds the lock, and has died or left the job"));
        }
    }

    void peerGone(Peer peer) {
        Set<Integer> targets = new HashSet<>(Set.of(comm.rank()));
        for (LockRequest request : requests.values()) {
            if (context.peer(request.target) == peer) {
                request.end(peer.gone());
            } else if (!request.isMet()) {
                targets.add(request.target);
            }
        }
        comm.progress.defer(Task.of(() -> targets.forEach(target -> lookForDeadRanks(target, true))));
    }

    void failAll(Fault why) {
        requests.values().forEach(request -> request.end(why));
    }

    List<ReportLine> describeHeld() {
        return requests.values().stream()
                .filter(request -> request.isMet() && request.fault() == null)
                .map(request -> ReportLine.about(
                        "holds " + (LockQueue.isExclusive(request.entry) ? "lock" : "lockShared") + "(target ",
                        request.target,
                        comm.rank(),
                        comm.size(),
                        ") on \"" + comm.name() + "\""))
                .toList();
    }

    /** It is complete once it holds the lock, or never will. */
    private final class LockRequest extends Operation implements TargetedOperation {
        final int target;
        long entry;

        private final long asker;
        private final Semaphore permit;
        private boolean hasPermit = true;

        LockRequest(int target, long asker, Semaphore permit) {
            super(comm.progress);
            this.target = target;
            this.asker = asker;
            this.permit = permit;
        }

        @Override
        public void start() {
            begin();
            Fault gone = Windows.watch(context.messenger, context.peer(target));
            if (gone != null) {
                end(gone);
                return;
            }
            requests.put(entry, this);
            if (memory.part(target) != null) {
                enqueue(target, entry);
            } else {
                pending.start(target, Access.ofLockEntry(Opcode.LOCK, entry), null)
                        .setListener(sent -> {
                            if (sent.fault() != null) {
                                end(sent.fault());
                            }
                        });
            }
        }

        void end(@Nullable Fault outcome) {
            if (!isMet()) {
                complete(outcome);
            }
        }

        synchronized boolean isOpen() {
            return hasPermit && !window.lifetime.isClosed();
        }

        synchronized void letOthersAsk() {
            if (hasPermit) {
                hasPermit = false;
                askers.remove(asker);
                permit.release();
            }
        }

        @Override
        public Context context() {
            return context;
        }

        @Override
        public int target() {
            return target;
        }

        /** Only a rank that reaches the queue knows the holders. */
        @Override
        public List<Integer> awaitedRanks() {
            if (memory.part(target) == null) {
                return List.of();
            }
            LockQueue.Contents queue = queue(target).contents();
            return Arrays.stream(queue.entries(), 0, queue.holders())
                    .mapToObj(LockQueue::rank)
                    .toList();
        }
    }
}
