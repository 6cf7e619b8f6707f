package org.mpj.runtime.launch;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Contact;

/** One world of a job. Its ranks are consecutive processes; some may belong to other clients. */
final class World {
    final Roster roster;
    final Verdict verdict;

    /** The ranks that this launcher starts, from the rank {@link #firstOwn} on. */
    final List<Part> parts;

    final int firstOwn;

    /** The hosts of this launcher's own processes, while they run. */
    final Map<Integer, Host> running = new TreeMap<>();

    /** False while the world is spawned and has yet to meet its parents. Until then its failure is not the job's. */
    boolean established;

    private final int firstProcess;
    private final Map<Integer, Contact> meeting = new TreeMap<>();

    World(Roster roster, int firstProcess, int firstOwn, List<Part> parts) {
        this.roster = roster;
        this.verdict = new Verdict(roster);
        this.firstProcess = firstProcess;
        this.firstOwn = firstOwn;
        this.parts = parts;
        this.established = roster.world() == 0;
        Part.hosts(parts).forEach(host -> running.put(process(firstOwn + running.size()), host));
    }

    int process(int rank) {
        return firstProcess + rank;
    }

    int rank(int process) {
        return process - firstProcess;
    }

    boolean has(int process) {
        return rank(process) >= 0 && rank(process) < roster.size();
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
    List<Integer> vacate(Host host) {
        List<Integer> ranks = running.entrySet().stream()
                .filter(process -> process.getValue().key().equals(host.key()))
                .map(process -> rank(process.getKey()))
                .toList();
        ranks.forEach(rank -> running.remove(process(rank)));
        return ranks;
    }

    /** Takes what has happened to its ranks. Returns the answer for all of them, if that completes a meeting. */
    Optional<Message> take(Talk talk) {
        if (talk instanceof Talk.Loss loss) {
            verdict.lost(loss.ranks(), loss.what());
        } else if (talk instanceof Talk.Exited exited) {
            verdict.exited(exited.rank(), exited.exitCode());
        } else if (talk instanceof Talk.Said said) {
            verdict.said(said.rank(), said.message());
            if (said.message() instanceof Message.Meet meet) {
                meeting.put(said.rank(), meet.contact());
            }
        }
        if (meeting.size() < roster.size()) {
            return Optional.empty();
        }
        Message met = new Message.Met(List.copyOf(meeting.values()));
        meeting.clear();
        return Optional.of(met);
    }
}
