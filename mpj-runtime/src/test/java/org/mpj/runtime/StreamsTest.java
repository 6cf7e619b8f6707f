package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Standard input, output and error. */
class StreamsTest {
    static final class Chatty {
        static final int LINES = 10_000;

        static String line(int rank, int index) {
            return rank + " " + index + " " + (index % 1000 == 7 ? "x".repeat(100 << 10) : "grüße 世界");
        }

        public static void main(String[] args) throws IOException {
            for (int index = 0; index < LINES; index++) {
                System.out.write((line(Run.rank(), index) + (index < LINES - 1 ? "\n" : "")).getBytes(UTF_8));
            }
            System.out.flush();
        }
    }

    @Test
    @Tag("slow")
    void eachLineAppearsOnceWholeAndInItsRanksOrder() throws Exception {
        int[] next = new int[8];

        for (String line : Run.finish(8, Chatty.class).succeeds()) {
            int rank = line.charAt(0) - '0';
            assertThat(line).isEqualTo(Chatty.line(rank, next[rank]++));
        }

        assertThat(next).containsOnly(Chatty.LINES);
    }

    static final class Prompt {
        public static void main(String[] args) throws IOException {
            System.out.print("ready\nname? ");
            System.out.flush();
            System.out.println("hello " + new String(System.in.readAllBytes(), UTF_8));
        }
    }

    @Test
    void aPromptShowsWithinASecond() throws Exception {
        try (Run run = Run.start(1, Prompt.class, "--tag-output")) {
            run.awaitLines("[0] ready", 1);
            long start = System.nanoTime();
            run.awaitLines("[0] name? ", 1);
            assertThat((System.nanoTime() - start) / 1e9).isLessThan(1);
            try (OutputStream in = run.process.getOutputStream()) {
                in.write("Ada".getBytes(UTF_8));
            }

            assertThat(run.succeeds()).containsExactly("[0] ready", "[0] name? hello Ada");
        }
    }

    static final class SlowCat {
        public static void main(String[] args) throws Exception {
            if (Run.rank() != 0) {
                System.err.println("read " + System.in.read());
                return;
            }
            byte[] chunk;
            do {
                Thread.sleep(10);
                chunk = System.in.readNBytes(256 << 10);
                System.out.write(chunk);
            } while (chunk.length > 0);
            System.out.flush();
        }
    }

    @Test
    void rankZeroAloneGetsTheInputAndBytesPassUnchanged() throws Exception {
        byte[] input = new byte[10 << 20];
        new Random(1).nextBytes(input);
        try (Run run = Run.start(3, SlowCat.class)) {
            run.await("end of file at the other ranks", () -> run.err().lines().count() == 2);
            try (OutputStream in = run.process.getOutputStream()) {
                in.write(input);
            }

            assertThat(run.exitCode()).isZero();
            assertThat(run.err().lines()).containsExactly("read -1", "read -1");
            assertThat(run.outBytes()).isEqualTo(input);
        }
    }

    static final class Hello {
        public static void main(String[] args) {
            System.out.println("out");
            System.err.println("err");
        }
    }

    @Test
    void aJobThatNeverReadsItsInputEnds() throws Exception {
        try (Run run = Run.start(2, Hello.class, "--tag-output")) {
            run.process.getOutputStream().write(new byte[1024]);
            run.process.getOutputStream().flush();

            assertThat(run.exitCode()).isZero();
            assertThat(run.out().lines()).containsExactlyInAnyOrder("[0] out", "[1] out");
            assertThat(run.err().lines()).containsExactlyInAnyOrder("[0] err", "[1] err");
        }
    }

    static final class Yes {
        public static void main(String[] args) {
            while (true) {
                System.out.println("y".repeat(100));
            }
        }
    }

    @Test
    void aClosedOutputEndsTheJob() throws Exception {
        try (Run run = new Run(Run.command(2, Yes.class))) {
            assertThat(run.process.getInputStream().read()).isEqualTo('y');
            run.noteProcesses();
            run.process.getInputStream().close();

            assertThat(run.exitCodeWithin(Run.PROMISE)).isEqualTo(1);
            assertThat(run.err()).contains("mpjrun: cannot write to standard output");
            run.awaitNoProcess(Run.PROMISE);
        }
    }

    @Test
    @Tag("slow")
    void theTimeLimitHoldsWhileNobodyReadsTheOutput() throws Exception {
        try (Run run = new Run(Run.command(1, Yes.class, "--timeout=1.5"))) {
            assertThat(run.exitCode()).isEqualTo(124);
            assertThat(run.err()).contains("did not finish within 1.5 s");
        }
    }

    static final class LeavesAChild {
        public static void main(String[] args) throws Exception {
            Process child = new ProcessBuilder("sleep", "120").inheritIO().start();
            System.out.print(child.pid());
            System.out.flush();
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aChildThatKeepsThePipeOpenDoesNotHoldUpTheJob() throws Exception {
        List<String> lines = Run.finish(1, LeavesAChild.class).succeeds();

        assertThat(ProcessHandle.of(Long.parseLong(lines.get(0))).map(ProcessHandle::destroy))
                .as("the child of a job that succeeded lives on")
                .contains(true);
    }
}
