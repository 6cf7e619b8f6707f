package org.mpj.runtime.launch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.mpj.internal.report.DebugLog;
import org.mpj.internal.report.StandardError;
import org.mpj.runtime.agent.Agent;
import org.mpj.runtime.agent.AgentCommand;
import org.mpj.runtime.agent.AgentEvent;
import org.mpj.runtime.agent.OpenFiles;
import org.mpj.runtime.control.WorldInfo;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.hosts.Placement;
import org.mpj.spi.Secret;

/** The agents of a job, one for each host, started when a host is first needed. Only the coordinator's thread calls it. */
final class AgentPool {
    private final Secret secret = Secret.random();
    private final OpenFiles openFiles = new OpenFiles();
    private final AgentStarter agentStarter;
    private final Placement pool;
    private final Consumer<CoordinatorEvent> events;
    private final Console console;
    private final Map<String, Consumer<AgentCommand>> agents = new HashMap<>();
    private final Set<String> lostHosts = new HashSet<>();

    /** Those on which a rank was ended because another could not reach it. */
    private final Set<String> cutOffHosts = new HashSet<>();

    private int running;

    AgentPool(AgentStarter agentStarter, Placement pool, Consumer<CoordinatorEvent> events, Console console) {
        this.agentStarter = agentStarter;
        this.pool = pool;
        this.events = events;
        this.console = console;
    }

    /**
     * Starts this launcher's ranks of a world.
     *
     * @param load as {@link Worlds#load()}, with this world
     * @param shared whether other launchers have ranks in it
     */
    void start(World world, Map<String, Integer> load, String parentPort, boolean shared) {
        List<Host> hosts = AppContext.hosts(world.parts);
        WorldInfo worldInfo = new WorldInfo(
                world.names.world(),
                world.names.size(),
                shared || areSeveral(hosts.stream()),
                areSeveral(Stream.concat(hosts.stream(), pool.hosts())),
                parentPort,
                StandardError.isTerminal());
        world.info = worldInfo;
        Optional<String> limitProblem = limitProblem(hosts, load, worldInfo.size());
        int rank = world.firstOwn;
        for (AppContext part : world.parts) {
            Map<Host, List<AgentCommand.Assignment>> assignments = new LinkedHashMap<>();
            for (Host host : part.hosts()) {
                console.label(world.process(rank), worldInfo.label(rank));
                assignments
                        .computeIfAbsent(host, any -> new ArrayList<>())
                        .add(new AgentCommand.Assignment(world.process(rank), rank));
                rank++;
            }
            if (limitProblem.isPresent()) {
                assignments.values().stream()
                        .flatMap(List::stream)
                        .forEach(assignment -> assignment.refuse(limitProblem.get(), this::report));
                continue;
            }
            assignments.forEach((host, own) -> start(
                    host,
                    new AgentCommand.Start(
                            part.program(), own, host.name(), load.getOrDefault(host.key(), 1), worldInfo)));
        }
    }

    /**
     * The rank's own host unless that is lost; else the host with the fewest ranks. A host that has been cut off is the last choice. The
     * ranks of a world on one host listen for no other, so they stay together.
     */
    Optional<Host> hostForReplacement(World world, int rank, Map<String, Integer> load) {
        Predicate<Host> survives = host -> !lostHosts.contains(host.key());
        Optional<Host> required = requireNonNull(world.info).multiHost()
                ? world.ownHost(rank).filter(survives).filter(host -> !isCutOff(host))
                : world.ownHosts().stream().filter(survives).findAny();
        return required.or(() -> Stream.concat(world.ownHosts().stream(), pool.hosts())
                .filter(survives)
                .min(Comparator.comparing(this::isCutOff).thenComparing(host -> load.getOrDefault(host.key(), 0))));
    }

    void cutOff(Host host) {
        cutOffHosts.add(host.key());
    }

    private boolean isCutOff(Host host) {
        return cutOffHosts.contains(host.key());
    }

    /** Starts the process that {@link Worlds#addReplacement} has given a rank. */
    void startReplacement(World world, int rank, Map<String, Integer> load) {
        WorldInfo info = requireNonNull(world.info);
        int process = world.process(rank);
        Host host = world.ownHost(rank).orElseThrow();
        console.label(process, info.label(rank));
        start(
                host,
                new AgentCommand.Start(
                        world.program(process),
                        List.of(new AgentCommand.Assignment(process, rank)),
                        host.name(),
                        load.getOrDefault(host.key(), 1),
                        info));
    }

    /** Why this JVM cannot have ranks on these hosts too, if its limit of open files is too low. */
    private Optional<String> limitProblem(List<Host> hosts, Map<String, Integer> load, int worldSize) {
        Set<String> remote = new HashSet<>(agents.keySet());
        hosts.forEach(host -> remote.add(host.key()));
        String here = agentStarter.local().key();
        boolean hasRanks = agentStarter.command(agentStarter.local()).isEmpty() && remote.remove(here);
        return openFiles.limitProblem(
                "the launcher", hasRanks ? load.getOrDefault(here, 0) : 0, remote.size(), worldSize);
    }

    private void report(AgentEvent event) {
        events.accept(new CoordinatorEvent.FromAgent(event));
    }

    private static boolean areSeveral(Stream<Host> hosts) {
        return hosts.map(Host::key).distinct().count() > 1;
    }

    private void start(Host host, AgentCommand.Start order) {
        DebugLog.log(
                AgentPool.class,
                "starting {} of the ranks on {}",
                order.assignments().size(),
                host.name());
        try {
            agent(host).accept(order);
        } catch (IOException e) {
            events.accept(new CoordinatorEvent.AgentLost(
                    host, "cannot start on host " + host.name() + ": " + e.getMessage(), false));
        }
    }

    /** Gives each agent the command for its own of these processes. */
    void order(Map<Integer, Host> processes, Function<List<Integer>, AgentCommand> order) {
        Map<String, List<Integer>> byHost = new LinkedHashMap<>();
        processes.forEach((process, host) ->
                byHost.computeIfAbsent(host.key(), any -> new ArrayList<>()).add(process));
        byHost.forEach((host, own) -> agents.getOrDefault(host, lost -> {}).accept(order.apply(own)));
    }

    void stop(boolean kill) {
        agents.values().forEach(agent -> agent.accept(new AgentCommand.Stop(kill)));
    }

    void lost(Host host) {
        agents.remove(host.key());
        lostHosts.add(host.key());
    }

    /** Their {@link Host#key()}s. */
    Set<String> lostHosts() {
        return Set.copyOf(lostHosts);
    }

    /** Takes an agent's {@link AgentEvent.Stopped}. */
    void stopped() {
        running--;
    }

    boolean isRunning() {
        return running > 0;
    }

    private Consumer<AgentCommand> agent(Host host) throws IOException {
        Consumer<AgentCommand> agent = agents.get(host.key());
        if (agent == null) {
            List<String> command = agentStarter.command(host);
            if (command.isEmpty()) {
                agent = new Agent(secret, this::report, console, null)::execute;
            } else {
                RemoteAgent remote = new RemoteAgent(host, command, agentStarter, secret, events, console);
                remote.start();
                agent = remote::execute;
            }
            agents.put(host.key(), agent);
            running++;
        }
        return agent;
    }
}
