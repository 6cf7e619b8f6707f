package org.mpj.runtime.launch;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.mpj.internal.report.RankId;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.Supervisor;
import org.mpj.internal.supervision.Verdict;
import org.mpj.runtime.agent.AgentCommand;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Contact;

/**
 * Runs a job's {@link Supervisor}, and carries out its verdicts. It sees what happens to a rank before the {@link FailureAnalyzer} does,
 * and keeps from that one the deaths that the job survives. Only the coordinator's thread calls it.
 */
final class Supervision implements Supervisor.Launcher {
    private final Worlds worlds;
    private final AgentPool agents;
    private final DeadlockPoller deadlocks;
    private final Console console;
    private final BiConsumer<World, JobMessage> reports;
    private final Supervisor ofFirstWorld = new Supervisor(this);
    private Supervisor ofSpawnedWorlds = ofFirstWorld;

    /** @param reports takes what this launcher has done, and passes it on to any others */
    Supervision(
            Worlds worlds,
            AgentPool agents,
            DeadlockPoller deadlocks,
            Console console,
            BiConsumer<World, JobMessage> reports) {
        this.worlds = worlds;
        this.agents = agents;
        this.deadlocks = deadlocks;
        this.console = console;
        this.reports = reports;
    }

    /** The launchers of a rendezvous must decide alike, so what only this one sees of its spawned worlds must not count. */
    void shareFirstWorld() {
        ofSpawnedWorlds = new Supervisor(this);
    }

    private Supervisor of(World world) {
        return world.names.world() == 0 ? ofFirstWorld : ofSpawnedWorlds;
    }

    void met(World world, List<Contact> contacts) {
        of(world).met(world.names.world(), contacts);
    }

    /** Acts on a message. Returns false if the caller must still handle it. */
    boolean consume(World world, JobMessage message) {
        if (message instanceof JobMessage.FromRank fromRank) {
            return world.failures.isLost(fromRank.rank()) || consume(world, fromRank.rank(), fromRank.message());
        } else if (message instanceof JobMessage.Exited exited) {
            return world.failures.isLost(exited.rank()) || consumeExit(world, exited.rank(), exited.exitCode());
        } else if (message instanceof JobMessage.HostLost loss) {
            List<Integer> ranks =
                    loss.ranks().stream().filter(world.failures::isRunning).toList();
            if (!ranks.isEmpty()) {
                loseOrFail(world, ranks, loss.what());
            }
            startReplacements(world); // also those that a lost launcher was to start
            return true;
        } else if (message instanceof JobMessage.Replaced replaced) {
            world.replaced(replaced.rank(), replaced.place());
            return true;
        } else if (message instanceof JobMessage.Adopt adopt) {
            world.adopt(adopt.ranks());
            return true;
        }
        return false;
    }

    private boolean consume(World world, int rank, ControlMessage message) {
        if (message instanceof ControlMessage.ForSupervisor request) {
            of(world).take(world.id(rank), request.message());
            return true;
        }
        if (message instanceof ControlMessage.Exiting exiting && exiting.signal() != 0) {
            // Its shutdown hooks may take any time, so the survivors hear of it now.
            return surviveExit(world, rank, FailureAnalyzer.SIGNALLED + exiting.signal());
        } else if (message instanceof ControlMessage.Left) {
            of(world).left(world.id(rank));
        }
        return false;
    }

    private boolean consumeExit(World world, int rank, int exitCode) {
        if (world.failures.isDeath(rank, exitCode) && surviveExit(world, rank, exitCode)) {
            return true;
        }
        if (exitCode == 0 || !world.established) {
            of(world).left(world.id(rank));
        }
        return false;
    }

    private boolean surviveExit(World world, int rank, int exitCode) {
        String how = FailureAnalyzer.isSignal(exitCode)
                ? FailureAnalyzer.describeExit(exitCode)
                : "has crashed or halted with code " + exitCode;
        return survive(world, List.of(rank), world.names.name(rank) + " " + how);
    }

    private void loseOrFail(World world, List<Integer> ranks, String what) {
        if (!survive(world, ranks, world.failures.describeLoss(ranks, what))) {
            world.failures.failForLoss(ranks, what);
        }
    }

    /** Returns false if the job ends. */
    private boolean survive(World world, List<Integer> ranks, String what) {
        if (!world.established || world.failures.failed()) {
            return false;
        }
        // The survivors' exceptions take the event alone, and no hint or output that follows it.
        Verdict verdict = of(world).lose(ranks.stream().map(world::id).toList(), what.split("[;\n]", 2)[0]);
        if (verdict.action() == Verdict.Action.END_JOB) {
            world.failures.remark(verdict.remark());
            return false;
        }
        console.printMessage(what + (what.contains("\n") ? "\n" : "; ") + verdict.remark());
        for (int rank : ranks) {
            world.ownHost(rank).ifPresent(host -> endProcess(world.process(rank), host));
            world.lose(rank, verdict.action() == Verdict.Action.REPLACE);
        }
        startReplacements(world);
        return true;
    }

    /** A rank that is cut off still runs, and a dead one may have left children. */
    private void endProcess(int process, Host host) {
        deadlocks.exited(process);
        agents.order(Map.of(process, host), AgentCommand.Kill::new);
    }

    private void startReplacements(World world) {
        for (int rank : worlds.failed() ? List.<Integer>of() : world.ownRanksToReplace()) {
            Optional<Host> host = agents.hostForReplacement(world, rank, worlds.load());
            if (host.isPresent()) {
                worlds.addReplacement(world, rank, host.get());
                reports.accept(world, new JobMessage.Replaced(rank, worlds.place(world, host.get())));
                agents.startReplacement(world, rank, worlds.load());
            } else {
                world.failures.failForLoss(
                        List.of(rank), "no host is left for a replacement: all hosts of the job are lost");
            }
        }
    }

    @Override
    public void tell(List<RankId> ranks, FromSupervisor message) {
        Map<Integer, Host> processes = new TreeMap<>();
        for (RankId rank : ranks) {
            worlds.numbered(rank.world()).ifPresent(world -> {
                int process = world.process(rank.rank());
                Host host = world.running.get(process);
                if (host != null) {
                    processes.put(process, host);
                }
            });
        }
        agents.order(processes, own -> new AgentCommand.Forward(own, new ControlMessage.OfSupervisor(message)));
    }

    @Override
    public void exclude(RankId rank, String why) {
        worlds.numbered(rank.world()).ifPresent(world -> {
            world.ownHost(rank.rank()).ifPresent(agents::cutOff);
            loseOrFail(world, List.of(rank.rank()), "ended a rank that is cut off: " + why);
        });
    }
}
