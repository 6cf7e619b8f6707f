package org.mpj.resilience;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.Recovery;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.Memberships;
import org.mpj.internal.nfs.NameCache;
import org.mpj.resilience.CheckpointDirectory.Entry;
import org.slf4j.LoggerFactory;

/** One process's part in {@link Resilient#run}: it joins the job once for each run of the body. */
final class ResilientRank {
    private static final String CALL = "Resilient.run";

    private final Membership membership = Memberships.find();
    private final int earlierJobs = membership.earlierJobs();
    private final CheckpointDirectory directory;
    private final Resilient.Body body;
    private final RankFile files = new RankFile();

    /** Why no dead rank is replaced, if none is. */
    private final Optional<String> noRestarts = membership.enableRestarts();

    /** Identifies the job in its claim to the directory; 0 until the ranks have chosen it. */
    private long job;

    private @Nullable DirectoryLock lock;

    /** The hash of each rank's command when this process first met them; or null. */
    private int @Nullable [] commands;

    /** The owner is checked only once. At a restart, an old rank 0 that still runs could replace the checkpoint while its headers are read. */
    private boolean ownerChecked;

    private boolean finished;

    ResilientRank(Path directory, Resilient.Body body) {
        this.directory = new CheckpointDirectory(directory);
        this.body = body;
    }

    void run() {
        try {
            while (!finished) {
                Handles.run(membership, this::attempt);
            }
        } finally {
            unlock(); // also if it has failed between two attempts
        }
    }

    private void unlock() {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }

    /** Runs the body once. If a rank dies meanwhile, it drops out of the job and returns. */
    private void attempt(Communicator world) throws Exception {
        CommState state = Handles.state(world);
        boolean restarts = false;
        try {
            Recovery recovery = Recovery.of(state);
            try {
                runBody(world, recovery);
                finished = true;
            } catch (Exception e) {
                if (!mustRestart(recovery, e)) {
                    throw e;
                }
                state.owner.exit.abandon();
                restarts = true;
            }
        } finally {
            if (!restarts) {
                unlock(); // now, since the launcher ends this JVM once it hears of a failure
            }
        }
    }

    /** After a death, any exception may be a result of it. One that is a bug comes again in the next run of the body. */
    private static boolean mustRestart(Recovery recovery, Exception thrown) {
        try {
            return recovery.mustRestart(CALL);
        } catch (MpjException broken) {
            thrown.addSuppressed(broken);
            return false;
        }
    }

    private void runBody(Communicator world, Recovery recovery) throws Exception {
        if (noRestarts.isPresent() && world.rank() == 0 && world.size() > 1) {
            LoggerFactory.getLogger(Resilient.class)
                    .warn("a death ends this job, and the same command then resumes it: {}", noRestarts.get());
        }
        Communicator own = world.dup();
        own.setName("checkpoint");
        checkCommands(own);
        FileSteps steps = new FileSteps(own);
        Checkpoint checkpoint = new Checkpoint(
                steps,
                directory,
                new RunIdentity(own.size(), earlierJobs, membership.command()),
                files,
                recovery::checkpointed);
        claimDirectory(steps, checkpoint);
        checkpoint.open(CALL);
        try {
            body.run(world, checkpoint);
        } finally {
            checkpoint.awaitRemoval();
        }
        if (noRestarts.isPresent()) {
            List<Entry> entries = checkpoint.listOnFirst(CALL); // which also waits until all bodies have ended
            steps.onFirst(CALL, () -> cleanUp(checkpoint, entries));
        } else {
            own.agree(true); // all bodies have ended, so a death from now on loses no work
            recovery.disableRestarts(CALL);
            cleanUpDespiteDeaths(own, checkpoint);
        }
    }

    /** A launcher that adopts the rank of a lost one starts it with its own command, which may be another. */
    private void checkCommands(Communicator own) {
        int[] now = own.allgather(membership.command().hashCode());
        int other = commands == null ? -1 : Arrays.mismatch(commands, now);
        if (other >= 0) {
            throw new MpjException("the replacement of rank " + other
                    + " has another main class or other arguments than the rank had");
        }
        commands = now;
    }

    /**
     * All ranks know the job's id before rank 0 claims the directory, so that a lost rank 0's lock does not pass for another job's. The other
     * ranks join the claim last, so that a run that is refused leaves nothing in the directory.
     */
    private void claimDirectory(FileSteps steps, Checkpoint checkpoint) throws IOException {
        job = steps.comm.allreduce(job, Op.MAX);
        if (job == 0) {
            job = steps.comm.allreduce(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE), Op.MAX);
        }
        if (!steps.comm.allreduce(lock != null, Op.LOR)) {
            steps.onFirst(CALL, () -> {
                try {
                    directory.create();
                    lock = DirectoryLock.claim(directory.path, job);
                } catch (FileAlreadyExistsException e) {
                    throw new IOException(
                            "cannot make the checkpoint directory, since " + e.getFile() + " is a file", e);
                } catch (AccessDeniedException e) {
                    throw new IOException("this user may not write in the checkpoint directory " + directory.path, e);
                }
            });
        }
        NameCache.refresh(directory.path); // another host may just have made it
        if (!steps.comm.allreduce(ownerChecked, Op.LOR)) {
            checkpoint.checkOwner(CALL);
        }
        ownerChecked = true;
        steps.onAll(CALL, () -> lock = lock != null ? lock : DirectoryLock.join(directory.path, job));
    }

    /** The lowest survivor cleans up. If any rank dies meanwhile, the lowest that is left then makes sure of it. */
    private void cleanUpDespiteDeaths(Communicator own, Checkpoint checkpoint) throws IOException {
        for (Communicator survivors = own; ; survivors = survivors.shrink()) {
            List<Entry> entries = survivors.rank() == 0 ? directory.entries() : List.of();
            try {
                survivors.agree(true); // a rank that was taken for dead before its listing gets no further
                if (survivors.rank() == 0) {
                    cleanUp(checkpoint, entries);
                }
                survivors.agree(true);
                return;
            } catch (PeerFailedException e) {
                // All survivors have got this, so all go round again.
            }
        }
    }

    private void cleanUp(Checkpoint checkpoint, List<Entry> entries) throws IOException {
        if (!checkpoint.isRefused()) {
            directory.remove(entries);
            directory.sync();
        }
        requireNonNull(lock).remove();
    }
}
