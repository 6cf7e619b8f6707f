package org.mpj.runtime.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Trees of control groups as Slurm makes them, on a host with 64 GiB. */
@EnabledOnOs(OS.LINUX)
class MemoryLimitTest {
    private static final long GIB = 1L << 30;

    @TempDir
    Path folder;

    @Test
    void version2HasTheLeastLimitOfAnyAncestor() throws IOException {
        write("my groups/slurm/job_1/memory.max", 2 * GIB);
        write("my groups/slurm/job_1/step_0/memory.max", 3 * GIB);
        write("my groups/slurm/job_1/step_0/task_0/memory.max", "max");
        write("my groups/slurm/job_2/memory.max", GIB);

        assertThat(limit("0::/slurm/job_1/step_0/task_0", "/", "cgroup2 cgroup2 rw"))
                .hasValue(2 * GIB);
    }

    @Test
    void version1IsReadFromTheMemoryController() throws IOException {
        write("my groups/job_1/memory.limit_in_bytes", 2 * GIB);
        write("my groups/job_1/task_0/memory.limit_in_bytes", "9223372036854771712");
        write("my groups/other/memory.limit_in_bytes", GIB);

        assertThat(limit("5:cpu,cpuacct:/other\n4:memory:/job_1/task_0\n0::/other", "/", "cgroup cgroup rw,memory"))
                .hasValue(2 * GIB);
    }

    @Test
    void aContainerMountsPartOfTheTree() throws IOException {
        write("my groups/memory.max", 4 * GIB);
        write("memory.max", GIB);

        assertThat(limit("0::/pods/one/task", "/pods/one", "cgroup2 cgroup2 rw"))
                .hasValue(4 * GIB);
    }

    @Test
    void aLimitAboveTheHostsMemoryIsNone() throws IOException {
        write("my groups/job/memory.max", 65 * GIB);

        assertThat(limit("0::/job", "/", "cgroup2 cgroup2 rw")).isEmpty();
    }

    @Test
    void anotherSystemHasNone() {
        assertThat(MemoryLimit.read(folder)).isEmpty();
    }

    private OptionalLong limit(String groups, String root, String fileSystem) throws IOException {
        write("proc/meminfo", "MemTotal:       67108864 kB\nMemFree:        1 kB");
        write("proc/self/cgroup", groups);
        write(
                "proc/self/mountinfo",
                "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 20 0:26 " + root + " " + folder
                        + "/my\\040groups rw shared:4 - " + fileSystem);
        return MemoryLimit.read(folder.resolve("proc"));
    }

    private void write(String name, Object content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, content + "\n");
    }
}
