package org.mpj.runtime.launch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.NameService;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.runtime.agent.AgentCommand;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.hosts.Hostfile;
import org.mpj.runtime.hosts.Placement;

/**
 * Starts the worlds that ranks spawn, and watches each until it has met its parents. If it fails before that, its
 * ranks are killed, and then the parent learns the cause.
 */
final class SpawnManager {
    /** One spawn, by the process that has asked for it and that one's number for it. */
    private record Request(int process, int id) {}

    private static final class PendingWorld {
        final Request request;
        final Consumer<String> reply;

        /** Why it has failed, which may be empty; or null. */
        @Nullable
        String failure;

        PendingWorld(Request request, Consumer<String> reply) {
            this.request = request;
            this.reply = reply;
        }
    }

    private final AgentStarter agentStarter;
    private final Placement pool;
    private final Worlds worlds;
    private final AgentPool agents;
    private final NameService directory = new NameService();
    private final Map<World, PendingWorld> pending = new HashMap<>();

    SpawnManager(AgentStarter agentStarter, Placement pool, Worlds worlds, AgentPool agents) {
        this.agentStarter = agentStarter;
        this.pool = pool;
        this.worlds = worlds;
        this.agents = agents;
    }

    /** Acts on a message if it is about spawning or finding other ranks, and returns whether it was. */
    boolean take(World world, int process, ControlMessage message) {
        if (message instanceof ControlMessage.Spawn spawn) {
            Map<Integer, Host> parent = Map.of(process, requireNonNull(world.running.get(process)));
            spawn(
                    process,
                    world.program(process),
                    spawn,
                    cause -> agents.order(
                            parent, own -> new AgentCommand.Forward(own, new ControlMessage.Reply(spawn.id(), cause))));
        } else if (message instanceof ControlMessage.DirectoryRequest consult) {
            ControlMessage reply = new ControlMessage.Reply(
                    consult.id(), directory.consult(consult.service(), consult.sets() ? consult.port() : null));
            agents.order(
                    Map.of(process, requireNonNull(world.running.get(process))),
                    own -> new AgentCommand.Forward(own, reply));
        } else if (message instanceof ControlMessage.CancelSpawn abandon) {
            pending.forEach((child, spawned) -> {
                if (spawned.request.equals(new Request(process, abandon.id()))) {
                    fail(child, spawned, "");
                }
            });
        } else if (message instanceof ControlMessage.ParentsConnected) {
            PendingWorld spawned = pending.get(world);
            if (spawned != null && spawned.failure == null) {
                world.established = true;
                pending.remove(world);
                spawned.reply.accept("");
            }
        } else {
            return false;
        }
        return true;
    }

    /** @param reply hears what {@link ControlMessage.Reply} would say */
    void spawn(int process, Program parent, ControlMessage.Spawn spawn, Consumer<String> reply) {
        List<AppContext> parts;
        try {
            parts = place(parent, spawn.commands());
        } catch (IllegalArgumentException e) {
            reply.accept(String.valueOf(e.getMessage()));
            return;
        }
        World world = worlds.addSpawned(parts);
        pending.put(world, new PendingWorld(new Request(process, spawn.id()), reply));
        agents.start(world, worlds.load(), spawn.port(), false);
    }

    List<AppContext> place(Program parent, List<SpawnCommand> commands) {
        Map<String, Integer> load = worlds.load();
        List<AppContext> parts = new ArrayList<>();
        for (SpawnCommand command : commands) {
            List<Host> hosts = command.hosts().isEmpty()
                    ? pool.without(agents.lostHosts()).place(command.ranks(), load)
                    : new Placement(agentStarter.resolve(Hostfile.parse(command.hosts()))).place(command.ranks());
            hosts.forEach(host -> load.merge(host.key(), 1, Integer::sum));
            parts.add(new AppContext(parent.child(command), hosts));
        }
        return parts;
    }

    /** Looks at a world after something has happened to it. */
    void onWorldEvent(World world, JobMessage what) {
        PendingWorld spawned = pending.get(world);
        if (spawned == null) {
            return;
        }
        if (world.failures.failed()) {
            fail(world, spawned, world.failures.outcome().message());
        } else if (what instanceof JobMessage.Exited exited) {
            fail(
                    world,
                    spawned,
                    world.names.name(exited.rank())
                            + " exited without joining; its main must call Mpj.run or Mpj.init");
        }
        if (spawned.failure != null && world.running.isEmpty()) {
            pending.remove(world);
            spawned.reply.accept(spawned.failure);
        }
    }

    private void fail(World world, PendingWorld spawned, String cause) {
        if (spawned.failure == null) {
            spawned.failure = cause;
            agents.order(world.running, AgentCommand.Kill::new);
        }
    }
}
