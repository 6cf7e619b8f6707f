package org.mpj.runtime.launch;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.mpj.internal.report.DebugLog;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Contact;

/** One world of a job. Its ranks are consecutive processes; some may belong to other clients. */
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

    World(RankNames names, int firstProcess, int firstOwn, List<AppContext> parts) {
        this.names = names;
        this.failures = new FailureAnalyzer(names);
        this.firstProcess = firstProcess;
        this.firstOwn = firstOwn;
        this.parts = parts;
        this.established = names.world() == 0;
        AppContext.hosts(parts).forEach(host -> running.put(process(firstOwn + running.size()), host));
    }

    int process(int rank) {
        return firstProcess + rank;
    }

    int rank(int process) {
        return process - firstProcess;
    }

    boolean has(int process) {
        return rank(process) >= 0 && rank(process) < names.size();
    }

    /** What one of this launcher's own processes runs. */
    Program program(int process) {
        return parts.stream()
                .flatMap(part -> part.hosts().stream().map(host -> part.program()))
                .skip(rank(process) - firstOwn)
                .findFirst()
                .orElseThrow();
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
    Optional<ControlMessage> take(JobMessage message) {
        if (message instanceof JobMessage.HostLost loss) {
            failures.lost(loss.ranks(), loss.what());
        } else if (message instanceof JobMessage.Exited exited) {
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
        ControlMessage allJoined = new ControlMessage.AllJoined(List.copyOf(joined.values()));
        joined.clear();
        return Optional.of(allJoined);
    }
}
