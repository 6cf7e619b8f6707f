package org.mpj.internal.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.spi.Contact;

/** One world of an {@link InProcessJob}: the first, or a spawned one. */
final class InProcessWorld {
    final InProcessJob job;
    final int number;
    final String parentPort;
    private final SortedMap<Integer, CollectiveTotals> totals = new TreeMap<>();
    final List<InProcessRank> ranks = new CopyOnWriteArrayList<>();

    private final CompletableFuture<String> outcome = new CompletableFuture<>();

    // Guarded by this.
    private final Map<Integer, Contact> contacts = new TreeMap<>();
    private List<Contact> lastMeeting = List.of();
    private int meetings;
    private boolean established;
    private int ended;

    /** Why the spawn has failed, which may be empty; or null. */
    private @Nullable String spawnFailure;

    InProcessWorld(
            InProcessJob job, int number, List<String> hosts, List<InProcessJob.Program> programs, String parentPort) {
        this.job = job;
        this.number = number;
        this.parentPort = parentPort;
        this.established = parentPort.isEmpty();
        for (int rank = 0; rank < hosts.size(); rank++) {
            ranks.add(new InProcessRank(this, rank, hosts.get(rank), programs.get(rank)));
        }
    }

    PendingSpawn asPendingSpawn() {
        return new PendingSpawn(outcome, () -> {
            if (abandon("")) {
                awaitEndBriefly();
            }
        });
    }

    /** A thread that heeds no interrupt cannot be ended, so the job goes on without it. */
    private void awaitEndBriefly() {
        try {
            InProcessJob.joinBriefly(ranks);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        ranks.forEach(job::ended);
        synchronized (this) {
            outcome.complete(requireNonNull(spawnFailure));
        }
    }

    /** An interrupt is how a rank learns that the others will not come. */
    synchronized List<Contact> meet(int rank, Contact contact) throws IOException {
        int meeting = meetings;
        contacts.put(rank, contact);
        if (contacts.size() == ranks.size()) {
            lastMeeting = List.copyOf(contacts.values());
            contacts.clear();
            meetings++;
            job.supervision.met(number, ranks, lastMeeting);
            notifyAll();
        }
        try {
            while (meetings == meeting) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the job ended before all ranks had joined", e);
        }
        return lastMeeting;
    }

    /** Starts a rank in place of the dead one with its number. */
    void replace(InProcessRank replacement) {
        ranks.set(replacement.rank(), replacement);
        job.start(replacement);
    }

    synchronized void metParents() {
        if (spawnFailure == null) {
            established = true;
            outcome.complete("");
        }
    }

    void failed(InProcessRank member, Throwable cause) {
        if (!abandon(member + " threw " + cause)) {
            job.fail(new InProcessJob.Failure(member.toString(), cause));
        }
    }

    void ended(InProcessRank member) {
        abandon(member + " ended without joining");
        synchronized (this) {
            if (++ended == ranks.size() && spawnFailure != null) {
                outcome.complete(spawnFailure);
            }
        }
        job.ended(member);
    }

    /** Fails the spawn and stops its ranks. Returns false, and does nothing, if they have met their parents or have none. */
    private boolean abandon(String why) {
        synchronized (this) {
            if (established || spawnFailure != null) {
                return !established;
            }
            spawnFailure = why;
        }
        ranks.forEach(member -> member.stop("the spawn has failed"));
        return true;
    }

    /** Returns, to the last rank that leaves, what the totals of all show. */
    Optional<String> leftWith(int rank, CollectiveTotals own) {
        synchronized (totals) {
            totals.put(rank, own);
            return totals.size() == ranks.size() ? CollectiveTotals.disagreement(totals) : Optional.empty();
        }
    }
}
