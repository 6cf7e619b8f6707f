package org.mpj.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgressReportTest {
    private final PrintStream original = System.err;
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final CountDownLatch hasPrinted = new CountDownLatch(1);

    @BeforeEach
    void capture() {
        System.setErr(new PrintStream(printed, false, UTF_8) {
            @Override
            public void flush() {
                hasPrinted.countDown();
            }
        });
    }

    @AfterEach
    void restore() {
        System.setErr(original);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "500|2000|12|false|tasks: 500 of 2,000 (25%), 41.7/s, 0:00:36 left",
                "0|2000|2|false|tasks: 0 of 2,000 (0%), 0.00/s, 0:00:02 so far",
                "1|100|3600|false|tasks: 1 of 100 (1%), 0.000278/s, 99:00:00 left",
                "1999|2000|10|false|tasks: 1,999 of 2,000 (99%), 200/s, 0:00:00 left",
                "2000|2000|3725|true|tasks: 2,000 of 2,000 (100%), 0.537/s, in 1:02:05",
                "0|0|0.001|true|tasks: 0 of 0 (100%), 0.00/s, in 0:00:00",
                "10000000|-1|4|false|tasks: 10,000,000, 2,500,000/s, 0:00:04 so far"
            })
    void aLineHasTheCountTheRateAndTheTime(long done, long total, double seconds, boolean last, String line) {
        assertThat(ProgressReport.describe(done, total, seconds, last)).isEqualTo(line);
    }

    private String report(ProgressReport.Style style, boolean untilItHasPrinted) throws InterruptedException {
        try (ProgressReport report = new ProgressReport(style, 10)) {
            report.add(4);
            if (untilItHasPrinted) {
                hasPrinted.await();
            }
            report.add(6);
        }
        return printed.toString(UTF_8).replace(System.lineSeparator(), "\n");
    }

    @Test
    void aTerminalShowsOneLineThatCoversTheOneBefore() throws InterruptedException {
        String text = report(ProgressReport.Style.TERMINAL, true);
        assertThat(text).matches("(\rtasks: [^\r\n]*)+\rtasks: 10 of 10 \\(100%\\), [^\r\n]*\n");
        assertThat(Stream.of(text.replace("\n", "").split("\r"))
                        .map(String::length)
                        .toList())
                .isSorted();
    }

    @Test
    void aLogEndsWithAWholeLine() throws InterruptedException {
        assertThat(report(ProgressReport.Style.LOG, false))
                .matches("(tasks: .*\n)*tasks: 10 of 10 \\(100%\\), .*/s, in [0-9:]+\n");
    }

    @Test
    @Tag("slow")
    void aLogGetsLinesWhileTheTasksRun() throws InterruptedException {
        assertThat(report(ProgressReport.Style.LOG, true)).matches("(tasks: .*\n)+tasks: 10 of 10 \\(100%\\), .*\n");
    }

    @Test
    void nothingIsPrintedUnlessAskedFor() throws InterruptedException {
        assertThat(report(ProgressReport.Style.NONE, false)).isEmpty();
    }
}
