package org.mpj.runtime.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mpj.runtime.agent.AgentMain;
import org.mpj.runtime.agent.JvmCommand;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.hosts.LocalHost;
import org.mpj.runtime.hosts.Slots;

/** How the launcher gets an agent onto each host. */
public final class Access {
    private static final List<String> LOCALE = List.of("LANG", "LC_ALL", "LC_CTYPE");

    /** The time for an agent to start and to greet. */
    final Duration startLimit;

    /** The time for which an agent or the launcher may be silent. */
    final Duration silence;

    private final LocalHost local = new LocalHost();
    private final List<String> ssh;
    private final Set<String> slurmHosts;
    private final @Nullable String java;
    private final List<Path> library;

    /**
     * @param ssh the remote shell; if empty, {@code srun} for the hosts of a Slurm allocation and {@code ssh} for others
     * @param java the JVM of every host, if it is not at the path of this one
     */
    public Access(
            List<String> ssh,
            List<Host> slurmHosts,
            @Nullable String java,
            List<Path> library,
            Duration startLimit,
            Duration silence) {
        this.java = java;
        this.library = library.stream().filter(Files::exists).toList();
        this.startLimit = startLimit;
        this.silence = silence;
        this.slurmHosts = ssh.isEmpty() ? slurmHosts.stream().map(Host::key).collect(Collectors.toSet()) : Set.of();
        // Nobody could answer a prompt. The last option ends an ssh whose launcher and link are both gone.
        this.ssh = ssh.isEmpty()
                ? List.of("ssh", "-T", "-x", "-o", "BatchMode=yes", "-o", "ServerAliveInterval=" + silence.toSeconds())
                : ssh;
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
            // One task stands for all of the node's ranks, so it gets every CPU that the job has there.
            command.addAll(
                    List.of("srun", "--nodelist=" + host.name(), "--nodes=1", "--ntasks=1", "--ntasks-per-node=1"));
            command.addAll(List.of("--whole", "--overlap", "--cpu-bind=none", "--mpi=none", "--export=ALL", "--quiet"));
            command.addAll(agent());
        } else if (!host.key().equals(local().key())) {
            command.addAll(ssh);
            command.addAll(host.sshPort() == 0 ? List.of() : List.of("-p", Integer.toString(host.sshPort())));
            // The locale decides how a JVM encodes file names and arguments, and ssh need not pass it on.
            List<String> remote = new ArrayList<>(List.of("exec", "/usr/bin/env"));
            LOCALE.stream()
                    .filter(System.getenv()::containsKey)
                    .forEach(name -> remote.add(name + "=" + System.getenv(name)));
            remote.addAll(agent());
            command.addAll(List.of(host.login(), Words.quote(remote)));
        } else if (java != null) {
            command.addAll(agent());
        }
        return command;
    }

    /** The JVM of the ranks. */
    public String java() {
        return Objects.requireNonNullElseGet(java, JvmCommand::java);
    }

    private List<String> agent() {
        List<String> command = new ArrayList<>(
                List.of(java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms8m"));
        command.addAll(JvmCommand.QUIET);
        command.addAll(List.of(
                "-cp", JvmCommand.join(library), AgentMain.class.getName(), Long.toString(silence.toSeconds())));
        return command;
    }
}
