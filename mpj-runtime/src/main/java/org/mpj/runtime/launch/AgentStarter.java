package org.mpj.runtime.launch;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mpj.net.Listener;
import org.mpj.runtime.agent.AgentMain;
import org.mpj.runtime.agent.Encoding;
import org.mpj.runtime.agent.JvmCommand;
import org.mpj.runtime.hosts.Allocation;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.hosts.LocalHost;
import org.mpj.runtime.hosts.Slots;
import org.mpj.shm.ShmDirectory;
import org.mpj.spi.Secret;

/** How the launcher gets an agent onto each host. */
public final class AgentStarter {
    /** A class from each jar that an agent uses. */
    private static final List<Class<?>> AGENT_CLASSES =
            List.of(AgentMain.class, Secret.class, Listener.class, ShmDirectory.class);

    /** The time for an agent to start and to greet. */
    final Duration startLimit;

    /** The time for which an agent or the launcher may be silent. */
    final Duration silence;

    /** Whether an ssh that cannot connect is run again. Kubeflow starts the launcher without waiting for the workers. */
    final boolean retriesSsh = Allocation.isKubeflow(System.getenv());

    /** Whether a rank 0 on another host gets the launcher's standard input. */
    volatile boolean forwardsInput = true;

    private final LocalHost local = new LocalHost();
    private final List<String> ssh;
    private final Set<String> slurmHosts;
    private final Srun srun;
    private final @Nullable String java;
    private final List<Path> library;
    private @Nullable String agentClassPath;

    /**
     * @param ssh the remote shell; if empty, {@code srun} for the hosts of a Slurm allocation, and for others Grid
     *     Engine's {@code qrsh} or else {@code ssh}
     * @param java the JVM of every host, if it is not at the path of this one
     */
    public AgentStarter(
            List<String> ssh,
            List<Host> slurmHosts,
            @Nullable String java,
            List<Path> library,
            Duration startLimit,
            Duration silence) {
        this.java = java;
        this.library = library;
        this.startLimit = startLimit;
        this.silence = silence;
        this.slurmHosts = ssh.isEmpty() ? slurmHosts.stream().map(Host::key).collect(Collectors.toSet()) : Set.of();
        this.srun = new Srun(this.slurmHosts.isEmpty() ? Map.of() : System.getenv());
        // Nobody could answer a prompt. The last option ends an ssh whose launcher and link are both gone.
        this.ssh = ssh.isEmpty()
                ? Allocation.qrsh(System.getenv())
                        .orElse(List.of(
                                "ssh",
                                "-T",
                                "-x",
                                "-o",
                                "BatchMode=yes",
                                "-o",
                                "ServerAliveInterval=" + silence.toSeconds()))
                : ssh;
    }

    /** For a JVM that outlives the job, since nothing can end a thread that waits for standard input. */
    public void withholdInput() {
        forwardsInput = false;
    }

    /** The launcher's own host. */
    public Host local() {
        return local.host();
    }

    /** The entries, with {@link #local()} in place of each other name of this host. */
    public List<Slots> resolve(List<Slots> entries) {
        return entries.stream()
                .map(entry -> slurmHosts.contains(entry.host().key()) || !local.is(entry.host())
                        ? entry
                        : new Slots(local(), entry.count(), entry.most()))
                .toList();
    }

    /** The command that starts the agent of a resolved host. Empty if that agent lives in this JVM. */
    public List<String> command(Host host) {
        List<String> command = new ArrayList<>();
        if (slurmHosts.contains(host.key())) {
            command.addAll(srun.command(host));
            command.addAll(agent());
        } else if (!host.key().equals(local().key())) {
            command.addAll(ssh);
            command.addAll(host.sshPort() == 0 ? List.of() : List.of("-p", Integer.toString(host.sshPort())));
            // The locale decides how a JVM encodes file names and arguments, and ssh need not pass it on.
            List<String> remote = new ArrayList<>(List.of("exec", "/usr/bin/env"));
            Encoding.VARIABLES.stream()
                    .filter(System.getenv()::containsKey)
                    .forEach(name -> remote.add(name + "=" + System.getenv(name)));
            remote.addAll(agent());
            command.addAll(List.of(host.login(), ShellWords.quote(remote)));
        } else if (java != null) {
            command.addAll(agent());
        }
        return command;
    }

    /** The JVM of the ranks. */
    public String java() {
        return Objects.requireNonNullElseGet(java, JvmCommand::java);
    }

    /** The variables with which that command runs, given this JVM's. */
    void prepare(Host host, Map<String, String> environment) {
        if (slurmHosts.contains(host.key())) {
            environment.keySet().removeIf(Srun::isWithheld);
        }
    }

    /** It names no collector and no heap size, which could contradict those in the host's JAVA_TOOL_OPTIONS. */
    private List<String> agent() {
        List<String> command = new ArrayList<>(
                List.of(java(), "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-XX:InitialRAMPercentage=0"));
        command.addAll(JvmCommand.QUIET);
        if (agentClassPath == null) {
            // The whole library may be too long for a command, since it can include a program's own jars.
            agentClassPath = JvmCommand.join(
                    AGENT_CLASSES.stream().map(this::entryOf).distinct().toList());
        }
        command.addAll(List.of("-cp", agentClassPath, AgentMain.class.getName(), Long.toString(silence.toSeconds())));
        return command;
    }

    /** As the library spells it, since a symbolic link may lead elsewhere on another host. */
    private Path entryOf(Class<?> type) {
        Path source = Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
        return library.stream()
                .filter(entry -> isSameFile(entry, source))
                .findFirst()
                .orElse(source);
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false; // A class path may name what does not exist.
        }
    }
}
