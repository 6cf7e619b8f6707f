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
import org.mpj.runtime.launch.Access;
import org.mpj.runtime.launch.Part;
import org.mpj.runtime.launch.Words;

/** Says what a launch would do. */
final class DryRun {
    private DryRun() {}

    static void print(List<Part> parts, Access access, PrintStream out) {
        List<Host> hosts = Part.hosts(parts);
        for (int rank = 0; rank < hosts.size(); rank++) {
            out.println("rank " + rank + ": " + hosts.get(rank).name());
        }
        for (Host host : new LinkedHashSet<>(hosts)) {
            List<String> command = access.command(host);
            out.println("host " + host.name() + ": " + (command.isEmpty() ? "local" : Words.quote(command)));
        }
        int first = 0;
        for (Part part : parts) {
            Program program = part.program();
            List<String> command = new ArrayList<>();
            new TreeMap<>(program.environment()).forEach((name, value) -> command.add(name + "=" + value));
            command.add(access.java());
            command.addAll(JvmCommand.tail(program));
            String ranks = Ranks.describe(
                    IntStream.range(first, first + part.hosts().size()).boxed().toList());
            out.println("program of " + ranks + ": cd "
                    + Words.quote(List.of(program.directory().toString())) + " && env " + Words.quote(command));
            first += part.hosts().size();
        }
    }
}
