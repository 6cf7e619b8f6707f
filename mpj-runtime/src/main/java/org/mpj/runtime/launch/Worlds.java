package org.mpj.runtime.launch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.mpj.runtime.hosts.Host;

/** The worlds of a job that still run or have failed, and what their verdicts amount to. */
final class Worlds {
    /** For all jobs that this JVM launches, since their messages go to one place. */
    private static final AtomicInteger SPAWNED = new AtomicInteger();

    private final Host local;
    private final List<World> all = new ArrayList<>();

    /** Process 0 reads the standard input, so no spawned rank gets that number. */
    private int nextProcess = 1;

    Worlds(Host local) {
        this.local = local;
    }

    /** Adds the world that the job starts with. */
    World addFirst(List<AppContext> parts, int firstOwn, List<String> places) {
        nextProcess = 0;
        return add(new World(new RankNames(0, new ArrayList<>(places)), nextProcess, firstOwn, parts));
    }

    World addSpawned(List<AppContext> parts) {
        return add(new World(
                new RankNames(SPAWNED.incrementAndGet(), new ArrayList<>(places(parts))), nextProcess, 0, parts));
    }

    private World add(World world) {
        nextProcess += world.names.size();
        all.add(world);
        return world;
    }

    /** A world that has only the launcher's host does not name it. */
    List<String> places(List<AppContext> parts) {
        List<Host> hosts = AppContext.hosts(parts);
        boolean home = hosts.stream().allMatch(host -> host.key().equals(local.key()));
        return hosts.stream().map(host -> home ? "" : host.name()).toList();
    }

    void addReplacement(World world, int rank, Host host) {
        world.addReplacement(rank, nextProcess++, host);
    }

    /** As {@link #places}, for a replacement. */
    String place(World world, Host host) {
        return host.key().equals(local.key()) && world.names.places().contains("") ? "" : host.name();
    }

    Optional<World> numbered(int number) {
        return all.stream().filter(world -> world.names.world() == number).findFirst();
    }

    Optional<World> of(int process) {
        return all.stream().filter(world -> world.has(process)).findFirst();
    }

    List<World> all() {
        return List.copyOf(all);
    }

    /** Forgets a world if nothing more can come of it. */
    void removeIfEnded(World world) {
        if (world.failures.allExited() && !(world.established && world.failures.failed())) {
            all.remove(world);
        }
    }

    /** How many processes of the job each host has, by {@link Host#key()}. */
    Map<String, Integer> load() {
        Map<String, Integer> load = new HashMap<>();
        all.forEach(world -> world.running.values().forEach(host -> load.merge(host.key(), 1, Integer::sum)));
        return load;
    }

    boolean failed() {
        return failures().findAny().isPresent();
    }

    /** Whether a rank is to blame, and not something outside the worlds that this launcher sees. */
    boolean hasCulprit() {
        return failures().anyMatch(FailureAnalyzer::hasCulprit);
    }

    /** Whether nothing that is yet to come could change the outcome. */
    boolean settled() {
        return all.stream().allMatch(world -> world.failures.allExited())
                || failures().anyMatch(failures -> failures.hasCulprit() && failures.settled());
    }

    /** A world that only misses the ranks of another leaves the headline to that one. */
    Outcome outcome() {
        return failures()
                .min(Comparator.comparing(failures -> !failures.hasCulprit()))
                .map(FailureAnalyzer::outcome)
                .orElse(Outcome.SUCCESS);
    }

    private Stream<FailureAnalyzer> failures() {
        return all.stream()
                .filter(world -> world.established)
                .map(world -> world.failures)
                .filter(FailureAnalyzer::failed);
    }
}
