package org.mpj.internal.rma;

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
import org.mpj.internal.report.ReportLine;

/**
 * This rank's requests for the locks of one window. It enters them in the queues that it reaches, and asks the owner for any other.
 * Called under the progress lock, unless a method says otherwise.
 */
final class Locks {
    final LockQueues queues;

    private final WindowState<?> window;
    private final CommState comm;
    private final Context context;
    private final PendingAccesses pending;

    /** This rank's requests that wait or hold, by entry. */
    private final Map<Long, LockRequest> requests = new LinkedHashMap<>();

    /** By target: a permit for each entry that this rank may have there. */
    private final Map<Integer, Semaphore> permits = new ConcurrentHashMap<>();

    /** One key for each thread and target with a request: {@code threadId * ranks + target}. */
    private final Set<Long> requestingThreads = ConcurrentHashMap.newKeySet();

    private int serial;

    Locks(WindowState<?> window, Windows windows, WindowMemory memory, PendingAccesses pending) {
        this.window = window;
        this.comm = window.comm;
        this.context = comm.context;
        this.queues = new LockQueues(this, context, windows, memory);
        this.pending = pending;
    }

    /** Waits for a lock, and returns what lets go of it. Called without the progress lock. */
    @SuppressWarnings("deprecation") // the successor of getId came with Java 19
    Runnable acquire(String call, int target, boolean exclusive) {
        long requestingThread = Thread.currentThread().getId() * comm.size() + target;
        if (!requestingThreads.add(requestingThread)) {
            throw new IllegalStateException(
                    comm.message(call, "this thread holds a lock on rank " + target + " already"));
        }
        Semaphore permit = permits.computeIfAbsent(target, absent -> new Semaphore(LockQueue.ENTRIES_PER_RANK, true));
        try {
            permit.acquire();
        } catch (InterruptedException e) {
            requestingThreads.remove(requestingThread);
            Thread.currentThread().interrupt();
            throw comm.interruption(WindowState.label(call, target));
        }
        LockRequest request = new LockRequest(target, requestingThread, permit);
        boolean held = false;
        try {
            window.locked(call, () -> await(call, request, exclusive));
            held = true;
            return () -> unlock(request);
        } finally {
            if (!held) {
                request.releasePermit();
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
        if (waited && queues.reaches(request.target)) {
            queues.of(request.target).markTaken(request.entry);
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
        if (queues.reaches(request.target)) {
            queues.remove(request.target, request.entry);
        } else {
            pending.start(request.target, MemoryAccess.ofLockEntry(Opcode.UNLOCK, request.entry), null);
        }
        request.releasePermit();
    }

    /** For a window that is being closed. */
    void withdrawAll() {
        List.copyOf(requests.values()).forEach(this::withdraw);
    }

    /** A notification may come twice, or after its request has been withdrawn. */
    void onNotification(Opcode notification, long entry, int deadHolder) {
        LockRequest request = requests.get(entry);
        if (request != null) {
            request.end(
                    notification == Opcode.GRANTED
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
        queues.reviewAfterDeath(targets);
    }

    void failAll(Fault why) {
        for (LockRequest request : requests.values()) {
            request.end(why);
            request.releasePermit();
        }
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

        private final long requestingThread;
        private final Semaphore permit;
        private boolean hasPermit = true;

        LockRequest(int target, long requestingThread, Semaphore permit) {
            super(comm.progress);
            this.target = target;
            this.requestingThread = requestingThread;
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
            if (queues.reaches(target)) {
                queues.add(target, entry);
            } else {
                pending.start(target, MemoryAccess.ofLockEntry(Opcode.LOCK, entry), null)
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
            return hasPermit && !window.lifecycle.isClosed();
        }

        synchronized void releasePermit() {
            if (hasPermit) {
                hasPermit = false;
                requestingThreads.remove(requestingThread);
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
            if (!queues.reaches(target)) {
                return List.of();
            }
            LockQueue.Contents queue = queues.of(target).contents();
            return Arrays.stream(queue.entries(), 0, queue.holders())
                    .mapToObj(LockQueue::rank)
                    .toList();
        }
    }
}
