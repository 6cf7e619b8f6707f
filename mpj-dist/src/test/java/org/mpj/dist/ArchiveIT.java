package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked in a folder with a space in its name, and run through a chain of links. */
@DisabledOnOs(OS.WINDOWS)
class ArchiveIT {
    @TempDir
    Path folder;

    private Shell shell;
    private Path home;

    @BeforeEach
    void unpack() throws Exception {
        shell = new Shell(folder);
        String name = "mpj-" + Shell.RELEASE;
        shell.quietly("tar", "-xzf", Path.of("target", name + ".tar.gz").toAbsolutePath());
        home = Files.move(folder.resolve(name), folder.resolve("my tools"));
        for (String script : List.of("mpjrun", "mpjava")) {
            Files.createSymbolicLink(
                    folder.resolve("absolute-" + script), home.resolve("bin").resolve(script));
            Files.createSymbolicLink(folder.resolve(script), Path.of("absolute-" + script));
        }
        Files.writeString(folder.resolve("Hello.java"), """
        class Hello {
            public static void main(String[] args) {
                org.mpj.Mpj.run(world -> System.out.println(world.allreduce(1, org.mpj.Op.SUM) + " " + java.util.List.of(args)));
            }
        }
        """);
        Files.writeString(folder.resolve("Old.java"), """
        class Old {
            public static void main(String[] args) {
                mpi.MPI.Init(args);
                System.out.println(mpi.MPI.COMM_WORLD.Size());
                mpi.MPI.Finalize();
            }
        }
        """);
    }

    @Test
    void itRunsFromAFolderThatIsReadOnly() throws Exception {
        shell.quietly("chmod", "a+rx", folder);
        shell.quietly("chmod", "-R", "a-w", home);
        assertThat(unprivileged("./mpjrun", "--version")).containsExactly("mpjrun " + Shell.RELEASE);
        for (String transport : List.of("auto", "tcp")) {
            assertThat(unprivileged("./mpjrun", "-np", "2", "--transport", transport, "Hello.java", "a b", "", "*"))
                    .containsExactly("2 [a b, , *]", "2 [a b, , *]");
        }
        assertThat(unprivileged("./mpjrun", "-np", "2", "--api", "mpijava", "Old.java"))
                .containsExactly("2", "2");
        assertThat(unprivileged("./mpjava", "Hello.java", "a b")).containsExactly("1 [a b]");
        assertThat(home.resolve("cache")).doesNotExist();
    }

    @Test
    @Tag("slow")
    void itStoresItsClassesWhereItMayAndCanBeMovedAfterwards() throws Exception {
        shell.quietly("./mpjrun", "--version");
        assertThat(home.resolve("cache"))
                .isDirectoryContaining(file ->
                        file.toString().endsWith(".jsa") && file.toFile().length() > 0);
        Path moved = Files.move(home, folder.resolve("elsewhere"));
        assertThat(shell.quietly(moved.resolve("bin/mpjrun"), "-np", 2, "Hello.java"))
                .containsExactly("2 []", "2 []");
    }

    @Test
    void theScriptsForWindowsHaveItsLineEnds() throws Exception {
        for (String script : List.of("bin/mpjrun.cmd", "bin/mpjava.cmd")) {
            assertThat(Files.readString(home.resolve(script)))
                    .startsWith("@echo off\r\n")
                    .doesNotContainPattern("[^\r]\n");
        }
    }

    /** Permissions do not stop root. */
    private List<String> unprivileged(String... command) throws Exception {
        Stream<String> prefix = System.getProperty("user.name").equals("root")
                ? Stream.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                : Stream.empty();
        return shell.quietly(Stream.concat(prefix, Stream.of(command)).toArray());
    }
}
