package org.mpj.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.runtime.control.ControlMessage.Threw.NO_PEER;
import static org.mpj.runtime.control.ControlMessage.Threw.UNKNOWN_PEER;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** The orders of events that real jobs produce only now and then. */
class FailureAnalyzerTest {
    private static final ControlMessage MEET = new ControlMessage.Join(
            new Contact(new UUID(0, 0), "h", Secret.random(), Settings.fromSystemProperties(), Map.of()));

    private final RankNames names = new RankNames(0, Collections.nCopies(3, ""));
    private final FailureAnalyzer failures = new FailureAnalyzer(names);

    @Test
    void aLostHostOverrulesTheComplaintsOfItsRanks() {
        allJoin();
        threw(0, "lost 2", 2);
        threw(2, "lost 0", 0);
        failures.failForLoss(List.of(1, 2), "lost host b: silence");
        assertThat(failures.settled()).isTrue();
        assertThat(failures.outcome()).isEqualTo(new Outcome(1, "lost host b (ranks 1-2): silence"));
    }

    @Test
    void aChainOfComplaintsWaitsForItsEnd() {
        allJoin();
        threw(0, "lost 2", 2);
        failures.exited(0, 1);
        threw(2, "lost 1", 1);
        failures.exited(2, 1);
        assertThat(failures.settled()).isFalse();

        threw(1, "Boom", NO_PEER);
        failures.exited(1, 1);

        assertThat(failures.outcome()).isEqualTo(new Outcome(1, "rank 1 threw Boom"));
    }

    @Test
    void theCulpritsExitSettlesTheJobWhileOthersRun() {
        allJoin();
        failures.exited(1, 3);

        assertThat(failures.settled()).isTrue();
        assertThat(failures.outcome()).isEqualTo(new Outcome(3, "rank 1 exited with code 3"));
    }

    @Test
    void aRankThatLeftTooEarlyIsNamedBeforeTheComplaint() {
        allJoin();
        failures.onMessage(1, new ControlMessage.Left());
        failures.exited(1, 0);
        assertThat(failures.failed()).isFalse();

        threw(2, "lost 1", 1);

        assertThat(failures.settled()).isTrue();
        assertThat(failures.outcome())
                .isEqualTo(new Outcome(1, "rank 1 left the job while rank 2 needed it\nrank 2 threw lost 1"));
    }

    @Test
    void onlyTheCulpritsOwnExitCountsAfterTheKill() {
        allJoin();
        threw(0, "lost 1", 1);

        failures.exitedLate(2, 5);
        failures.exitedLate(1, 3);

        assertThat(failures.outcome()).isEqualTo(new Outcome(3, "rank 1 exited with code 3"));
    }

    @Test
    void theLaunchersOwnSignalIsNoFault() {
        allJoin();
        threw(0, "lost 1", 1);

        failures.exitedLate(1, 143);

        assertThat(failures.outcome().message()).startsWith("rank 1 could not be reached while rank 0 needed it");
    }

    @Test
    void aComplaintOfNobodyYieldsToAnyOwnFault() {
        allJoin();
        threw(0, "no sender is left", UNKNOWN_PEER);
        failures.exited(0, 1);
        assertThat(failures.settled()).isFalse();

        threw(2, "Boom", NO_PEER);

        assertThat(failures.outcome().message()).isEqualTo("rank 2 threw Boom");
    }

    @Test
    void ranksThatBlameEachOtherAreBothHeardAndABystanderIsNot() {
        allJoin();
        threw(2, "missed 1", 1);
        threw(1, "lost 0", 0);
        threw(0, "lost 1\n\tat a", 1);

        assertThat(failures.outcome()).isEqualTo(new Outcome(1, "rank 1 threw lost 0\nalso, rank 0 threw lost 1"));
    }

    @Test
    void otherFaultsGetALineUnlessTheyRepeat() {
        threw(0, "Boom\n\tat a", NO_PEER);
        threw(1, "Boom\n\tat a", NO_PEER);
        threw(2, "Bang\n\tat b", NO_PEER);

        assertThat(failures.outcome().message()).isEqualTo("rank 0 threw Boom\n\tat a\nalso, rank 2 threw Bang");
    }

    @Test
    void exitingBeforeOthersComeToMeetIsAFault() {
        failures.exited(2, 0);
        assertThat(failures.failed()).isFalse();

        failures.onMessage(0, MEET);

        assertThat(failures.outcome().message()).startsWith("rank 2 exited without joining");
    }

    @Test
    void missingASecondMeetingIsAFault() {
        allJoin();
        failures.onMessage(0, new ControlMessage.Left());
        failures.onMessage(0, MEET);
        failures.onMessage(1, new ControlMessage.Left());

        failures.exited(1, 0);

        assertThat(failures.outcome().message()).startsWith("rank 1 exited without joining");
    }

    @Test
    void anAbortCodeThatAShellWouldReadAsSuccessBecomesOne() {
        failures.onMessage(0, new ControlMessage.Abort(256));

        assertThat(failures.outcome()).isEqualTo(new Outcome(1, "rank 0 aborted the job with code 256"));
    }

    private void allJoin() {
        for (int rank = 0; rank < 3; rank++) {
            failures.onMessage(rank, MEET);
        }
    }

    private void threw(int rank, String trace, int missingPeer) {
        failures.onMessage(rank, new ControlMessage.Threw(trace, missingPeer));
    }

    @Test
    void aMessageOfACollectiveThatNoRankHasReceivedFailsTheJob() {
        FailureAnalyzer failures = new FailureAnalyzer(new RankNames(0, List.of("", "")));
        failures.onMessage(0, new ControlMessage.LeftWith(new CollectiveTotals(true, 3, "bcast(1 int, root 0)")));
        failures.onMessage(1, new ControlMessage.LeftWith(new CollectiveTotals(true, -2, "barrier()")));
        failures.exited(0, 0);
        failures.exited(1, 0);

        assertThat(failures.outcome().exitCode()).isEqualTo(1);
        assertThat(failures.outcome().message())
                .contains("rank 0 called bcast(1 int, root 0)", "rank 1 called barrier()");
    }
}
