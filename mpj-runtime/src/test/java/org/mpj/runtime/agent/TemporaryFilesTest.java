package org.mpj.runtime.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class TemporaryFilesTest {
    @TempDir
    Path folder;

    @Test
    @EnabledOnOs(OS.LINUX)
    void onLinuxAFileHasNoName() throws IOException {
        TemporaryFiles files = new TemporaryFiles(folder, Path.of("/proc/self/fd"));

        Path file = files.with(new byte[] {1, 2});

        assertThat(file).hasBinaryContent(new byte[] {1, 2});
        assertThat(files.with(new byte[] {1, 2})).isEqualTo(file);
        assertThat(folder).isEmptyDirectory();
        files.close();
    }

    @Test
    void elsewhereAnAgentDeletesItsOwnFilesAndThoseOfDeadAgents() throws IOException {
        Path ofDead = Files.createFile(folder.resolve("mpjrun-" + Integer.MAX_VALUE + "-1.tmp"));
        Path ofLiving = Files.createFile(
                folder.resolve("mpjrun-" + ProcessHandle.current().pid() + "-1.tmp"));
        TemporaryFiles files = new TemporaryFiles(folder, folder.resolve("no proc"));

        Path file = files.with(new byte[] {1, 2});

        assertThat(file).hasBinaryContent(new byte[] {1, 2});
        assertThat(ofDead).doesNotExist();
        files.close();
        assertThat(file).doesNotExist();
        assertThat(ofLiving).exists();
    }
}
