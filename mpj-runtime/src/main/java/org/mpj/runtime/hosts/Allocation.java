package org.mpj.runtime.hosts;

import java.nio.file.Files;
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
    private static final String LSF_LIST = "LSB_MCPU_HOSTS";
    private static final String LSF_FILE = "LSB_DJOB_HOSTFILE";
    private static final String GRID_ENGINE = "PE_HOSTFILE";
    private static final String KUBEFLOW_ROLE = "K_MPI_JOB_ROLE";

    /** Kubeflow's MPI operator sets one of these: for Open MPI, Intel MPI or MPICH. */
    private static final List<String> KUBEFLOW_FILES =
            List.of("OMPI_MCA_orte_default_hostfile", "I_MPI_HYDRA_HOST_FILE", "HYDRA_HOST_FILE");

    private Allocation() {}

    /** The slots that these variables grant, if any. {@code bin/library.sh} unsets each variable that is tested here. */
    public static Optional<List<Slots>> slots(Map<String, String> environment) {
        if (environment.containsKey(NODES)) {
            return Optional.of(slurmSlots(environment));
        } else if (environment.containsKey(PBS)) {
            return Optional.of(readFile(environment, PBS, Hostfile::read));
        } else if (environment.containsKey(LSF_LIST)) {
            return Optional.of(readNonBlank(environment, LSF_LIST, Hostfile::parseLsf));
        } else if (environment.containsKey(LSF_FILE)) {
            return Optional.of(readFile(environment, LSF_FILE, Hostfile::read));
        } else if (environment.containsKey(GRID_ENGINE)) {
            return Optional.of(readFile(environment, GRID_ENGINE, Hostfile::readGridEngine));
        } else if (isKubeflow(environment)) {
            return Optional.of(kubeflowSlots(environment));
        }
        return Optional.empty();
    }

    /** Whether this is the launcher pod of an MPIJob. A hostfile variable alone may be a user's setting for another MPI. */
    public static boolean isKubeflow(Map<String, String> environment) {
        return "launcher".equals(environment.get(KUBEFLOW_ROLE));
    }

    /**
     * Grid Engine's remote shell, if the job may use it. That takes a parallel environment with {@code control_slaves},
     * and Grid Engine sets SGE_RSH_COMMAND only in those.
     */
    public static Optional<List<String>> qrsh(Map<String, String> environment) {
        if (!environment.containsKey(GRID_ENGINE) || !environment.containsKey("SGE_RSH_COMMAND")) {
            return Optional.empty();
        }
        // A job's PATH need not have Grid Engine's commands.
        Path installed =
                Path.of(environment.getOrDefault("SGE_ROOT", "/"), "bin", environment.getOrDefault("ARC", ""), "qrsh");
        return Optional.of(List.of(Files.isExecutable(installed) ? installed.toString() : "qrsh", "-inherit", "-V"));
    }

    /**
     * With {@code runLauncherAsWorker}, the hostfile has this pod as {@code JOB-launcher.JOB.NAMESPACE.svc}. DNS may not know
     * that name yet, or may still have the address of an earlier launcher pod.
     */
    private static List<Slots> kubeflowSlots(Map<String, String> environment) {
        String variable = KUBEFLOW_FILES.stream()
                .filter(environment::containsKey)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(KUBEFLOW_ROLE
                        + "=launcher, but no hostfile is named by any of " + String.join(", ", KUBEFLOW_FILES)));
        return readFile(environment, variable, Hostfile::read).stream()
                .map(entry -> entry.host().name().matches("([^.]+)-launcher\\.\\1\\..+")
                        ? new Slots(Host.named("localhost"), entry.count(), entry.most())
                        : entry)
                .toList();
    }

    private static List<Slots> slurmSlots(Map<String, String> environment) {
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
        return slots;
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

    private static List<Slots> readFile(
            Map<String, String> environment, String variable, Function<Path, List<Slots>> reader) {
        return readNonBlank(environment, variable, file -> reader.apply(Path.of(file)));
    }

    private static <T> T readNonBlank(Map<String, String> environment, String variable, Function<String, T> reader) {
        if (environment.getOrDefault(variable, "").isBlank()) {
            throw new IllegalArgumentException(variable + " is set, but empty");
        }
        return read(environment, variable, reader);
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
