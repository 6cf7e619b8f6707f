package org.mpj.runtime.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which defaults give way to the options in the user's variables and files. */
class JvmCommandTest {
    private static final List<String> DEFAULTS = List.of(
            "-XX:ActiveProcessorCount=4",
            "-XX:MaxRAMPercentage=37.5",
            "-XX:MaxRAM=1000",
            "-XX:+PerfDisableSharedMem",
            "-Xlog:disable");

    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.writeString(folder.resolve("my args"), "# it's -XX:MaxRAM=1g\n-ea \"-XX:VMOptionsFile=options\"\n");
        Files.writeString(folder.resolve("options"), "-XX:Flags=flags");
        Files.writeString(folder.resolve("flags"), "+UseSerialGC\r\n#MaxRAM=1g\r\nActiveProcessorCount=3\r\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            JAVA_TOOL_OPTIONS | -ea -XX:ActiveProcessorCount=3       | -XX:ActiveProcessorCount=4
            JDK_JAVA_OPTIONS  | '-XX:MaxRAMPercentage=10'            | -XX:MaxRAMPercentage=37.5
            _JAVA_OPTIONS     | -XX:MaxRAMFraction=8                 | -XX:MaxRAMPercentage=37.5
            JAVA_TOOL_OPTIONS | -XX:MaxRAM=2g                        | -XX:MaxRAM=1000
            JAVA_TOOL_OPTIONS | -XX:-UseContainerSupport             | -XX:MaxRAM=1000
            JAVA_TOOL_OPTIONS | -XX:-PerfDisableSharedMem            | -XX:+PerfDisableSharedMem
            JAVA_TOOL_OPTIONS | -Xlog:gc:file=gc.log                 | -Xlog:disable
            JAVA_TOOL_OPTIONS | -XX:Flags=flags                      | -XX:ActiveProcessorCount=4
            JAVA_TOOL_OPTIONS | -XX:VMOptionsFile=options            | -XX:ActiveProcessorCount=4
            JDK_JAVA_OPTIONS  | @"my args"                           | -XX:ActiveProcessorCount=4
            JAVA_TOOL_OPTIONS | -Dnote='a -XX:MaxRAMPercentage=10'   | none
            JDK_JAVA_OPTIONS  | @missing -XX:+UseContainerSupport    | none
            JAVA_OPTS         | -XX:ActiveProcessorCount=3           | none
            """)
    void onlyTheDefaultThatTheUserHasSetIsLeftOut(String variable, String value, String leftOut) {
        assertLeftOut(new UserOptions(Map.of(variable, value), List.of(), folder), leftOut);
    }

    @Test
    void aFlagsFileOnTheCommandLineCountsToo() {
        assertLeftOut(
                new UserOptions(Map.of(), List.of("-Xlog:gc", "-XX:Flags=flags"), folder),
                "-XX:ActiveProcessorCount=4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xmx1g", "-Xms64m", "-Xmn32m", "-XX:NewRatio=1", "-XX:MaxRAMPercentage=1"})
    void theYoungGenerationIsSmallUnlessTheUserSizesTheHeap(String option) {
        assertThat(defaults(Map.of(), List.of())).contains("-XX:NewSize=4m");
        assertThat(defaults(Map.of(), List.of(option))).noneMatch(word -> word.matches("-XX:(New|Initial).*"));
        assertThat(defaults(Map.of("JAVA_TOOL_OPTIONS", option), List.of())).doesNotContain("-XX:NewSize=4m");
    }

    @ParameterizedTest
    @CsvSource({"JAVA_TOOL_OPTIONS, line", "JDK_JAVA_OPTIONS, line", "_JAVA_OPTIONS, variable"})
    void aPropertyHasTheValueThatTheJvmReadsLast(String variable, String winner) {
        UserOptions user = new UserOptions(
                Map.of(variable, "-Dboth=variable -Done='a b'"), List.of("-Dboth=first", "-Dboth=line"), folder);

        assertThat(user.property("both")).contains(winner);
        assertThat(user.property("one")).contains("a b");
        assertThat(user.property("bot")).isEmpty();
    }

    private List<String> defaults(Map<String, String> variables, List<String> options) {
        return JvmCommand.defaults(new UserOptions(variables, options, folder), 2, 8, OptionalLong.empty());
    }

    private static void assertLeftOut(UserOptions user, String leftOut) {
        assertThat(JvmCommand.defaults(user, 2, 8, OptionalLong.of(1000)))
                .doesNotContain(leftOut)
                .containsAll(DEFAULTS.stream()
                        .filter(option -> !option.equals(leftOut))
                        .toList());
    }
}
