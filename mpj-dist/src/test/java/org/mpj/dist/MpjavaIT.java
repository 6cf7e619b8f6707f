package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code mpjava} takes a command line as {@code java} does. */
@DisabledOnOs(OS.WINDOWS)
class MpjavaIT {
    private static final Path MPJAVA = Shell.ROOT.resolve("bin/mpjava");

    @TempDir
    static Path folder;

    @BeforeAll
    static void build() throws Exception {
        Path source = Files.writeString(folder.resolve("Echo.java"), """
                class Echo {
                    public static void main(String[] args) {
                        Module base = Object.class.getModule();
                        Module own = Echo.class.getModule();
                        System.out.println(System.getProperty("text") + " " + java.util.List.of(args));
                        System.out.println(base.isOpen("java.lang", own) + " " + base.isExported("sun.nio.ch", own));
                    }
                }
                """);
        Path manifest = Files.writeString(
                folder.resolve("manifest"),
                "Main-Class: Echo\nAdd-Opens: java.base/java.util java.base/java.lang\nAdd-Exports: java.base/sun.nio.ch\n");
        Path classes = folder.resolve("my classes");
        run("javac", "-d", classes.toString(), source.toString());
        run("jar", "cfm", folder.resolve("echo.jar").toString(), manifest.toString(), "-C", classes.toString(), ".");
    }

    private static void run(String tool, String... args) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, args))
                .isZero();
    }

    @Test
    void argumentFilesMayHoldTheClassPathAndTheProgram() throws Exception {
        Files.writeString(folder.resolve("options"), "# a comment\n-Dtext=\"it's $(id) *\"\n-cp 'my classes'\n");
        Files.writeString(folder.resolve("program"), "Echo \"\" @options");

        assertThat(new Shell(folder).quietly(MPJAVA, "@options", "@program", "a b", "@program"))
                .containsExactly("it's $(id) * [, @options, a b, @program]", "false false");
    }

    @Test
    void aRankGetsItsShareOfTheCoresAndASmallYoungGenerationUnlessTheUserSaysOtherwise() throws Exception {
        assertThat(flagsWith("-ea")).contains("-XX:NewSize=4194304");
        assertThat(flagsWith("-ea").contains("-XX:ActiveProcessorCount=1 "))
                .isEqualTo(Runtime.getRuntime().availableProcessors() > 1);
        assertThat(flagsWith("-Xmx64m")).doesNotContain("-XX:NewSize=4194304");
        assertThat(flagsWith("-XX:ActiveProcessorCount=3")).contains("-XX:ActiveProcessorCount=3 ");
    }

    @Test
    void theProgramsOwnArgumentsAreNotTakenForOptionsOfTheJvm() throws Exception {
        assertThat(flagsWith("-ea", "-Xmx64m", "-XX:ActiveProcessorCount=3")).isEqualTo(flagsWith("-ea"));
    }

    private String flagsWith(String option, String... arguments) throws Exception {
        Stream<Object> command = Stream.of(
                "env",
                "MPI_LOCALNRANKS=4096",
                MPJAVA,
                "-XX:+PrintCommandLineFlags",
                option,
                "-cp",
                "my classes",
                "Echo");
        return new Shell(folder)
                .run(Stream.concat(command, Stream.of(arguments)).toArray())
                .err();
    }

    @ParameterizedTest
    @ValueSource(strings = {"$(cat word)", "@word"})
    void anArgumentThatTheLocaleCannotExpressIsRefused(String argument) throws Exception {
        Files.writeString(folder.resolve("word"), "gr\u00f6\u00dfe");
        Shell.Result result =
                new Shell(folder).run("sh", "-c", "LC_ALL=C \"$0\" -cp 'my classes' " + argument + " Echo", MPJAVA);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).startsWith("mpjava: ").contains("the locale LC_ALL=C");
    }

    @Test
    void anArgumentFileThatIsMissingIsNamed() throws Exception {
        assertThat(new Shell(folder).run(MPJAVA, "@absent", "Echo"))
                .isEqualTo(new Shell.Result(1, "", "mpjava: cannot read the argument file absent\n"));
    }

    @Test
    void onlyWarningsAreLoggedAndToStandardError() throws Exception {
        Shell.Result result = new Shell(folder)
                .run(
                        MPJAVA,
                        "-Dmpj.misspelt=1",
                        "-Dmpj.transport=tcp",
                        "-Dmpj.interface=127.0.0.0/8",
                        "org.mpj.examples.Manager",
                        1);

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(result.out()).doesNotContain("DEBUG", "WARN");
        assertThat(result.err()).contains("rank 0 WARN org.mpj.Job: ").doesNotContain("DEBUG");
    }

    @Test
    void aManifestOpensAndExportsPackages() throws Exception {
        assertThat(new Shell(folder).quietly(MPJAVA, "-jar", "echo.jar", "a")).containsExactly("null [a]", "true true");
    }
}
