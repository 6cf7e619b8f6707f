package org.mpj.runtime.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which commands go into a file. {@code ArgumentsTest} has {@code java} read such files. */
class ArgumentFileTest {
    @TempDir
    Path folder;

    @Test
    void anOrdinaryCommandNeedsNoFile() throws IOException {
        assertThat(command(List.of("-Dword=a b"), List.of("", "C:\\my folder\\")))
                .contains("-Dword=a b")
                .endsWith("Main", "", "C:\\my folder\\");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"quoted\"", "5\"", "*.csv", "a?"})
    void aWordThatWindowsWouldChangeStaysOffTheCommandLine(String word) throws IOException {
        assertOnlyNamesAFile(command(List.of(), List.of(word)));
        assertOnlyNamesAFile(command(List.of("-Dword=" + word), List.of()));
    }

    @Test
    void soDoShortWordsThatAreTooManyForWindows() throws IOException {
        assertOnlyNamesAFile(command(List.of(), Collections.nCopies(32_767 / " \"\"".length(), "")));
    }

    @Test
    void aLetterThatEndsWithTheByteOfABackslashIsEscaped() throws IOException {
        assertThat(ArgumentFile.content(List.of("表"), Charset.forName("Shift_JIS")))
                .containsExactly('"', 0x95, '\\', '\\', '"', '\n');
    }

    @Test
    void aNullCharacterIsRefusedSinceJavaWouldCutTheWordThere() {
        assertThatIOException()
                .isThrownBy(() -> ArgumentFile.content(List.of("a\0b"), UTF_8))
                .withMessageContaining("null character");
    }

    private static void assertOnlyNamesAFile(List<String> command) {
        assertThat(command).hasSize(2).last().asString().startsWith("@");
    }

    private List<String> command(List<String> options, List<String> arguments) throws IOException {
        Program program = new Program(
                "Main", arguments, List.of(folder), List.of(), new byte[0], options, Map.of(), folder, "auto");
        TemporaryFiles files = new TemporaryFiles(folder, folder.resolve("no proc"));
        try {
            return JvmCommand.of(
                    program, new UserOptions(Map.of(), List.of(), program.directory()), 1, 1, false, files);
        } finally {
            files.close();
        }
    }
}
