package org.mpj.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.internal.profile.Cost;
import org.mpj.internal.profile.RankProfile;
import org.mpj.internal.profile.Site;
import org.mpj.internal.report.RankId;
import org.mpj.runtime.control.ControlMessage;

class ProfileTableTest {
    private static final long SECOND = 1_000_000_000;

    private final ProfileTable table = new ProfileTable();

    private static RankProfile.Row recv(int line, long bytes, long waitSeconds) {
        return new RankProfile.Row(
                new Site(Site.Kind.CALL, "recv", "A.java:" + line),
                new Cost(1000, bytes, waitSeconds * SECOND, SECOND, 0, 0));
    }

    private void add(int rank, int worldSize, List<RankProfile.Row> rows) {
        table.add(new ControlMessage.Profiled(
                new RankId(0, rank), worldSize, new RankProfile(10 * SECOND, SECOND / 4, SECOND / 2, 7, 1500, rows)));
    }

    @Test
    void itSumsTheRanksOnceEachAndNamesThoseThatItLacks() {
        add(0, 4, List.of(recv(5, 1000, 1)));
        add(2, 4, List.of(recv(5, 2000, 5)));
        add(2, 4, List.of(recv(5, 2000, 5)));

        assertThat(table.text()).contains("""
                profile of 2 ranks, with times in seconds; it lacks ranks 1, 3

                  call  at        ranks  calls    bytes  share   mean    max  slowest  wait  move  encode
                  recv  A.java:5      2  2,000  3.00 kB    40%  4.000  6.000        2   75%   25%      0%

                  rank  elapsed  program   wait   move  encode     GC    JIT  messages  bytes sent
                  0      10.000    8.000  1.000  1.000   0.000  0.250  0.500         7     1.50 kB
                  2      10.000    4.000  5.000  1.000   0.000  0.250  0.500         7     1.50 kB""");
    }

    @ParameterizedTest
    @CsvSource({"0, 0 B", "999, 999 B", "999499, 999 kB", "999500, 1.00 MB", "12345678901, 12.3 GB"})
    void bytesHaveThreeDigits(long bytes, String shown) {
        add(0, 1, List.of(recv(5, bytes, 0)));

        assertThat(table.text().orElseThrow()).contains("  " + shown + "  ");
    }

    @Test
    void itStaysShortForManySitesAndRanks() {
        for (int rank = 0; rank < 100; rank++) {
            int wait = rank;
            add(
                    rank,
                    100,
                    IntStream.range(0, 100)
                            .mapToObj(line -> recv(line, 0, line + wait))
                            .toList());
        }
        String text = table.text().orElseThrow();

        assertThat(text.lines()).hasSizeLessThan(ProfileTable.MOST_SITES + ProfileTable.MOST_RANKS + 10);
        assertThat(text)
                .contains("A.java:99", "A.java:70", "\n  15 ", "\n  84 ")
                .doesNotContain("A.java:69", "\n  16 ", "\n  83 ")
                .containsPattern("\\(70 more\\) +100 +7,000,000 ");
    }
}
