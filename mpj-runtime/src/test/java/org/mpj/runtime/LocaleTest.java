package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.MpjException;

/** Text beyond ASCII reaches a rank unchanged, or the job is refused with the locale's name. */
@EnabledOnOs(OS.LINUX)
class LocaleTest {
    /** A remote shell whose login sets another locale. */
    private static final String ASCII_LOGIN = "LC_ALL=C exec /bin/sh -c \"$2\"";

    @TempDir
    Path folder;

    static final class Echo {
        public static void main(String[] args) throws IOException {
            System.out.println(args[0].equals("é") + " " + "é".equals(System.getProperty("word")) + " "
                    + Files.readString(Path.of("/proc/self/environ"), ISO_8859_1)
                            .contains("WORD=\303\251\0"));
        }
    }

    @Test
    void anArgumentThatTheLocaleCannotReadIsRefused() throws Exception {
        assertRefused(mpjrun("export LC_ALL=C", "$ECHO $E"), 2, "not valid in the locale LC_ALL=C (US-ASCII)");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            :                                  | -Dword=$E $ECHO              | 2 | the locale POSIX (US-ASCII)
            export LANG=xx_YY.UTF-8            | -x WORD=$E $ECHO             | 2 | the locale LANG=xx_YY.UTF-8 (US-ASCII)
            export LC_CTYPE=POSIX WORD=$E      | -x WORD $ECHO                | 2 | the locale LC_CTYPE=POSIX
            mkdir $E                           | --wdir $E $ECHO              | 2 | the locale POSIX
            mkdir $E; cd $E                    | $ECHO                        | 2 | the locale POSIX
            touch $E.jar                       | $ECHO : -np 1 -cp './*' Main | 2 | the locale POSIX
            export LANG=C.UTF-8                | $ECHO $(printf 'a\\377')     | 2 | the locale LANG=C.UTF-8 (UTF-8)
            export LANG=C.UTF-8                | -x LC_ALL=C $ECHO $E         | 1 | the locale LC_ALL=C (US-ASCII) cannot express
            export LANG=C.UTF-8                | -H b $ECHO $E                | 1 | on host b, the locale LC_ALL=C
            export LANG=C.UTF-8; mkdir $E      | -H b --wdir $E $ECHO         | 1 | on host b, the locale LC_ALL=C
            """)
    void soIsAnyOtherText(String setup, String arguments, int exitCode, String cause) throws Exception {
        assertRefused(mpjrun(setup, arguments), exitCode, cause);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            export LANG=C.UTF-8     | -x WORD=$E -Dword=$E $ECHO $E                    | true true true
            export LC_ALL=C.UTF-8   | -H b -x WORD=$E -Dword=$E $ECHO $E               | true true true
            export LANG=C.UTF-8     | -x LC_ALL=C.UTF-8 -x WORD=$E -Dword=$E $ECHO $E  | true true true
            export LC_ALL=C WORD=$E | $ECHO plain                                      | false false true
            """)
    void whatFitsArrivesUnchanged(String setup, String arguments, String line) throws Exception {
        assertThat(mpjrun(setup, arguments).succeeds()).containsExactly(line);
    }

    /** Java 17 starts processes in that encoding, and later versions in the locale's. */
    @Tag("slow")
    @Test
    void anotherFileEncodingChangesNothingInSilence() throws Exception {
        Run run = mpjrun("export LANG=C.UTF-8 JAVA_TOOL_OPTIONS=-Dfile.encoding=ISO-8859-1", "$ECHO $E");
        if (Runtime.version().feature() == 17) {
            assertThat(run.exitCode()).isEqualTo(1);
            assertThat(run.err()).contains("file.encoding (ISO-8859-1)", "LANG=C.UTF-8");
        } else {
            assertThat(run.out()).startsWith("true");
        }
    }

    static final class Spawns {
        public static void main(String[] args) {
            Mpj.run(world -> {
                for (Launch launch : List.of(
                        Launch.of(Echo.class).args("é"),
                        Launch.of(Echo.class).environment("é", "x"),
                        Launch.of(Echo.class).directory(Path.of("é")))) {
                    try {
                        world.spawn(launch, 0);
                    } catch (MpjException e) {
                        System.out.println(e.getMessage());
                    }
                }
            });
        }
    }

    @Tag("slow")
    @Test
    void aSpawnThatTheLaunchersLocaleCannotExpressFails() throws Exception {
        assertThat(mpjrun("export LC_ALL=C", "-x LC_ALL=C.UTF-8 '" + Spawns.class.getName() + "'")
                        .succeeds())
                .hasSize(3)
                .allMatch(line -> line.contains("the locale LC_ALL=C (US-ASCII) cannot express"));
    }

    private static void assertRefused(Run run, int exitCode, String cause) throws InterruptedException {
        assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
        assertThat(run.err()).contains(cause).hasLineCount(1);
        assertThat(run.out()).isEmpty();
    }

    /** Both are pieces of a script, in which {@code $E} is an accented letter in UTF-8. */
    private Run mpjrun(String setup, String arguments) throws Exception {
        ProcessBuilder command = new FakeSsh(folder).command(ASCII_LOGIN, "-np", "1");
        command.directory(folder.toFile()).environment().put("ECHO", Echo.class.getName());
        return Run.finish(Script.around(
                "unset LANG LC_ALL LC_CTYPE; E=$(printf '\\303\\251'); " + setup + "; exec \"$@\" " + arguments,
                command));
    }
}
