package org.mpj.runtime;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.mpj.internal.report.Ranks;
import org.mpj.runtime.agent.JvmCommand;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.launch.AgentStarter;
import org.mpj.runtime.launch.AppContext;
import org.mpj.runtime.launch.ShellWords;

/** Says what a launch would do. */
final class DryRun {
    private DryRun() {}

    static void print(List<AppContext> parts, AgentStarter agentStarter, PrintStream out) {
        List<Host> hosts = AppContext.hosts(parts);
        for (int rank = 0; rank < hosts.size(); rank++) {
            out.println("rank " + rank + ": " + hosts.get(rank).name());
        }
        for (Host host : new LinkedHashSet<>(hosts)) {
            List<String> command = agentStarter.command(host);
            out.println("host " + host.name() + ": " + (command.isEmpty() ? "local" : ShellWords.quote(command)));
        }
        int first = 0;
        for (AppContext part : parts) {
            Program program = part.program();
            List<String> command = new ArrayList<>();
            new TreeMap<>(program.environment()).forEach((name, value) -> command.add(name + "=" + value));
            command.add(agentStarter.java());
            command.addAll(JvmCommand.tail(program));
            String ranks = Ranks.describe(
                    IntStream.range(first, first + part.hosts().size()).boxed().toList());
            out.println("program of " + ranks + ": cd "
                    + ShellWords.quote(List.of(program.directory().toString())) + " && env "
                    + ShellWords.quote(command));
            first += part.hosts().size();
        }
    }
}
