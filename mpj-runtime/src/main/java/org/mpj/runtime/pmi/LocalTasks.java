package org.mpj.runtime.pmi;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The tasks that MPICH's or Slurm's launcher has started on this host, as Linux shows them. A task is a child process of
 * the launcher: a JVM, or a script that may run several. PMI does not tell a task that another has ended.
 *
 * @param started how many there were at first, or 0 if the launcher does not say
 */
record LocalTasks(ProcessHandle launcher, int started) {
    /** Empty if neither launcher is among this JVM's ancestors. */
    static Optional<LocalTasks> find(Map<String, String> environment) {
        for (Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
                ancestor.isPresent();
                ancestor = ancestor.get().parent()) {
            String status = status(ancestor.get());
            if (status.startsWith("Name:\thydra_pmi_proxy\n")) {
                String count = environment.getOrDefault("MPI_LOCALNRANKS", "");
                return Optional.of(
                        new LocalTasks(ancestor.get(), count.matches("\\d{1,9}") ? Integer.parseInt(count) : 0));
            } else if (status.startsWith("Name:\tslurmstepd\n")) {
                String ranks = environment.get("SLURM_GTIDS");
                return Optional.of(new LocalTasks(ancestor.get(), ranks == null ? 0 : ranks.split(",", -1).length));
            }
        }
        return Optional.empty();
    }

    /** Whether this JVM is a task itself, so that no other program of that task follows it. */
    boolean includeThisJvm() {
        return ProcessHandle.current().parent().equals(Optional.of(launcher));
    }

    boolean anyHasEnded() {
        return launcher.children()
                        .filter(task -> !status(task).contains("\nState:\tZ"))
                        .count()
                < started;
    }

    private static String status(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc", "" + process.pid(), "status"), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return ""; // It has just ended, or this is not Linux.
        }
    }
}
