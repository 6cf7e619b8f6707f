package org.mpj.runtime.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.mpj.runtime.hosts.Allocation;
import org.mpj.runtime.hosts.Host;

/**
 * The {@code srun} of an agent. Its one task stands for all of a node's ranks, so it must get all that the job has there.
 * {@code srun} also takes options from variables; {@code env_vars} in Slurm's {@code src/srun/opt.c} lists them.
 */
final class Srun {
    private static final String ANY_COMPONENT = "(_(HET|PACK)_GROUP_\\d+)?";

    /** These would cut the step down to one task's share, or contradict its options. Programs read them too. */
    private static final Pattern RESOURCES = Pattern.compile("(SRUN_CPUS_PER_TASK|SLURM_("
            + "CPUS_PER_(TASK|GPU)|GPUS|GPUS_PER_(NODE|SOCKET|TASK)|TRES_PER_TASK|GRES|STEP_GRES|(GPU|TRES|MEM)_BIND"
            + "|NTASKS_PER_(CORE|GPU|TRES)|MEM_PER_(CPU|GPU|NODE)|DISTRIBUTION|ARBITRARY_NODELIST))"
            + ANY_COMPONENT);

    /** These would divert or label the agent's streams, run another program, or contradict the step's options. */
    private static final Pattern BEHAVIOUR = Pattern.compile("(SRUN_(INPUT|OUTPUT|ERROR)|SLURM_("
            + "STD(IN|OUT|ERR)MODE|LABELIO|UNBUFFEREDIO|DEBUG|SRUN_MULTI|BCAST|EXACT|EXCLUSIVE))"
            + ANY_COMPONENT);

    /** An entry of SLURM_TRES_PER_TASK, such as {@code gres/gpu:a100=2}. */
    private static final Pattern GENERIC_RESOURCE = Pattern.compile("gres[/:](.+?)(?:[:=](\\d{1,9})([a-zA-Z]?))?");

    private final Map<String, String> environment;
    private final List<String> suffixes;
    private final Map<String, Integer> components = new HashMap<>();

    Srun(Map<String, String> environment) {
        this.environment = environment;
        this.suffixes = Allocation.componentSuffixes(environment);
        for (int i = 0; i < suffixes.size(); i++) {
            for (Host host : Allocation.slurmHosts(environment, suffixes.get(i))) {
                components.put(host.key(), i);
            }
        }
    }

    /** Whether {@code srun} must not see this variable. */
    static boolean isWithheld(String variable) {
        return RESOURCES.matcher(variable).matches()
                || BEHAVIOUR.matcher(variable).matches();
    }

    /** The words that come before the agent's command. */
    List<String> command(Host host) {
        List<String> command = new ArrayList<>(List.of("srun"));
        int component = components.getOrDefault(host.key(), 0);
        if (suffixes.size() > 1) {
            command.add("--het-group=" + component);
        }
        command.addAll(List.of("--nodelist=" + host.name(), "--nodes=1", "--ntasks=1", "--ntasks-per-node=1"));
        command.addAll(List.of("--whole", "--overlap", "--cpu-bind=none", "--mpi=none", "--export=ALL", "--quiet"));
        command.addAll(genericResources(host, suffixes.get(component)));
        command.add("/usr/bin/env");
        new TreeMap<>(environment).forEach((name, value) -> {
            if (RESOURCES.matcher(name).matches()) {
                command.add(name + "=" + value);
            }
        });
        return command;
    }

    /**
     * A step that asks for none inherits the job's request, which suits it only if that counts by the node. Slurm ignores
     * a step's count of GPUs by the socket, and gives it all that the job has on the node: see {@code _step_get_gres_needed}
     * in {@code src/stepmgr/gres_stepmgr.c}.
     */
    private List<String> genericResources(Host host, String suffix) {
        boolean gpus = Stream.of("GPUS", "GPUS_PER_TASK", "NTASKS_PER_GPU", "NTASKS_PER_TRES")
                .map(name -> environment.getOrDefault("SLURM_" + name + suffix, "0"))
                .anyMatch(count -> !count.matches("(.*:)?0*"));
        List<String> others = new ArrayList<>();
        for (String entry :
                environment.getOrDefault("SLURM_TRES_PER_TASK" + suffix, "").split(",", -1)) {
            Matcher resource = GENERIC_RESOURCE.matcher(entry);
            if (resource.matches()) {
                long count = resource.group(2) == null ? 1 : Long.parseLong(resource.group(2));
                if (resource.group(1).matches("gpu(:.*)?")) {
                    gpus |= count > 0;
                } else {
                    String unit = resource.group(3) == null ? "" : resource.group(3);
                    others.add(resource.group(1) + ":" + count * tasks(host) + unit);
                }
            }
        }
        List<String> options = new ArrayList<>(gpus ? List.of("--gpus-per-socket=1") : List.of());
        if (!others.isEmpty()) {
            options.add("--gres=" + String.join(",", others));
        }
        return options;
    }

    private int tasks(Host host) {
        return Allocation.slots(environment).orElseThrow().stream()
                .filter(slots -> slots.host().key().equals(host.key()))
                .findFirst()
                .orElseThrow()
                .count();
    }
}
