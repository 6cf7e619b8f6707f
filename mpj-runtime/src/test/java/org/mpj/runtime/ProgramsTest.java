package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a program is found, and what it starts with. */
class ProgramsTest {
    @TempDir
    Path folder;

    static final class Echo {
        public static void main(String[] args) {
            System.out.println(Path.of("").toAbsolutePath().getFileName() + " " + List.of(args));
        }
    }

    @Test
    void argumentsAndFolderArriveUnchanged() throws Exception {
        folder = Files.createDirectory(folder.resolve("my folder"));
        Files.writeString(folder.resolve("x"), "not to be read");
        jar("my lib/echo.jar", Map.of(), Echo.class);

        Run run = mpjrun("-np", "2", "-cp", "my lib/echo.jar", Echo.class.getName(), "a b", "", "-np", "@x");

        assertThat(run.succeeds()).containsExactly("my folder [a b, , -np, @x]", "my folder [a b, , -np, @x]");
    }

    @Test
    void aRelativeWildcardSurvivesAnotherWorkingDirectory() throws Exception {
        jar("lib/echo.jar", Map.of(), Echo.class);
        Files.createDirectory(folder.resolve("elsewhere"));

        Run run = mpjrun("-np", "1", "-cp", "lib/*", "--wdir", "elsewhere", Echo.class.getName());

        assertThat(run.succeeds()).containsExactly("elsewhere []");
    }

    static final class Intrusive {
        public static void main(String[] args) {
            boolean open = Object.class.getModule().isOpen("java.io", Intrusive.class.getModule());
            System.out.println(open + " " + List.of(args));
        }
    }

    @Test
    void aJarRunsByItsManifest() throws Exception {
        jar("lib/code.jar", Map.of(), Intrusive.class);
        jar(
                "app.jar",
                Map.of(
                        "Main-Class",
                        Intrusive.class.getName(),
                        "Class-Path",
                        "lib/code.jar",
                        "Add-Opens",
                        "java.base/java.io"));

        assertThat(mpjrun("-np", "1", "-jar", "app.jar", "-np").succeeds()).containsExactly("true [-np]");
    }

    @Test
    void aJarWithoutAMainClassIsRefused() throws Exception {
        jar("app.jar", Map.of());

        assertRefused(mpjrun("-np", "2", "-jar", "app.jar"), "the manifest of app.jar has no Main-Class");
    }

    @Test
    void aSourceFileIsCompiledOnceAndCleanedUp() throws Exception {
        Files.writeString(folder.resolve("Hello.java"), """
                package demo;
                class Before {}
                public class Hello {
                    public static void main(String[] args) throws Exception {
                        var origin = Hello.class.getProtectionDomain().getCodeSource().getLocation();
                        System.out.println(java.nio.file.Path.of(origin.toURI()));
                        org.mpj.MpjException.class.getName();
                    }
                }
                """);

        List<String> origins = mpjrun("-np", "2", "Hello.java").succeeds();

        assertThat(origins).hasSize(2).containsOnly(origins.get(0));
        assertThat(Path.of(origins.get(0))).doesNotExist();
        assertThat(folder.toFile().list()).containsExactly("Hello.java");
    }

    @Test
    void aCompileErrorIsShownOnce() throws Exception {
        Files.writeString(folder.resolve("Bad.java"), "class Bad { int x = oops; }");

        Run run = mpjrun("-np", "4", "Bad.java");

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).startsWith("mpjrun: cannot compile Bad.java").containsOnlyOnce("Bad.java:1:");
    }

    @Test
    void aMissingClassIsOneLine() throws Exception {
        assertRefused(mpjrun("-np", "4", "no.Such"), "cannot find the class no.Such");
    }

    @Test
    void aClassWithoutMainIsOneLine() throws Exception {
        assertRefused(Run.finish(2, Object.class), "the class java.lang.Object has no main method");
    }

    @Test
    void anUnknownTransportIsOneLine() throws Exception {
        assertRefused(Run.finish(2, Echo.class, "--transport=pigeon"), "there is no transport named \"pigeon\"");
    }

    @Test
    void badUsageExitsWithTwo() throws Exception {
        Run run = mpjrun("Main");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("-np N", "--help");
    }

    static class Base {
        void main() {
            System.out.println(getClass().getSimpleName());
        }
    }

    static final class Derived extends Base {}

    @Test
    void mainMayBeAnInheritedInstanceMethodWithoutArguments() throws Exception {
        assertThat(Run.finish(1, Derived.class).succeeds()).containsExactly("Derived");
    }

    static final class Resources {
        public static void main(String[] args) {
            Runtime jvm = Runtime.getRuntime();
            System.out.println(jvm.availableProcessors() + " " + jvm.maxMemory() + " " + System.getenv("GREETING"));
        }
    }

    @Test
    void ranksShareTheHost() throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        String[] alone = Run.finish(1, Resources.class).succeeds().get(0).split(" ", -1);
        String[] ofFour = Run.finish(4, Resources.class).succeeds().get(0).split(" ", -1);

        assertThat(alone[0]).isEqualTo("" + cores);
        assertThat(ofFour[0]).isEqualTo("" + Math.max(1, cores / 4));
        assertThat(Double.parseDouble(alone[1]) / Double.parseDouble(ofFour[1])).isBetween(3.4, 4.6);
    }

    @Test
    void theUsersOptionsWin() throws Exception {
        Run run = Run.finish(
                1, Resources.class, "-XX:ActiveProcessorCount=5", "-J-XX:+UseG1GC", "-Xmx64m", "-xGREETING=a b");

        assertThat(run.succeeds()).containsExactly("5 " + (64 << 20) + " a b");
    }

    private static void assertRefused(Run run, String message) throws InterruptedException {
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).startsWith("mpjrun: " + message).hasLineCount(1);
    }

    private Run mpjrun(String... args) throws Exception {
        return Run.finish(Run.command(args).directory(folder.toFile()));
    }

    private void jar(String name, Map<String, String> attributes, Class<?>... classes) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.forEach(manifest.getMainAttributes()::putValue);
        Path jar = folder.resolve(name);
        Files.createDirectories(jar.getParent());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Class<?> type : classes) {
                String file = type.getName().replace('.', '/') + ".class";
                out.putNextEntry(new JarEntry(file));
                Files.copy(Run.TEST_CLASSES.resolve(file), out);
            }
        }
    }

    @Test
    void aProgramForThePackageMpiIsToldOfTheOption(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(
                folder.resolve("Old.java"), "import mpi.*; class Old { void main() { MPI.Init(null); } }");

        assertThat(Run.finish(Run.command("-np", "1", source.toString())).err()).contains("--api mpijava");
        assertThat(Run.finish(1, Unlinked.class).err()).contains("--api mpijava");
    }

    static final class Unlinked {
        @SuppressWarnings("DoNotCallSuggester")
        public static void main(String[] args) {
            throw new NoClassDefFoundError("mpi/MPI");
        }
    }
}
