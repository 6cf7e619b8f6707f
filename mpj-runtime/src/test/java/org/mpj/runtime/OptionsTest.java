package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @Test
    void jvmOptionsKeepTheirText() throws UsageException {
        Options options = Options.parse(
                "-n", "3", "-Da=b=c d", "-Dflag", "-Xmx1g", "-XX:+UseG1GC", "-J-ea", "-J-Dx=${user.dir}", "Main");

        assertThat(options.programs.get(0).ranks).isEqualTo(3);
        assertThat(options.programs.get(0).jvmOptions())
                .containsExactly("-Da=b=c d", "-Dflag", "-Xmx1g", "-XX:+UseG1GC", "-ea", "-Dx=${user.dir}");
    }

    @Test
    void everythingAfterTheProgramIsItsOwn() throws UsageException {
        Options options = Options.parse("-np", "2", "-jar", "app.jar", "--help", "--", "-np", "", "@x", "\"q\"");

        assertThat(options.help).isFalse();
        assertThat(options.programs.get(0).program()).isEqualTo("app.jar");
        assertThat(options.programs.get(0).arguments()).containsExactly("--help", "--", "-np", "", "@x", "\"q\"");
    }

    @Test
    void aBackslashKeepsAColonForTheProgram() throws UsageException {
        assertThat(Options.parse("-np", "1", "Main", "\\:", "-v").programs)
                .singleElement()
                .extracting(ProgramOptions::arguments)
                .isEqualTo(List.of(":", "-v"));
    }

    @Test
    void variablesAreSetOrCopied() throws UsageException {
        Options options = Options.parse("-np", "1", "-x", "A=b=c", "-x", "EMPTY=", "-x", "PATH", "Main");

        assertThat(options.programs.get(0).environment())
                .isEqualTo(Map.of("A", "b=c", "EMPTY", "", "PATH", System.getenv("PATH")));
    }

    @Test
    void theTimeLimitMayHaveAFraction() throws Exception {
        assertThat(Options.parse("-np", "1", "--timeout", "1.5", "Main")
                        .watch
                        .monitoring("")
                        .timeLimit())
                .isEqualTo(Duration.ofMillis(1500));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 2                         | name the program
            Main -np 2                    | -np N, before the program
            -np 0 Main                    | at least 1, but it is 0
            -np two Main                  | 'two' is not an int
            -np 2 --bogus Main            | --bogus
            -np 2 --timeout 0 Main        | --timeout must be more than 0
            -np 2 --timeout NaN Main      | --timeout must be more than 0
            -np 2 --wdir missing Main     | missing: there is no such directory
            -np 2 -x MPJ_NEVER_SET Main   | MPJ_NEVER_SET: that variable is not set
            -np 2 -x =1 Main              | has no name
            -np 2 -Jea Main               | starts with a dash
            -np 1 A : -Dx B               | give each its number
            -np 1 A : --tag-output B      | come before the first program
            -H a -f b Main                | not both
            -H -oX Main                   | is not a host name
            -f no/such Main               | cannot find the hostfile
            -Dmpj.transport=tcp Main      | use the option --transport
            -np 1 -p mods Main            | -p is for a program that is named with -m
            --port-range 9 Main           | must be like 20000-20099
            --interface 1.2.3.4/40 Main   | is no valid subnet
            --silence-timeout 1 Main      | from 3 to 86400
            """)
    void badUsageNamesItsCause(String line, String cause) {
        assertThatThrownBy(() -> HostPlan.of(Options.parse(line.split(" ")), Map.of()))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(cause);
    }
}
