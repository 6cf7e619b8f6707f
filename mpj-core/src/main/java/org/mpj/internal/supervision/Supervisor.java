package org.mpj.internal.supervision;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.RecentSet;
import org.mpj.spi.Contact;

/**
 * Decides what a death means for a job, and tells the survivors. It also passes on revocations, and holds the {@link Agreements}.
 *
 * <p>It has no thread and no clock, so what it does depends only on the order of its calls. The launchers of a rendezvous each run one on
 * the same calls, and so reach the same decisions. It is not safe from several threads.
 */
public final class Supervisor {
    /** A revocation is remembered so that it is passed on only once. A repeat does no harm, so old ones may be forgotten. */
    private static final int REVOCATIONS_KEPT = 4096;

    /**
     * How many of the ranks that have left are remembered, since a job may spawn for ever. A communicator with a member that left
     * earlier than all of those counts as not supervised.
     */
    static final int DEPARTURES_KEPT = 1 << 16;

    /** Whoever runs the ranks. */
    public interface Launcher {
        /** Sends a message to those of these ranks that this launcher has started. */
        void tell(List<RankId> ranks, FromSupervisor message);

        /** Ends a rank that others cannot reach, and reports it to {@link Supervisor#lose}. */
        void exclude(RankId rank, String why);
    }

    private final Launcher launcher;

    // The processes that have met their worlds, and have neither died nor left. A rank gets a new id each time that it
    // joins.
    private final Map<UUID, RankId> rankOfProcess = new LinkedHashMap<>();
    private final Map<RankId, UUID> processOfRank = new HashMap<>();

    // A communicator may still have these as members. The ranks remember every death too.
    private final Set<UUID> deadProcesses = new HashSet<>();
    private final RecentSet<UUID> leftProcesses = new RecentSet<>(DEPARTURES_KEPT);

    private final Map<RankId, String> essentialRoles = new HashMap<>();
    private final Map<Integer, Restarts> restartsByWorld = new HashMap<>();
    private final RecentSet<MemberContext> revoked = new RecentSet<>(REVOCATIONS_KEPT);
    private @Nullable Agreements agreements;
    private boolean tolerant;

    /**
     * Whether a world has finished its work and disabled its restarts. The death of a rank is then tolerated until that rank
     * leaves.
     */
    private boolean finishing;

    /** The ranks that have left the job, and have not died since. */
    private final RecentSet<RankId> leftRanks = new RecentSet<>(DEPARTURES_KEPT);

    public Supervisor(Launcher launcher) {
        this.launcher = launcher;
    }

    /** Notes that all ranks of a world have joined, with these contacts. */
    public void met(int world, List<Contact> contacts) {
        if (rankOfProcess.isEmpty()) { // the same JVMs may run one job after another
            tolerant = false;
            finishing = false;
            leftRanks.clear();
            essentialRoles.clear();
        }
        for (int rank = 0; rank < contacts.size(); rank++) {
            UUID id = contacts.get(rank).id();
            rankOfProcess.put(id, new RankId(world, rank));
            processOfRank.put(new RankId(world, rank), id);
        }
        if (restartsByWorld.containsKey(world)) {
            restarts(world).met();
        }
    }

    /** Notes that a rank has left the job in good order. */
    public void left(RankId rank) {
        UUID id = processOfRank.remove(rank);
        if (id != null) {
            leftRanks.add(rank);
            leftProcesses.add(id);
            rankOfProcess.remove(id);
            if (agreements != null) {
                agreements.remove(List.of(id));
            }
        }
    }

    public void take(RankId from, ToSupervisor message) {
        UUID id = processOfRank.get(from);
        if (message instanceof ToSupervisor.EnableRestarts) {
            restarts(from.world()).request();
        } else if (message instanceof ToSupervisor.Checkpointed) {
            restarts(from.world()).checkpointed();
        } else if (id != null) { // else its world is to restart, and the message is from before
            takeFromMember(from, id, message);
        }
    }

    private void takeFromMember(RankId from, UUID id, ToSupervisor message) {
        if (message instanceof ToSupervisor.Tolerate tolerate) {
            tolerant = true;
            essentialRoles.compute(
                    from, (rank, before) -> tolerate.essentialRole().isEmpty() ? null : tolerate.essentialRole());
            reply(from, true);
        } else if (message instanceof ToSupervisor.DisableRestarts) {
            restarts(from.world()).disable();
            tolerant = false;
            finishing = true;
            essentialRoles.remove(from);
            reply(from, true);
        } else if (message instanceof ToSupervisor.AreSupervised question) {
            reply(from, question.processes().stream().allMatch(this::hasJoined));
        } else if (message instanceof ToSupervisor.Ping) {
            reply(from, true);
        } else if (message instanceof ToSupervisor.Revoke revoke) {
            revoke(revoke);
        } else if (message instanceof ToSupervisor.SubmitVote submitted) {
            agreements()
                    .take(
                            id,
                            submitted,
                            () -> submitted.members().isEmpty() ? processesOf(from.world()) : submitted.members());
        } else if (message instanceof ToSupervisor.Unreachable report) {
            excludeOneEnd(from, report);
        }
    }

    private boolean hasJoined(UUID process) {
        return rankOfProcess.containsKey(process) || deadProcesses.contains(process) || leftProcesses.contains(process);
    }

    private void reply(RankId to, boolean yes) {
        launcher.tell(List.of(to), new FromSupervisor.Reply(yes));
    }

    private void revoke(ToSupervisor.Revoke revoke) {
        if (revoked.add(revoke.members().get(0))) {
            for (MemberContext member : revoke.members()) {
                tell(List.of(member.process()), new FromSupervisor.Revoked(member.context(), revoke.reason()));
            }
        }
    }

    /** Two live ranks that cannot talk would fail every communicator that has both. So one of them must go. */
    private void excludeOneEnd(RankId reporter, ToSupervisor.Unreachable report) {
        RankId other = rankOfProcess.get(report.process());
        if (other == null || !(tolerant || finishing || restarts(other.world()).areEnabled())) {
            return;
        }
        if (essentialRoles.containsKey(other)) {
            launcher.exclude(reporter, "it reports that " + report.why());
        } else {
            launcher.exclude(other, reporter + " reports that " + report.why());
        }
    }

    /**
     * Takes the death of some ranks of one world. Unless that ends the job, it tells the survivors.
     *
     * @param what as in {@code rank 2 was killed by signal 9}
     */
    public Verdict lose(List<RankId> dead, String what) {
        int world = dead.get(0).world();
        if (restarts(world).areEnabled()) {
            return restart(world, dead, what);
        } else if (!tolerant && (!finishing || dead.stream().anyMatch(leftRanks::contains))) {
            return new Verdict(Verdict.Action.END_JOB, "");
        }
        for (RankId rank : dead) {
            if (essentialRoles.containsKey(rank)) {
                return new Verdict(
                        Verdict.Action.END_JOB,
                        "the job cannot go on without " + rank + ", which is " + essentialRoles.get(rank));
            }
        }
        List<UUID> processes = remove(dead);
        dead.forEach(leftRanks::remove);
        if (rankOfProcess.isEmpty() && leftRanks.isEmpty()) {
            return new Verdict(Verdict.Action.END_JOB, "no rank has survived");
        }
        announceDeaths(processes, what);
        return new Verdict(Verdict.Action.GO_ON, "the other ranks go on");
    }

    private Verdict restart(int world, List<RankId> dead, String what) {
        if (!restarts(world).tryReplace(dead)) {
            return new Verdict(
                    Verdict.Action.END_JOB,
                    "the job has restarted " + Restarts.LIMIT + " times with no new checkpoint, and gives up");
        }
        List<RankId> members = rankOfProcess.values().stream()
                .filter(rank -> rank.world() == world)
                .toList();
        launcher.tell(members.stream().filter(rank -> !dead.contains(rank)).toList(), new FromSupervisor.Restart(what));
        announceDeaths(remove(members), what);
        return new Verdict(
                Verdict.Action.REPLACE,
                (dead.size() == 1 ? "a replacement starts" : "replacements start") + ", and all ranks begin again");
    }

    private List<UUID> processesOf(int world) {
        return rankOfProcess.keySet().stream()
                .filter(id -> requireNonNull(rankOfProcess.get(id)).world() == world)
                .toList();
    }

    /** Returns the ids of those that were in the job. */
    private List<UUID> remove(List<RankId> gone) {
        List<UUID> processes = gone.stream()
                .map(processOfRank::remove)
                .filter(Objects::nonNull)
                .toList();
        processes.forEach(rankOfProcess::remove);
        deadProcesses.addAll(processes);
        return processes;
    }

    /** A rank hears of a death before it hears of any agreement that leaves out the dead. */
    private void announceDeaths(List<UUID> processes, String what) {
        if (!processes.isEmpty()) {
            launcher.tell(List.copyOf(rankOfProcess.values()), new FromSupervisor.Died(processes, what));
            agreements().remove(processes);
        }
    }

    private void tell(List<UUID> processes, FromSupervisor message) {
        launcher.tell(
                processes.stream()
                        .map(rankOfProcess::get)
                        .filter(Objects::nonNull)
                        .toList(),
                message);
    }

    private Agreements agreements() {
        if (agreements == null) {
            agreements = new Agreements(rankOfProcess.keySet(), this::tell);
        }
        return agreements;
    }

    private Restarts restarts(int world) {
        return restartsByWorld.computeIfAbsent(world, absent -> new Restarts());
    }
}
