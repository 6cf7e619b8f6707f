package org.mpj.runtime.hosts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The hosts that a scheduler has granted. Damaged variables are an {@link IllegalArgumentException}. */
public final class Allocation {
    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final String PBS = "PBS_NODEFILE";

    private Allocation() {}

    /** The slots that these variables grant, if any. */
    public static Optional<List<Slots>> slots(Map<String, String> environment) {
        if (!environment.containsKey(NODES)) {
            return environment.containsKey(PBS)
                    ? Optional.of(read(environment, PBS, file -> Hostfile.read(Path.of(file))))
                    : Optional.empty();
        }
        List<Host> hosts = slurmHosts(environment);
        List<Integer> counts = read(environment, TASKS, SlurmLists::counts);
        if (hosts.size() != counts.size()) {
            throw new IllegalArgumentException(
                    NODES + " has " + hosts.size() + " hosts, but " + TASKS + " has counts for " + counts.size());
        }
        return Optional.of(IntStream.range(0, hosts.size())
                .mapToObj(i -> new Slots(hosts.get(i), counts.get(i)))
                .toList());
    }

    /** The hosts that are Slurm's, and so are entered through {@code srun}. */
    public static List<Host> slurmHosts(Map<String, String> environment) {
        return environment.containsKey(NODES)
                ? read(
                        environment,
                        NODES,
                        list -> SlurmLists.hosts(list).stream().map(Host::named).toList())
                : List.of();
    }

    private static <T> T read(Map<String, String> environment, String variable, Function<String, T> reader) {
        String value = environment.getOrDefault(variable, "");
        try {
            return reader.apply(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("cannot read " + variable + "=" + value + ": " + e.getMessage(), e);
        }
    }
}
