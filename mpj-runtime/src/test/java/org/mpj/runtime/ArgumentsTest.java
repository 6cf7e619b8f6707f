package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Launch;
import org.mpj.Mpj;

/** A rank gets its arguments and JVM options as they were given, whatever they hold. The words never pass the test's own command line. */
class ArgumentsTest {
    enum Words {
        SPACES_AND_BACKSLASHES,
        QUOTES_AND_WILDCARDS,
        LONGER_THAN_ANY_COMMAND_LINE;

        List<String> list() {
            return switch (this) {
                case SPACES_AND_BACKSLASHES ->
                    List.of(
                            "a b\\",
                            "",
                            " ",
                            "\\",
                            "\\\\host\\a b\\\\",
                            "@x",
                            "@@",
                            "#",
                            "'",
                            "%PATH%",
                            "^&<|",
                            "a\tb\r\n",
                            "");
                case QUOTES_AND_WILDCARDS ->
                    List.of(
                            "{\"a b\": \"\\\"\"}",
                            "\"",
                            "\"a\"",
                            "",
                            "*",
                            "p?m.xml",
                            "@x",
                            "# a",
                            "'",
                            "\\n",
                            "\t\f\r\n",
                            "a\\",
                            "");
                case LONGER_THAN_ANY_COMMAND_LINE ->
                    IntStream.range(0, 20)
                            .mapToObj(i -> (i + " \\").repeat(50_000))
                            .toList();
            };
        }
    }

    static final class Compares {
        public static void main(String[] args) {
            List<String> expected = Words.valueOf(System.getProperty("words")).list();
            System.out.println("arguments " + List.of(args).equals(expected));
            System.out.println("option " + expected.get(0).equals(System.getProperty("first")));
        }
    }

    static final class Launches {
        public static void main(String[] args) {
            List<String> words = Words.valueOf(args[0]).list();
            System.exit(Mpj.launch(Launch.of(Compares.class)
                    .jvmOptions("-Dwords=" + args[0], "-Dfirst=" + words.get(0))
                    .args(words.toArray(String[]::new))));
        }
    }

    @ParameterizedTest
    @EnumSource
    void theyArriveUnchanged(Words words) throws Exception {
        assertThat(Run.finish(Run.java(Launches.class, words.name())).succeeds())
                .containsExactly("arguments true", "option true");
    }
}
