package org.mpj.runtime.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;
import org.mpj.runtime.agent.Output;

class ConsoleTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Console console = new Console(out, err, true, event -> {});

    @Test
    void aLineNeverLandsInsideAnother() {
        print(0, "wait");
        print(0, "ing");
        print(1, "a\n\nb\n");
        print(0, " done\nnext\n");

        assertThat(out.toString(UTF_8)).isEqualTo("[0] waiting\n[1] a\n[1] \n[1] b\n[0]  done\n[0] next\n");
    }

    @Test
    void theLastWordsStartOnAFreshLineAndLeaveTheOutputAlone() {
        print(0, "name? ");

        console.printMessage("interrupted");

        assertThat(out.toString(UTF_8)).isEqualTo("[0] name? ");
        assertThat(err.toString(UTF_8)).isEqualTo("\nmpjrun: interrupted\n");
    }

    private void print(int rank, String text) {
        console.label(rank, "" + rank);
        console.write(rank, Output.Stream.OUT, text.getBytes(UTF_8));
    }
}
