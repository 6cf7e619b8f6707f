package org.mpj.runtime.launch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.mpj.runtime.agent.Agent;
import org.mpj.runtime.agent.Event;
import org.mpj.runtime.agent.Order;
import org.mpj.runtime.agent.Output;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Secret;

/** The agents of a job, one for each host, started when a host is first needed. Only the coordinator's thread calls it. */
final class Fleet {
    private final Secret secret = Secret.random();
    private final Access access;
    private final Roster roster;
    private final Consumer<News> news;
    private final Output output;
    private final Map<String, Consumer<Order>> agents = new HashMap<>();
    private int running;

    Fleet(Access access, Roster roster, Consumer<News> news, Output output) {
        this.access = access;
        this.roster = roster;
        this.news = news;
        this.output = output;
    }

    /** Starts the parts of a world that the roster has, as consecutive processes from {@code first} on. */
    void start(List<Part> parts, int first, boolean wide) throws IOException {
        for (Part part : parts) {
            for (List<Integer> processes : byHost(
                    IntStream.range(first, first + part.hosts().size()).boxed().toList())) {
                Host host = roster.host(processes.get(0));
                List<Order.Seat> seats = processes.stream()
                        .map(process -> new Order.Seat(process, roster.rank(process)))
                        .toList();
                agent(host)
                        .accept(new Order.Start(
                                part.program(),
                                seats,
                                host.name(),
                                roster.aliveOn(host).size(),
                                wide));
            }
            first += part.hosts().size();
        }
    }

    /** Gives each agent the order for its own of these processes. */
    void order(List<Integer> processes, Function<List<Integer>, Order> order) {
        for (List<Integer> own : byHost(processes)) {
            Consumer<Order> agent = agents.get(roster.host(own.get(0)).key());
            if (agent != null) {
                agent.accept(order.apply(own));
            }
        }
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

    private Collection<List<Integer>> byHost(List<Integer> processes) {
        Map<String, List<Integer>> groups = new LinkedHashMap<>();
        for (int process : processes) {
            groups.computeIfAbsent(roster.host(process).key(), host -> new ArrayList<>())
                    .add(process);
        }
        return groups.values();
    }

    private Consumer<Order> agent(Host host) throws IOException {
        Consumer<Order> agent = agents.get(host.key());
        if (agent == null) {
            List<String> command = access.command(host);
            if (command.isEmpty()) {
                agent = new Agent(secret, event -> news.accept(new News.FromAgent(event)), output, null)::obey;
            } else {
                RemoteAgent remote = new RemoteAgent(host, command, access, secret, news, output);
                remote.start();
                agent = remote::obey;
            }
            agents.put(host.key(), agent);
            running++;
        }
        return agent;
    }
}
