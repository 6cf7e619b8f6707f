package org.mpj;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.RankState;
import org.mpj.internal.comm.Recovery;

/** One rank's membership of a job, from {@link Mpj#init()} to {@link #close()}. */
public final class Job implements AutoCloseable {
    final RankState state;
    private final Communicator world;
    private final Communicator self;
    private final @Nullable InterCommunicator parent;

    Job(RankState state) {
        CommState parents = state.parent();
        this.state = state;
        this.world = new Communicator(this, state.world);
        this.self = new Communicator(this, state.self);
        this.parent = parents == null ? null : new InterCommunicator(this, parents);
    }

    /** The ranks that spawned this world, if any did ({@code MPI_Comm_get_parent}). */
    public Optional<InterCommunicator> parent() {
        return Optional.ofNullable(parent);
    }

    /** Starts to listen for other jobs, on this machine or any other ({@code MPI_Open_port}). See {@link Communicator#accept}. */
    public Port openPort() {
        return new Port(state.openPort(), state);
    }

    /**
     * Lets every rank of this job, spawned ones too, find a port by the name of a service ({@code MPI_Publish_name}). It
     * replaces any port of that name.
     *
     * @throws UnsupportedOperationException unless {@code mpjrun} has started the job, or it is in process
     */
    public void publish(String service, String portName) {
        if (portName.isEmpty()) {
            throw new IllegalArgumentException("a port's name cannot be empty");
        }
        state.membership.directory(requireNonNull(service, "service"), portName);
    }

    /** Withdraws what {@link #publish} has made known ({@code MPI_Unpublish_name}). */
    public void unpublish(String service) {
        state.membership.directory(requireNonNull(service, "service"), "");
    }

    /** The name of the port that has been {@linkplain #publish published} for a service ({@code MPI_Lookup_name}). It does not wait. */
    public Optional<String> lookup(String service) {
        return Optional.of(state.membership.directory(requireNonNull(service, "service"), null))
                .filter(port -> !port.isEmpty());
    }

    /** The communicator of all ranks ({@code MPI_COMM_WORLD}). */
    public Communicator world() {
        return world;
    }

    /** The communicator of this rank alone ({@code MPI_COMM_SELF}). */
    public Communicator self() {
        return self;
    }

    /**
     * From now on, a rank that is killed or a host that is lost does not end the job. One rank's call is enough, and counts for all. The
     * launcher names each lost rank on standard error, and exits with 0 if the survivors do. An exception, an abort and {@code
     * System.exit} with another code than 0 still end the job, and so does the loss of the launcher.
     *
     * <p>Every survivor hears of a death. From then on these throw a {@link PeerFailedException}: calls that name the dead rank,
     * collectives on a communicator that has it, and receives from {@link Comm#ANY_SOURCE} until {@link
     * Communicator#acknowledgeFailures()}. A collective may succeed on some ranks and throw on others; where it throws, its output is
     * undefined. The last messages of the dead rank may be lost. To recover, see {@link Communicator#revoke()}, {@link
     * Communicator#agree(boolean)} and {@link Communicator#shrink()}.
     *
     * @throws UnsupportedOperationException under {@code srun} or {@code mpiexec} alone, which end the job when a rank dies
     */
    public void tolerateFailures() {
        Recovery.of(state.world).tolerateFailures("tolerateFailures", "");
    }

    /** The name of this rank's host ({@code MPI_Get_processor_name}). */
    public String hostName() {
        return state.messenger.self().contact().host();
    }

    /**
     * Ends every rank, and makes {@code mpjrun} return this code ({@code MPI_Abort}). It never returns; in an in-process
     * job it throws an {@link MpjException}.
     */
    public void abort(int exitCode) {
        state.membership.abort(exitCode);
        throw new MpjException("rank " + world.rank() + " aborted the job with exit code " + exitCode);
    }

    /** Ends the job as it would if this exception went uncaught. Like {@link #abort(int)}, it never returns. */
    public void abort(Throwable cause) {
        state.membership.abort(cause);
        throw new MpjException("rank " + world.rank() + " aborted the job: " + cause, cause);
    }

    /**
     * Leaves the job ({@code MPI_Finalize}). It is not a barrier, and a second call does nothing. This rank's unmatched
     * receives fail, and another rank that waits for a further message from this one gets a
     * {@link PeerFailedException}.
     *
     * <p>It first delivers every message that this rank has sent. It cannot tell whether it is being called because of
     * an exception, so it avoids waiting for the matching receives: each receiver stores such messages, in up to an
     * eighth of its heap. For messages beyond that, it does wait, until they are received or {@code mpjrun} finds a
     * deadlock. If the connection breaks first, this call still succeeds, and the receive fails.
     *
     * <p>It also waits until the other ranks have closed the windows that this rank has closed. It does not close a
     * window that is still open.
     *
     * @throws TypeMismatchException if the ranks disagreed on a collective, and no call has thrown for that
     * @throws MpjException in strict mode, if a request was never completed or a message never received
     */
    @Override
    public void close() {
        state.exit.close(true);
    }
}
