package org.mpj.runtime.launch;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.DebugLog;
import org.mpj.internal.report.RankId;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.WorldInfo;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Contact;

/** One world of a job. Its ranks are consecutive processes, but for replacements; some may belong to other clients. */
final class World {
    final RankNames names;
    final FailureAnalyzer failures;

    /** The ranks that this launcher starts, from the rank {@link #firstOwn} on. */
    final List<AppContext> parts;

    final int firstOwn;

    /** The hosts of this launcher's own processes, while they run. */
    final Map<Integer, Host> running = new TreeMap<>();

    /** False while the world is spawned and has yet to meet its parents. Until then its failure is not the job's. */
    boolean established;

    private final int firstProcess;
    private final Map<Integer, Contact> joined = new TreeMap<>();

    /** The last host of each rank that this launcher has started. */
    private final Map<Integer, Host> ownHosts = new HashMap<>();

    private final Set<Integer> adopted = new HashSet<>();

    /** The lost ranks whose replacements have yet to start. */
    private final SortedSet<Integer> awaitingReplacement = new TreeSet<>();

    private final Map<Integer, Integer> replacementOfRank = new HashMap<>();
    private final Map<Integer, Integer> rankOfReplacement = new HashMap<>();

    /** What its ranks are told of it. Null until they are started. */
    @Nullable
    WorldInfo info;

    World(RankNames names, int firstProcess, int firstOwn, List<AppContext> parts) {
        this.names = names;
        this.failures = new FailureAnalyzer(names);
        this.firstProcess = firstProcess;
        this.firstOwn = firstOwn;
        this.parts = parts;
        this.established = names.world() == 0;
        AppContext.hosts(parts).forEach(host -> running.put(process(firstOwn + running.size()), host));
        running.forEach((process, host) -> ownHosts.put(rank(process), host));
    }

    RankId id(int rank) {
        return new RankId(names.world(), rank);
    }

    int process(int rank) {
        return replacementOfRank.getOrDefault(rank, firstProcess + rank);
    }

    int rank(int process) {
        return rankOfReplacement.getOrDefault(process, process - firstProcess);
    }

    boolean has(int process) {
        return rank(process) >= 0 && rank(process) < names.size();
    }

    /** What one of this launcher's own processes runs. An adopted rank runs the first of its programs. */
    Program program(int process) {
        return adopted.contains(rank(process))
                ? parts.get(0).program()
                : parts.stream()
                        .flatMap(part -> part.hosts().stream().map(host -> part.program()))
                        .skip(rank(process) - firstOwn)
                        .findFirst()
                        .orElseThrow();
    }

    /** Where this launcher has last started a rank; empty if it is another's. */
    Optional<Host> ownHost(int rank) {
        return Optional.ofNullable(ownHosts.get(rank));
    }

    /** The ranks that this launcher has started, with any that it has adopted. */
    Set<Integer> ownRanks() {
        return ownHosts.keySet();
    }

    Collection<Host> ownHosts() {
        return ownHosts.values();
    }

    /** Takes a death that the job survives. */
    void lose(int rank, boolean toBeReplaced) {
        running.remove(process(rank));
        joined.remove(rank);
        failures.survive(rank, toBeReplaced);
        if (toBeReplaced) {
            awaitingReplacement.add(rank);
        }
    }

    void adopt(List<Integer> ranks) {
        adopted.addAll(ranks);
    }

    /** The lost ranks that this launcher has yet to replace. */
    List<Integer> ownRanksToReplace() {
        return awaitingReplacement.stream()
                .filter(rank -> ownHosts.containsKey(rank) || adopted.contains(rank))
                .toList();
    }

    /** Gives a lost rank a new process of this launcher's. */
    void addReplacement(int rank, int process, Host host) {
        awaitingReplacement.remove(rank);
        replacementOfRank.put(rank, process);
        rankOfReplacement.put(process, rank);
        ownHosts.put(rank, host);
        running.put(process, host);
    }

    /** Notes that some launcher has replaced a rank. */
    void replaced(int rank, String place) {
        awaitingReplacement.remove(rank);
        names.places().set(rank, place);
        failures.replaced(rank);
    }

    /** Forgets the processes of a host, and returns their ranks. */
    List<Integer> removeRanksOn(Host host) {
        List<Integer> ranks = running.entrySet().stream()
                .filter(process -> process.getValue().key().equals(host.key()))
                .map(process -> rank(process.getKey()))
                .toList();
        ranks.forEach(rank -> running.remove(process(rank)));
        return ranks;
    }

    /** Takes what has happened to its ranks. Returns the answer for all of them, if that completes a meeting. */
    Optional<ControlMessage.AllJoined> take(JobMessage message) {
        if (message instanceof JobMessage.Exited exited) {
            failures.exited(exited.rank(), exited.exitCode());
            DebugLog.log(World.class, "{} has exited with code {}", names.name(exited.rank()), exited.exitCode());
        } else if (message instanceof JobMessage.FromRank fromRank) {
            failures.onMessage(fromRank.rank(), fromRank.message());
            if (fromRank.message() instanceof ControlMessage.Join request) {
                joined.put(fromRank.rank(), request.contact());
                DebugLog.log(
                        World.class,
                        "{} has joined: {} of {}",
                        names.name(fromRank.rank()),
                        joined.size(),
                        names.size());
            }
        }
        if (joined.size() < names.size()) {
            return Optional.empty();
        }
        ControlMessage.AllJoined allJoined = new ControlMessage.AllJoined(List.copyOf(joined.values()));
        joined.clear();
        return Optional.of(allJoined);
    }
}
