package org.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two rules of docs/architecture.md that only the compiled classes can show. */
class LayersTest {
    private static final String CLASSES = "target/classes";

    /** HotSpot's {@code FreqInlineSize}. */
    private static final int LONGEST_INLINED_BYTES = 325;

    private static final List<String> FROM_THE_BOTTOM_UP = List.of(
            ".spi",
            ".internal.nfs",
            ".internal.inmemory",
            ".internal.report",
            ".internal.datatype",
            ".internal.codec",
            ".internal.reduce",
            ".internal.schedule",
            ".internal.progress",
            ".internal.trace",
            ".internal.profile",
            ".internal.supervision",
            ".internal.job",
            ".internal.messaging",
            ".internal.p2p",
            ".internal.coll",
            ".internal.inspect",
            ".internal.comm",
            ".internal.objects",
            "",
            ".internal.access",
            ".io");

    @Test
    void aPackageUsesOnlyThoseBelowIt() {
        List<MatchResult> uses = Pattern.compile("(?m)^\\s+org\\.mpj(\\S*)\\s+-> org\\.mpj(\\S*)")
                .matcher(run("jdeps", "-verbose:package", CLASSES + "/org"))
                .results()
                .toList();

        assertThat(uses)
                .isNotEmpty()
                .allSatisfy(use ->
                        assertThat(FROM_THE_BOTTOM_UP).as(use.group()).containsSubsequence(use.group(2), use.group(1)));
    }

    @ParameterizedTest
    @CsvSource({
        "comm.PointToPoint, blocking",
        "comm.PointToPoint, nonblocking",
        "comm.CollectiveCalls, submit",
        "comm.CollectiveArguments, checkAndSet",
        "comm.RequestSet, all",
        "comm.RequestSet$Search, find",
        "coll.ScheduleExecutor, advance",
        "coll.SlotCollective, tryToFinish",
        "p2p.MessageFrames, write",
        "p2p.MessageFrames, handle",
        "progress.Progress, poll",
        "progress.Waiters, awaitLonger",
        "reduce.Combiner, unpack",
        "datatype.WireBuffer, put",
        "datatype.WireBuffer, get"
    })
    void eachStageOfAMessagesPathIsTooLongToBeInlined(String type, String method) {
        String listing = run("javap", "-c", "-p", CLASSES + "/org/mpj/internal/" + type.replace('.', '/') + ".class");

        assertThat(Pattern.compile("\\R\\R")
                        .splitAsStream(listing)
                        .filter(member -> member.lines().findFirst().orElse("").contains(" " + method + "("))
                        .flatMap(LayersTest::offsets))
                .anyMatch(offset -> offset >= LONGEST_INLINED_BYTES);
    }

    private static Stream<Integer> offsets(String code) {
        return Pattern.compile("(?m)^ +(\\d+): [a-z]")
                .matcher(code)
                .results()
                .map(line -> Integer.valueOf(line.group(1)));
    }

    private static String run(String tool, String... arguments) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(out, out, arguments))
                .as(text::toString)
                .isZero();
        return text.toString();
    }
}
