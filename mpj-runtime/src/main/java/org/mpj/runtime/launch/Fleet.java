package org.mpj.runtime.launch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.mpj.runtime.agent.Agent;
import org.mpj.runtime.agent.Event;
import org.mpj.runtime.agent.OpenFiles;
import org.mpj.runtime.agent.Order;
import org.mpj.runtime.control.Surroundings;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.hosts.Placement;
import org.mpj.spi.Secret;

/** The agents of a job, one for each host, started when a host is first needed. Only the coordinator's thread calls it. */
final class Fleet {
    private final Secret secret = Secret.random();
    private final OpenFiles openFiles = new OpenFiles();
    private final Access access;
    private final Placement pool;
    private final Consumer<News> news;
    private final Console console;
    private final Map<String, Consumer<Order>> agents = new HashMap<>();
    private int running;

    Fleet(Access access, Placement pool, Consumer<News> news, Console console) {
        this.access = access;
        this.pool = pool;
        this.news = news;
        this.console = console;
    }

    /**
     * Starts this launcher's ranks of a world.
     *
     * @param load as {@link Worlds#load()}, with this world
     * @param shared whether other launchers have ranks in it
     */
    void start(World world, Map<String, Integer> load, String parentPort, boolean shared) {
        List<Host> hosts = Part.hosts(world.parts);
        Surroundings surroundings = new Surroundings(
                world.roster.world(),
                world.roster.size(),
                shared || areSeveral(hosts.stream()),
                areSeveral(Stream.concat(hosts.stream(), pool.hosts())),
                parentPort);
        Optional<String> shortage = shortage(hosts, load, surroundings.size());
        int rank = world.firstOwn;
        for (Part part : world.parts) {
            Map<Host, List<Order.Seat>> seats = new LinkedHashMap<>();
            for (Host host : part.hosts()) {
                console.label(world.process(rank), surroundings.label(rank));
                seats.computeIfAbsent(host, any -> new ArrayList<>()).add(new Order.Seat(world.process(rank), rank));
                rank++;
            }
            if (shortage.isPresent()) {
                seats.values().stream()
                        .flatMap(List::stream)
                        .forEach(seat -> seat.refuse(shortage.get(), this::report));
                continue;
            }
            seats.forEach((host, own) -> start(
                    host,
                    new Order.Start(part.program(), own, host.name(), load.getOrDefault(host.key(), 1), surroundings)));
        }
    }

    /** Why this JVM cannot have ranks on these hosts too, if its limit of open files is too low. */
    private Optional<String> shortage(List<Host> hosts, Map<String, Integer> load, int worldSize) {
        Set<String> remote = new HashSet<>(agents.keySet());
        hosts.forEach(host -> remote.add(host.key()));
        String here = access.local().key();
        boolean hasRanks = access.command(access.local()).isEmpty() && remote.remove(here);
        return openFiles.shortage("the launcher", hasRanks ? load.getOrDefault(here, 0) : 0, remote.size(), worldSize);
    }

    private void report(Event event) {
        news.accept(new News.FromAgent(event));
    }

    private static boolean areSeveral(Stream<Host> hosts) {
        return hosts.map(Host::key).distinct().count() > 1;
    }

    private void start(Host host, Order.Start order) {
        try {
            agent(host).accept(order);
        } catch (IOException e) {
            news.accept(new News.Lost(host, "cannot start on host " + host.name() + ": " + e.getMessage(), false));
        }
    }

    /** Gives each agent the order for its own of these processes. */
    void order(Map<Integer, Host> processes, Function<List<Integer>, Order> order) {
        Map<String, List<Integer>> byHost = new LinkedHashMap<>();
        processes.forEach((process, host) ->
                byHost.computeIfAbsent(host.key(), any -> new ArrayList<>()).add(process));
        byHost.forEach((host, own) -> agents.getOrDefault(host, lost -> {}).accept(order.apply(own)));
    }

    void stop(boolean kill) {
        agents.values().forEach(agent -> agent.accept(new Order.Stop(kill)));
    }

    void lost(Host host) {
        agents.remove(host.key());
    }

    /** Takes an agent's {@link Event.Stopped}. */
    void stopped() {
        running--;
    }

    boolean isRunning() {
        return running > 0;
    }

    private Consumer<Order> agent(Host host) throws IOException {
        Consumer<Order> agent = agents.get(host.key());
        if (agent == null) {
            List<String> command = access.command(host);
            if (command.isEmpty()) {
                agent = new Agent(secret, this::report, console, null)::obey;
            } else {
                RemoteAgent remote = new RemoteAgent(host, command, access, secret, news, console);
                remote.start();
                agent = remote::obey;
            }
            agents.put(host.key(), agent);
            running++;
        }
        return agent;
    }
}
