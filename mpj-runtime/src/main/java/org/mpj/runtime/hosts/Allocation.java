package org.mpj.runtime.hosts;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The hosts that a scheduler has granted. Damaged variables are an {@link IllegalArgumentException}. */
public final class Allocation {
    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final String COMPONENTS = "SLURM_HET_SIZE";
    private static final String PBS = "PBS_NODEFILE";

    private Allocation() {}

    /** The slots that these variables grant, if any. */
    public static Optional<List<Slots>> slots(Map<String, String> environment) {
        if (!environment.containsKey(NODES)) {
            return environment.containsKey(PBS)
                    ? Optional.of(read(environment, PBS, file -> Hostfile.read(Path.of(file))))
                    : Optional.empty();
        }
        List<Slots> slots = new ArrayList<>();
        for (String suffix : componentSuffixes(environment)) {
            List<Host> hosts = slurmHosts(environment, suffix);
            List<Integer> counts = read(environment, TASKS + suffix, SlurmLists::counts);
            if (hosts.size() != counts.size()) {
                throw new IllegalArgumentException(NODES + suffix + " has " + hosts.size() + " hosts, but " + TASKS
                        + suffix + " has counts for " + counts.size());
            }
            for (int i = 0; i < hosts.size(); i++) {
                slots.add(new Slots(hosts.get(i), counts.get(i)));
            }
        }
        return Optional.of(slots);
    }

    /** The hosts that are Slurm's, and so are entered through {@code srun}. */
    public static List<Host> slurmHosts(Map<String, String> environment) {
        Map<Host, String> suffixes = new LinkedHashMap<>();
        for (String suffix : componentSuffixes(environment)) {
            for (Host host : slurmHosts(environment, suffix)) {
                if (!suffixes.computeIfAbsent(host, first -> suffix).equals(suffix)) {
                    // The node's one agent would have the resources of only one of them.
                    throw new IllegalArgumentException(
                            "the node " + host.name()
                                    + " is in two components of this heterogeneous Slurm job; give each component its own nodes");
                }
            }
        }
        return List.copyOf(suffixes.keySet());
    }

    /** The hosts of one component. */
    public static List<Host> slurmHosts(Map<String, String> environment, String suffix) {
        return read(
                environment,
                NODES + suffix,
                list -> SlurmLists.hosts(list).stream().map(Host::named).toList());
    }

    /** What the names of its variables end in, for each component of the Slurm job. An ordinary job has one. */
    public static List<String> componentSuffixes(Map<String, String> environment) {
        if (!environment.containsKey(NODES)) {
            return List.of();
        }
        int size = environment.containsKey(COMPONENTS) ? read(environment, COMPONENTS, Allocation::componentCount) : 1;
        return size == 1
                ? List.of("")
                : IntStream.range(0, size).mapToObj(i -> "_HET_GROUP_" + i).toList();
    }

    private static int componentCount(String text) {
        if (!text.matches("[1-9]\\d{0,3}")) {
            throw new IllegalArgumentException("it is not a number of components");
        }
        return Integer.parseInt(text);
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
