package org.mpj.runtime.launch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.mpj.internal.job.Ranks;
import org.mpj.runtime.hosts.Host;

/** The processes of a job: where each runs, what it is called, and whether it still does. */
final class Roster {
    private final Host local;
    private final List<Host> hosts = new ArrayList<>();
    private final Map<String, Set<Integer>> alive = new HashMap<>();

    Roster(Host local) {
        this.local = local;
    }

    void add(List<Host> more) {
        for (Host host : more) {
            alive.computeIfAbsent(host.key(), key -> new TreeSet<>()).add(hosts.size());
            hosts.add(host);
        }
    }

    int size() {
        return hosts.size();
    }

    Host host(int process) {
        return hosts.get(process);
    }

    int rank(int process) {
        return process;
    }

    /** Whether the job has more than one host. */
    boolean isWide() {
        return alive.size() > 1;
    }

    List<Integer> aliveOn(Host host) {
        return List.copyOf(alive.getOrDefault(host.key(), Set.of()));
    }

    void ended(int process) {
        requireNonNull(alive.get(host(process).key())).remove(process);
    }

    /** As in {@code rank 2 on b}. A job that has only the launcher's host does not name it. */
    String name(int process) {
        boolean home = !isWide() && alive.containsKey(local.key());
        return "rank " + rank(process) + (home ? "" : " on " + host(process).name());
    }

    /** As in {@code ranks 0-3, 8}. */
    String names(List<Integer> processes) {
        return Ranks.describe(processes.stream().map(this::rank).toList());
    }
}
