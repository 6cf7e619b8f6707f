package org.mpj.runtime.launch;

import java.util.List;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.hosts.Host;

/**
 * The consecutive ranks of a world that run one program.
 *
 * @param hosts the host of each
 */
public record AppContext(Program program, List<Host> hosts) {
    /** The host of each rank of these parts. */
    public static List<Host> hosts(List<AppContext> parts) {
        return parts.stream().flatMap(part -> part.hosts().stream()).toList();
    }
}
