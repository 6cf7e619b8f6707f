package org.mpj.runtime.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * The least memory limit on this process's Linux control group and its ancestors. Slurm limits the job's and the step's
 * group, and older JVMs read only the task's (https://bugs.openjdk.org/browse/JDK-8322420).
 */
final class MemoryLimit {
    private MemoryLimit() {}

    /** In bytes, if there is one below the host's memory. {@code proc} is {@code /proc}. */
    static OptionalLong read(Path proc) {
        long physical = lines(proc.resolve("meminfo")).stream()
                .filter(line -> line.startsWith("MemTotal:"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
        List<Path> files = new ArrayList<>();
        List<String> mounts = lines(proc.resolve("self/mountinfo"));
        for (String line : lines(proc.resolve("self/cgroup"))) {
            String[] group = line.split(":", 3); // hierarchy, controllers, path
            for (String mount : mounts) {
                String[] system = mount.substring(mount.indexOf(" - ") + 3).split(" ", -1); // type, source, options
                if (system[0].equals("cgroup2") && group[1].isEmpty()) {
                    files.addAll(filesInAncestors(mount, group[2], "memory.max"));
                } else if (system[0].equals("cgroup") && hasMemory(system[2]) && hasMemory(group[1])) {
                    files.addAll(filesInAncestors(mount, group[2], "memory.limit_in_bytes"));
                }
            }
        }
        return files.stream()
                .flatMap(file -> lines(file).stream())
                .filter(limit -> limit.matches("\\d{1,18}")) // no limit reads "max", or has 19 digits
                .mapToLong(Long::parseLong)
                .filter(limit -> limit < physical)
                .min();
    }

    /** The files of that name in a group and in those ancestors that a mount shows. */
    private static List<Path> filesInAncestors(String mount, String group, String name) {
        String[] fields = mount.split(" ", -1);
        List<Path> files = new ArrayList<>();
        try {
            Path root = Path.of(fields[3].translateEscapes());
            Path mountPoint = Path.of(fields[4].translateEscapes());
            for (Path each = Path.of(group); each != null && each.startsWith(root); each = each.getParent()) {
                files.add(mountPoint.resolve(root.relativize(each)).resolve(name));
            }
        } catch (InvalidPathException e) {
            // The locale cannot express that group's name. The JVM's own reading stands.
        }
        return files;
    }

    private static boolean hasMemory(String list) {
        return List.of(list.split(",", -1)).contains("memory");
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, ISO_8859_1);
        } catch (IOException e) {
            return List.of(); // This is not Linux, or that group has no memory controller.
        }
    }
}
