package org.mpj.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.mpj.runtime.hosts.Allocation;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.hosts.Hostfile;
import org.mpj.runtime.hosts.Placement;
import org.mpj.runtime.hosts.Slots;
import org.mpj.runtime.launch.AgentStarter;
import org.mpj.runtime.launch.ShellWords;

/** Where the ranks of a command line go, and how their hosts are reached. */
final class HostPlan {

    final AgentStarter agentStarter;

    /** The hosts that the programs share, to which spawned ranks go too. */
    final Placement pool;

    /** For each program, the host of each of its ranks. */
    final List<List<Host>> hosts = new ArrayList<>();

    private final Options options;

    private HostPlan(Options options, Map<String, String> environment) throws IOException, UsageException {
        this.options = options;

        agentStarter = new AgentStarter(
                ShellWords.split(options.ssh),
                Allocation.slurmHosts(environment),
                options.java,
                ClassPaths.library(),
                Duration.ofSeconds(options.startSeconds),
                options.network().silence());
        pool = placement(commonHosts(environment));
        place();
    }

    static HostPlan of(Options options, Map<String, String> environment) throws IOException, UsageException {
        try {
            return new HostPlan(options, environment);
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    private List<Slots> commonHosts(Map<String, String> environment) throws UsageException {
        ProgramOptions first = options.programs.get(0);
        if (options.hostfile != null) {
            return Hostfile.read(options.hostfile);
        } else if (!first.hosts.isEmpty()) {
            return listed(first);
        }
        Optional<List<Slots>> granted = Allocation.slots(environment);
        if (granted.isPresent()) {
            return granted.get();
        } else if (first.ranks == null && options.ranksPerHost == null) {
            throw new UsageException("give the number of ranks with -np N, before the program; see --help");
        }
        return List.of(new Slots(agentStarter.local(), Slots.MAX_RANKS));
    }

    private static List<Slots> listed(ProgramOptions program) {
        return Hostfile.parse(List.of(String.join(",", program.hosts).split(",", -1)));
    }

    /** A later program with hosts of its own goes there. All others share the common hosts, as if they were one. */
    private void place() throws UsageException {
        Predicate<ProgramOptions> shares = program -> program.hosts.isEmpty() || options.programs.indexOf(program) == 0;
        ToLongFunction<ProgramOptions> ranks = program -> program.ranks == null ? pool.slots() : program.ranks;
        Iterator<Host> next = pool.place(options.programs.stream()
                        .filter(shares)
                        .mapToLong(ranks)
                        .sum())
                .iterator();
        for (ProgramOptions program : options.programs) {
            long count = ranks.applyAsLong(program);
            List<Host> own = shares.test(program)
                    ? Stream.generate(next::next).limit(count).toList()
                    : placement(listed(program)).place(count);
            hosts.add(own);
            if (own.contains(agentStarter.local()) && !Files.isDirectory(program.directory())) {
                throw new UsageException("--wdir " + program.directory() + ": there is no such directory");
            }
        }
    }

    private Placement placement(List<Slots> entries) {
        OptionalInt perHost = options.ranksPerHost == null ? OptionalInt.empty() : OptionalInt.of(options.ranksPerHost);
        return new Placement(agentStarter.resolve(entries), perHost, options.mapping);
    }
}
