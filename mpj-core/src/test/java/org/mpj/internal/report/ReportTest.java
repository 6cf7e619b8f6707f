package org.mpj.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "is in recv at A.java:1 | are in recv at A.java:1",
                "runs at A.java:1 | run at A.java:1",
                "sleeps, or waits with a limit, at A.java:1 | sleep, or wait with a limit, at A.java:1",
                "waits on a future at A.java:1 | wait on a future at A.java:1",
                "holds 2 more | hold 2 more",
                "has left the job | have left the job",
                "does not answer; it may be computing | do not answer; they may be computing",
                "barrier on \"it is mine\" | barrier on \"it is mine\""
            })
    void theVerbAgreesWithTheNumberOfRanks(String ofOne, String ofSeveral) {
        RankSnapshot doing = RankSnapshot.busy(ofOne);

        assertThat(Report.of(Map.of(new RankId(0, 0), doing))).isEqualTo("  rank 0: " + ofOne);
        assertThat(Report.of(Map.of(new RankId(0, 0), doing, new RankId(0, 2), doing)))
                .isEqualTo("  ranks 0, 2: " + ofSeveral);
    }
}
