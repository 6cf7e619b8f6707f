package org.mpj.runtime.launch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.Directory;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.runtime.agent.Order;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.hosts.Hostfile;
import org.mpj.runtime.hosts.Placement;

/**
 * Starts the worlds that ranks spawn, and watches each until it has met its parents. If it fails before that, its
 * ranks are killed, and then the parent learns the cause.
 */
final class Nursery {
    /** One spawn, by the process that has asked for it and that one's number for it. */
    private record Request(int process, int id) {}

    private static final class Birth {
        final Request request;
        final Consumer<String> reply;

        /** Why it has failed, which may be empty; or null. */
        @Nullable
        String doom;

        Birth(Request request, Consumer<String> reply) {
            this.request = request;
            this.reply = reply;
        }
    }

    private final Access access;
    private final Placement pool;
    private final Worlds worlds;
    private final Fleet fleet;
    private final Directory directory = new Directory();
    private final Map<World, Birth> births = new HashMap<>();

    Nursery(Access access, Placement pool, Worlds worlds, Fleet fleet) {
        this.access = access;
        this.pool = pool;
        this.worlds = worlds;
        this.fleet = fleet;
    }

    /** Acts on a message if it is about spawning or finding other ranks, and returns whether it was. */
    boolean take(World world, int process, Message message) {
        if (message instanceof Message.Spawn spawn) {
            Map<Integer, Host> parent = Map.of(process, requireNonNull(world.running.get(process)));
            spawn(
                    process,
                    world.program(process),
                    spawn,
                    cause -> fleet.order(parent, own -> new Order.Tell(own, new Message.Reply(spawn.id(), cause))));
        } else if (message instanceof Message.Consult consult) {
            Message reply = new Message.Reply(
                    consult.id(), directory.consult(consult.service(), consult.sets() ? consult.port() : null));
            fleet.order(Map.of(process, requireNonNull(world.running.get(process))), own -> new Order.Tell(own, reply));
        } else if (message instanceof Message.Abandon abandon) {
            births.forEach((child, birth) -> {
                if (birth.request.equals(new Request(process, abandon.id()))) {
                    doom(child, birth, "");
                }
            });
        } else if (message instanceof Message.Joined) {
            Birth birth = births.get(world);
            if (birth != null && birth.doom == null) {
                world.established = true;
                births.remove(world);
                birth.reply.accept("");
            }
        } else {
            return false;
        }
        return true;
    }

    /** @param reply hears what {@link Message.Reply} would say */
    void spawn(int process, Program parent, Message.Spawn spawn, Consumer<String> reply) {
        List<Part> parts;
        try {
            parts = place(parent, spawn.recipes());
        } catch (IllegalArgumentException e) {
            reply.accept(String.valueOf(e.getMessage()));
            return;
        }
        World world = worlds.addSpawned(parts);
        births.put(world, new Birth(new Request(process, spawn.id()), reply));
        fleet.start(world, worlds.load(), spawn.port(), false);
    }

    private List<Part> place(Program parent, List<SpawnCommand> recipes) {
        Map<String, Integer> load = worlds.load();
        List<Part> parts = new ArrayList<>();
        for (SpawnCommand recipe : recipes) {
            List<Host> hosts = recipe.hosts().isEmpty()
                    ? pool.place(recipe.ranks(), load)
                    : new Placement(access.resolve(Hostfile.parse(recipe.hosts()))).place(recipe.ranks());
            hosts.forEach(host -> load.merge(host.key(), 1, Integer::sum));
            parts.add(new Part(parent.child(recipe), hosts));
        }
        return parts;
    }

    /** Looks at a world after something has happened to it. */
    void review(World world, Talk what) {
        Birth birth = births.get(world);
        if (birth == null) {
            return;
        }
        if (world.verdict.failed()) {
            doom(world, birth, world.verdict.outcome().message());
        } else if (what instanceof Talk.Exited exited) {
            doom(
                    world,
                    birth,
                    world.roster.name(exited.rank())
                            + " exited without joining; its main must call Mpj.run or Mpj.init");
        }
        if (birth.doom != null && world.running.isEmpty()) {
            births.remove(world);
            birth.reply.accept(birth.doom);
        }
    }

    private void doom(World world, Birth birth, String cause) {
        if (birth.doom == null) {
            birth.doom = cause;
            fleet.order(world.running, Order.Kill::new);
        }
    }
}
