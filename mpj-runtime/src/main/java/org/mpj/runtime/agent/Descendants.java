package org.mpj.runtime.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Finds what an agent's ranks have started, by a variable that it inherits. Unlike the tree of processes, this works
 * when a parent has died. Only Linux shows another process's variables.
 */
final class Descendants {
    private static final String VARIABLE = "MPJ_ANCESTOR";

    private final String agent = UUID.randomUUID() + "/";

    /** Marks the environment of a rank that is about to start. */
    void mark(Map<String, String> environment, int process) {
        environment.put(VARIABLE, agent + process);
    }

    /** Those of any rank, and the ranks. */
    Stream<ProcessHandle> ofAll() {
        return find(List.of(VARIABLE + "=" + agent));
    }

    Stream<ProcessHandle> of(List<Integer> processes) {
        return find(processes.stream()
                .map(process -> VARIABLE + "=" + agent + process + "\0")
                .toList());
    }

    private static Stream<ProcessHandle> find(List<String> marks) {
        return ProcessHandle.allProcesses().filter(process -> marks.stream().anyMatch(environment(process)::contains));
    }

    private static String environment(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1);
        } catch (IOException e) {
            return ""; // It has ended, or is another user's.
        }
    }
}
