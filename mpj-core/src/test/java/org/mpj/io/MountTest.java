package org.mpj.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.internal.nfs.NameCache;

/** Every Linux has {@code /proc} and {@code /dev/shm}, which stand in for a remote mount and a local one. */
@EnabledOnOs(OS.LINUX)
class MountTest {
    @TempDir
    Path folder;

    @Test
    void aFileThatIsMissingLiesOnTheMountOfItsFolder() {
        assertThat(Mount.of(Path.of("/proc/version")).type()).isEqualTo("proc");
        assertThat(Mount.of(Path.of("/proc/no/such/file")).isCoherent()).isFalse();
        assertThat(Mount.of(Path.of("/dev/shm/no/such/file")).isCoherent()).isTrue();
    }

    @Test
    void aLinkIsFollowedEvenIfItsTargetIsMissing() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("/proc/missing"));
        assertThat(Mount.of(link).type()).isEqualTo("proc");
        assertThat(Mount.of(link.resolve("file")).type()).isEqualTo("proc");
    }

    @Test
    void aLoopOfLinksEnds() throws IOException {
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop/loop"));
        NameCache.refresh(loop);
        assertThat(Mount.of(loop)).isEqualTo(Mount.of(folder));
    }
}
