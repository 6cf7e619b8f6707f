package org.mpj.resilience;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.resilience.CheckpointDirectory.Entry;
import org.slf4j.LoggerFactory;

/**
 * The saved state of a {@link Resilient} job. Each rank saves its own buffers, and gets the same back. It serves one run of the body, and
 * one thread of each rank at a time.
 */
public final class Checkpoint {
    private static final String RESTORE = "restore";
    private static final String SAVE = "save";

    private final FileSteps steps;
    private final int rank;
    private final CheckpointDirectory directory;
    private final RunIdentity run;
    private final RankFile files;

    /** Tells the launcher that the job has made progress. */
    private final Runnable onProgress;

    /** The name of the last checkpoint; empty if there is none. */
    private String latest = "";

    /**
     * On rank 0: older whole checkpoints, which a job that was killed during a save has left. They are removed once the last is
     * restored.
     */
    private List<Entry> superseded = List.of();

    /** The checksum of this rank's data in the last checkpoint, if this run of the body has restored or saved it. */
    private OptionalInt checksum = OptionalInt.empty();

    /** Why the last checkpoint could not be restored; or null. It is then left as it is. */
    private @Nullable MpjException refusal;

    /** Freeing a large file takes about as long as writing it, so the program goes on while rank 0 removes the checkpoint before. */
    private CompletableFuture<Void> removal = CompletableFuture.completedFuture(null);

    Checkpoint(FileSteps steps, CheckpointDirectory directory, RunIdentity run, RankFile files, Runnable onProgress) {
        this.steps = steps;
        this.rank = steps.comm.rank();
        this.directory = directory;
        this.run = run;
        this.files = files;
        this.onProgress = onProgress;
    }

    /** Collective. Throws unless the directory has no checkpoint, or one of this run. */
    void checkOwner(String call) {
        String found = steps.askFirst(call, directory::latest);
        if (!found.isEmpty()) {
            steps.onFirst(call, () -> ownHeader(found)); // with another number of ranks, the others may have no file
            steps.onAll(call, () -> ownHeader(found));
        }
    }

    /** Collective. Finds the checkpoint to go on from, and removes those that a killed save has left partial or half removed. */
    void open(String call) {
        List<Entry> entries = listOnFirst(call);
        latest = steps.askFirst(call, () -> {
            directory.remove(entries.stream().filter(entry -> !entry.isWhole()).toList());
            return directory.latest();
        });
        superseded = entries.stream()
                .filter(entry -> entry.isWhole() && !entry.name().equals(latest))
                .toList();
    }

    /**
     * Collective. Rank 0 lists the directory, and the others get an empty list. The barrier shows that rank 0 was still in the
     * job after it had listed, as {@link CheckpointDirectory} requires before a removal.
     */
    List<Entry> listOnFirst(String call) {
        List<Entry> entries = new ArrayList<>();
        steps.onFirst(call, () -> entries.addAll(directory.entries()));
        steps.comm.barrier();
        return entries;
    }

    /**
     * Fills the buffers from the last checkpoint, and says so on standard error. Collective. The buffers must be as they were passed to
     * {@link #save}: as many, in the same order, and each of the same type and shape.
     *
     * @return false if there is no checkpoint; the buffers are then unchanged
     * @throws MpjException on every rank, if any rank's buffers are others or its file is damaged. The buffers are unchanged, and the
     *     checkpoint stays as it is: this run can neither replace nor remove it, unless a later call restores it
     */
    public boolean restore(Buf<?>... state) {
        awaitRemoval();
        if (latest.isEmpty()) {
            return false;
        }
        Path file = directory.file(latest, rank);
        refusal = steps.tryOnAll(RESTORE, () -> {
                    checkBuffers(ownHeader(latest).buffers(), shapes(state));
                    RankFile.requireWritable(List.of(state));
                    files.read(file, null);
                })
                .orElse(null);
        if (refusal != null) {
            throw refusal;
        }
        steps.onAll(RESTORE, () -> {
            checksum = OptionalInt.of(files.read(file, List.of(state)));
            if (rank == 0) {
                directory.sync();
                removeOlder(latest, superseded);
                System.err.println("mpj: resuming from " + file.getParent() + ", saved at "
                        + Files.getLastModifiedTime(file).toInstant().truncatedTo(ChronoUnit.SECONDS));
            }
        });
        return true;
    }

    /**
     * Saves the buffers of all ranks as the new checkpoint. Collective; the ranks' buffers may differ. When it returns, the checkpoint is
     * on the disk. The one before is removed only then, while the program goes on, so the directory needs room for two. If a rank or
     * the whole job is killed meanwhile, the job goes on from one or the other.
     *
     * @throws MpjException on every rank, if any cannot write, as on a full disk. The checkpoint before is kept, and the job may go on. Also if
     *     there is a checkpoint that this run of the body has not restored
     */
    public void save(Buf<?>... state) {
        awaitRemoval();
        if (refusal != null) {
            throw new MpjException(
                    "save would replace a checkpoint that was not restored: " + refusal.getMessage(), refusal);
        }
        if (!latest.isEmpty() && checksum.isEmpty()) {
            throw new MpjException(
                    "save would replace a checkpoint that was not restored: call restore first, or remove "
                            + directory.path.resolve(latest) + " to start again");
        }
        List<Entry> older = new ArrayList<>();
        String name = steps.askFirst(SAVE, () -> {
            older.addAll(directory.entries());
            return directory.begin(older);
        });
        int[] written = {0};
        Optional<MpjException> failure = steps.tryOnAll(SAVE, () -> written[0] = write(name, state));
        failure = failure.or(() -> steps.tryOnAll(SAVE, () -> commit(name, older)));
        if (failure.isPresent()) {
            steps.tryOnAll(SAVE, () -> discard(name)).ifPresent(failure.get()::addSuppressed);
            throw failure.get();
        }
        latest = name;
        noteProgress(written[0]);
    }

    private int write(String name, Buf<?>[] state) throws IOException {
        Path file = directory.partialFile(name, rank);
        try {
            return files.write(file, new RankFile.Header(name, rank, run, shapes(state)), List.of(state));
        } catch (IOException e) {
            throw new IOException("cannot write " + file + ": " + e, e);
        }
    }

    private void commit(String name, List<Entry> older) throws IOException {
        if (rank == 0) {
            directory.commit(name);
            removal = CompletableFuture.runAsync(
                    () -> removeOlder(name, older), task -> new Thread(task, "mpj-checkpoint").start());
        }
    }

    void awaitRemoval() {
        removal.join();
    }

    private void removeOlder(String name, List<Entry> older) {
        try {
            directory.remove(older);
        } catch (IOException e) {
            LoggerFactory.getLogger(Checkpoint.class)
                    .warn("cannot remove the checkpoint before {}: {}", name, e.toString());
        }
    }

    private void discard(String name) throws IOException {
        if (rank == 0) {
            directory.discard(name);
        }
    }

    /** A body that saves the same state each time that it begins again has made no progress, and must not restart for ever. */
    private void noteProgress(int saved) {
        boolean changed = !checksum.equals(OptionalInt.of(saved));
        checksum = OptionalInt.of(saved);
        if (steps.comm.allreduce(changed, Op.LOR) && rank == 0) {
            onProgress.run();
        }
    }

    /** Whether the directory holds a checkpoint that this run could not restore. */
    boolean isRefused() {
        return refusal != null;
    }

    private RankFile.Header ownHeader(String name) throws IOException {
        Path file = directory.file(name, rank);
        RankFile.Header header = files.readHeader(file);
        if (!header.checkpoint().equals(name) || header.rank() != rank) {
            throw new RankFile.DamagedException(
                    file, "is the file of rank " + header.rank() + " in " + header.checkpoint());
        }
        Optional<String> difference = run.difference(header.run());
        if (difference.isPresent()) {
            throw ofAnotherRun(difference.get());
        }
        return header;
    }

    private void checkBuffers(List<BufferShape> saved, List<BufferShape> given) throws IOException {
        if (saved.size() != given.size()) {
            throw ofAnotherRun("its number of buffers is " + saved.size() + ", but this call's is " + given.size());
        }
        for (int i = 0; i < saved.size(); i++) {
            if (!saved.get(i).equals(given.get(i))) {
                throw ofAnotherRun("its buffer " + i + " is " + saved.get(i) + ", but this call's is " + given.get(i));
            }
        }
    }

    private IOException ofAnotherRun(String difference) {
        return new IOException("the checkpoint in " + directory.path + " is of another run: " + difference
                + ". Resume that run, remove its checkpoint, or use another directory");
    }

    private static List<BufferShape> shapes(Buf<?>[] state) {
        return Stream.of(state)
                .map(buffer -> BufferShape.of(requireNonNull(buffer, "a buffer is null")))
                .toList();
    }
}
