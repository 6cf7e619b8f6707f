package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the project in {@code src/it/outside}, which Maven has built and tested against the installed artifacts. */
class OutsideIT {
    private static final Path BUILT = Path.of("target/it/outside/target").toAbsolutePath();
    private static final String APP = BUILT.resolve("app.jar").toString();
    private static final String MODULES = APP + File.pathSeparator + BUILT.resolve("lib");
    private static final String FLAT = BUILT.resolve("flat.jar").toString();
    private static final String MPJRUN = "org.mpj.runtime.Mpjrun";
    private static final String MAIN = "com.example.app.Main";
    private static final String MODULE = "com.example.app/" + MAIN;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "unix"})
    void onTheClassPath(String transport) throws Exception {
        assertThat(java("-cp", MODULES + "/*", MPJRUN, "-np", "4", "--transport", transport, MAIN))
                .containsExactly("600000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp", "unix"})
    void onTheModulePath(String transport) throws Exception {
        assertThat(java(
                        "-p",
                        MODULES,
                        "-m",
                        "org.mpj.runtime/" + MPJRUN,
                        "-np",
                        "4",
                        "--transport",
                        transport,
                        "-m",
                        MODULE))
                .containsExactly("modules: 600000");
    }

    @Test
    void aModuleIsAWorldOfOneUnderPlainJava() throws Exception {
        assertThat(java("-p", MODULES, "-m", MODULE)).containsExactly("modules: 0");
    }

    @Test
    void aModuleLaunchesRanksThatAreModules() throws Exception {
        assertThat(java("-p", MODULES, "-m", "com.example.app/com.example.app.Driver"))
                .containsExactly("modules: 600000");
    }

    @Test
    void aModuleUnderPlainJavaSpawnsAModuleAndLogsItsWarnings() throws Exception {
        Shell.Result result = new Shell(folder)
                .run(
                        Shell.JAVA,
                        "-Dmpj.interface=127.0.0.0/8",
                        "-Dmpj.misspelt=1",
                        "-p",
                        MODULES,
                        "-m",
                        MODULE,
                        "spawn");

        assertThat(result.out().lines()).containsExactly("modules: 100000");
        assertThat(result.err().lines()).hasSize(2).allMatch(line -> line.matches("rank \\S+ WARN .*mpj.misspelt.*"));
    }

    @Test
    void aModuleIsProfiled() throws Exception {
        Shell.Result result =
                new Shell(folder).run(Shell.ROOT.resolve("bin/mpjrun"), "-np", 2, "--profile", "-p", APP, "-m", MODULE);

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(result.err()).startsWith("mpjrun: profile of 2 ranks").containsPattern(" Main.java:\\d+ ");
    }

    @Test
    void theScriptRunsAModuleAndWhatItSpawns() throws Exception {
        assertThat(new Shell(folder).mpjrun("-np", 2, "--interface", "127.0.0.0/8", "-p", APP, "-m", MODULE, "spawn"))
                .containsExactly("modules: 300000");
    }

    @ParameterizedTest
    @CsvSource({"absent/Main, cannot find the module absent", "com.example.app, names no main class"})
    void aModuleThatCannotRunIsNamed(String module, String error) throws Exception {
        Shell.Result result =
                new Shell(folder).run(Shell.ROOT.resolve("bin/mpjrun"), "-np", 2, "-p", APP, "-m", module);
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains(error).hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    void flattenedWithoutMergingServiceFiles(String transport) throws Exception {
        assertThat(java("-cp", FLAT, MPJRUN, "-np", "4", "--transport", transport, MAIN))
                .containsExactly("600000");
    }

    @ParameterizedTest
    @CsvSource({"mpjrun, -np 1 --transport tcp --interface 127.0.0.0/8", "mpjava, -Dmpj.transport=tcp"})
    void aProgramKeepsItsOwnNettyAndItsPropertiesToItself(String script, String options) throws Exception {
        Path source = Files.writeString(folder.resolve("Both.java"), """
                class Both {
                    public static void main(String[] args) {
                        com.example.app.Main.main(new String[] {"spawn"});
                        System.out.println(io.netty.util.Version.identify().get("netty-common").artifactVersion());
                    }
                }
                """);
        String own = Shell.files("mpj-dist/target/it/outside/target/lib", ".Final.jar").stream()
                .map(jar -> jar + File.pathSeparator)
                .collect(Collectors.joining("", "", APP + File.pathSeparator + folder));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", own, source.toString()))
                .isZero();
        List<Object> command = new ArrayList<>(List.of(Shell.ROOT.resolve("bin/" + script)));
        command.addAll(List.of(options.split(" ")));
        // From Java 24 on, the JVM would warn that the program's old Netty uses Unsafe.
        command.add("-Dio.netty.noUnsafe=true");
        // A Netty that read this property would warn of its value.
        command.addAll(List.of("-Dio.netty.transport.estimateSizeOnSubmit=maybe", "-cp", own, "Both"));

        assertThat(new Shell(folder).quietly(command.toArray())).containsExactly("100000", "4.1.118.Final");
    }

    @Test
    void warningsShowWithoutALoggingProvider() throws Exception {
        assertThat(new Shell(folder)
                        .run(Shell.JAVA, "-cp", FLAT, MPJRUN, "-np", 1, "-Dmpj.misspelt=1", MAIN)
                        .err())
                .startsWith("rank 0 WARN ")
                .contains("mpj.misspelt")
                .hasLineCount(1);
    }

    @Test
    void aFlattenedJarKnowsTheLibrarysVersion() throws Exception {
        assertThat(java("-cp", FLAT, MPJRUN, "--version")).containsExactly("mpjrun " + Shell.RELEASE);
    }

    private List<String> java(String... args) throws Exception {
        return new Shell(folder)
                .quietly(Stream.concat(Stream.of(Shell.JAVA), Stream.of(args)).toArray());
    }
}
