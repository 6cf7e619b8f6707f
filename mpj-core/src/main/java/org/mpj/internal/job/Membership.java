package org.mpj.internal.job;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Killed;
import org.mpj.internal.progress.Observer;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.report.StandardError;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.SupervisorLink;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** One rank's place in a job, and its line to whoever started it.  */
public interface Membership {
    /** How long a rank whose program has left its job open waits for the links to end, once its messages are delivered. */
    Duration LEAVE_LIMIT = Duration.ofSeconds(2);

    /** The property that says whether somebody looks for deadlocks. */
    String DETECT_DEADLOCKS = "mpj.detect.deadlocks";

    /** The property that says whether the rank runs in strict mode. */
    String STRICT = "mpj.strict";

    int rank();

    String host();

    /** How many of the job's ranks are on this machine, this one included. */
    int ranksOnHost();

    /** Whether the ranks on this machine outnumber its cores, so that a rank must not spin while it waits. */
    default boolean crowded() {
        return ranksOnHost() > Runtime.getRuntime().availableProcessors();
    }

    /** Whether the job has ranks on other machines. */
    default boolean multiHost() {
        return false;
    }

    Settings settings();

    /** The transports to open, the preferred one first. */
    List<TransportProvider> transports();

    /** Gives this rank's contact to the others, and waits for all of theirs. Returns them in rank order. */
    List<Contact> meet(Contact mine) throws IOException;

    /** Hands over the means to end this rank's part from outside the program. Called once, after {@link #meet}. */
    default void joined(Member member) {}

    /** The line to the job's supervisor, after {@link #meet}. Null if the launcher has none. */
    default @Nullable SupervisorLink supervisor() {
        return null;
    }

    /**
     * Asks, before {@link #meet}, that a rank that dies be replaced. The others then hear of a {@link FromSupervisor.Restart}. Returns why
     * that cannot be, if it cannot.
     */
    default Optional<String> enableRestarts() {
        return Optional.of("this job's launcher starts no replacement; start it with mpjrun");
    }

    /** Notes that this rank has dropped out of the job for a restart, and is going to {@link #meet} the others again. */
    default void abandoned() {}

    /** How many jobs this process has been in before the one that it joins next. A restart is no new job. */
    default int earlierJobs() {
        return 0;
    }

    /** The program's main class, and then its arguments. */
    default List<String> command() {
        return Memberships.command();
    }

    /** Whether what this rank writes to standard error ends up on a terminal. */
    default boolean errorIsTerminal() {
        return StandardError.isTerminal();
    }

    /** What watches the rank's engine on the launcher's behalf, if anything does. */
    default @Nullable Observer observer() {
        return null;
    }

    /** The port at which the ranks that spawned this world wait for it; empty if there are none. */
    default String parentPort() {
        return "";
    }

    /** Reports that this rank has met its parents. From then on its failure is the job's. */
    default void metParents() {}

    /** Whether a spawn might start ranks on another machine. */
    default boolean mayLeaveHost(List<SpawnCommand> commands) {
        return commands.stream().anyMatch(command -> !command.hosts().isEmpty());
    }

    /**
     * Starts a new world, whose ranks will connect to {@code parentPort}.
     *
     * @param parent this rank, in case nobody else is there to end it along with that world
     */
    default PendingSpawn spawn(List<SpawnCommand> commands, String parentPort, Member parent) throws IOException {
        return Memberships.starter().spawn(commands, parentPort, parent);
    }

    /** Whether somebody is going to ask for {@link Member#snapshot}, and end the job on the strength of it. */
    default boolean detectsDeadlocks(Settings settings) {
        return settings.flag(DETECT_DEADLOCKS, false);
    }

    /**
     * Reports this rank's totals, just before {@link #left}. Returns what all ranks' totals show, if this rank is to throw for that.
     *
     * @param mayBeFailing whether an exception or an exit code may be on its way
     */
    default Optional<String> leftWith(CollectiveTotals totals, boolean mayBeFailing) {
        return Optional.empty();
    }

    /** Reports that this rank has left in good order: everything that it sent was taken or refused. */
    default void left() {}

    /**
     * Reports a fault that is only the echo of a failure, if this rank or another turns out to have one. Returns false if nobody can
     * wait for that.
     */
    default boolean failIfAllSucceed(Throwable fault) {
        return false;
    }

    /** Reports that the program threw. The job ends; the caller goes on to rethrow. */
    void failed(Throwable failure);

    /** Ends the whole job with this exit code. If it returns, the caller throws. */
    void abort(int exitCode);

    /** Ends the whole job for this reason. If it returns, the caller throws. */
    default void abort(Throwable cause) {
        failed(cause);
        abort(1);
    }

    /**
     * The job's directory of services. Returns a service's port, after setting it if one is given. An empty one stands for none.
     */
    default String directory(String service, @Nullable String port) {
        throw new UnsupportedOperationException("only mpjrun and in-process jobs keep a directory of services");
    }

    /** A rank that has joined. Safe from any thread. */
    interface Member {
        /** Leaves as {@code Job.close()} does, but waits only for {@code limit} once its messages are delivered. Does nothing once it has left. */
        void leave(Duration limit);

        /** Drops every connection, and makes every pending and later operation fail with {@code reason}. */
        void stop(String reason);

        /** Makes every call throw this, and drops the links soon. It never waits. */
        void kill(Killed killed);

        /** Whether it waits for other ranks in a close or an exit, and so may be holding back an exception or an exit code. */
        boolean isClosing();

        /** What it is doing. Unless {@code thorough}, a rank that is plainly not stuck says no more than that. */
        RankSnapshot snapshot(boolean thorough);
    }
}
