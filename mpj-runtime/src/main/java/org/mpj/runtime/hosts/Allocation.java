package org.mpj.runtime.hosts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The hosts that a scheduler has granted.
 *
 * @param slurm whether they are Slurm's, and so are entered through {@code srun}
 */
public record Allocation(List<Slots> slots, boolean slurm) {
    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final String PBS = "PBS_NODEFILE";

    /** The allocation that these variables describe, if any. Throws {@link IllegalArgumentException} if they are damaged. */
    public static Optional<Allocation> of(Map<String, String> environment) {
        if (environment.containsKey(NODES)) {
            List<Host> hosts = read(
                    environment,
                    NODES,
                    list -> SlurmLists.hosts(list).stream().map(Host::named).toList());
            List<Integer> counts = read(environment, TASKS, SlurmLists::counts);
            if (hosts.size() != counts.size()) {
                throw new IllegalArgumentException(
                        NODES + " has " + hosts.size() + " hosts, but " + TASKS + " has counts for " + counts.size());
            }
            return Optional.of(new Allocation(
                    IntStream.range(0, hosts.size())
                            .mapToObj(i -> new Slots(hosts.get(i), counts.get(i)))
                            .toList(),
                    true));
        }
        return environment.containsKey(PBS)
                ? Optional.of(new Allocation(read(environment, PBS, file -> Hostfile.read(Path.of(file))), false))
                : Optional.empty();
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
