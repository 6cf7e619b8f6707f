package org.mpj.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.runtime.control.Message.Threw.NO_PEER;
import static org.mpj.runtime.control.Message.Threw.UNKNOWN_PEER;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.runtime.control.Message;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** The orders of events that real jobs produce only now and then. */
class VerdictTest {
    private static final Message MEET = new Message.Meet(
            new Contact(new UUID(0, 0), "h", Secret.random(), Settings.fromSystemProperties(), Map.of()));

    private final Roster roster = new Roster(0, Collections.nCopies(3, ""));
    private final Verdict verdict = new Verdict(roster);

    @Test
    void aLostHostOverrulesTheComplaintsOfItsRanks() {
        allJoin();
        threw(0, "lost 2", 2);
        threw(2, "lost 0", 0);
        verdict.lost(List.of(1, 2), "lost host b: silence");
        assertThat(verdict.settled()).isTrue();
        assertThat(verdict.outcome()).isEqualTo(new Outcome(1, "lost host b (ranks 1-2): silence"));
    }

    @Test
    void aChainOfComplaintsWaitsForItsEnd() {
        allJoin();
        threw(0, "lost 2", 2);
        verdict.exited(0, 1);
        threw(2, "lost 1", 1);
        verdict.exited(2, 1);
        assertThat(verdict.settled()).isFalse();

        threw(1, "Boom", NO_PEER);
        verdict.exited(1, 1);

        assertThat(verdict.outcome()).isEqualTo(new Outcome(1, "rank 1 threw Boom"));
    }

    @Test
    void theCulpritsExitSettlesTheJobWhileOthersRun() {
        allJoin();
        verdict.exited(1, 3);

        assertThat(verdict.settled()).isTrue();
        assertThat(verdict.outcome()).isEqualTo(new Outcome(3, "rank 1 exited with code 3"));
    }

    @Test
    void aRankThatLeftTooEarlyIsNamedBeforeTheComplaint() {
        allJoin();
        verdict.said(1, new Message.Left());
        verdict.exited(1, 0);
        assertThat(verdict.failed()).isFalse();

        threw(2, "lost 1", 1);

        assertThat(verdict.settled()).isTrue();
        assertThat(verdict.outcome())
                .isEqualTo(new Outcome(1, "rank 1 left the job while rank 2 needed it\nrank 2 threw lost 1"));
    }

    @Test
    void onlyTheCulpritsOwnExitCountsAfterTheKill() {
        allJoin();
        threw(0, "lost 1", 1);

        verdict.exitedLate(2, 5);
        verdict.exitedLate(1, 3);

        assertThat(verdict.outcome()).isEqualTo(new Outcome(3, "rank 1 exited with code 3"));
    }

    @Test
    void theLaunchersOwnSignalIsNoFault() {
        allJoin();
        threw(0, "lost 1", 1);

        verdict.exitedLate(1, 143);

        assertThat(verdict.outcome().message()).startsWith("rank 1 could not be reached while rank 0 needed it");
    }

    @Test
    void aComplaintOfNobodyYieldsToAnyOwnFault() {
        allJoin();
        threw(0, "no sender is left", UNKNOWN_PEER);
        verdict.exited(0, 1);
        assertThat(verdict.settled()).isFalse();

        threw(2, "Boom", NO_PEER);

        assertThat(verdict.outcome().message()).isEqualTo("rank 2 threw Boom");
    }

    @Test
    void ranksThatBlameEachOtherAreBothHeardAndABystanderIsNot() {
        allJoin();
        threw(2, "missed 1", 1);
        threw(1, "lost 0", 0);
        threw(0, "lost 1\n\tat a", 1);

        assertThat(verdict.outcome()).isEqualTo(new Outcome(1, "rank 1 threw lost 0\nalso, rank 0 threw lost 1"));
    }

    @Test
    void otherFaultsGetALineUnlessTheyRepeat() {
        threw(0, "Boom\n\tat a", NO_PEER);
        threw(1, "Boom\n\tat a", NO_PEER);
        threw(2, "Bang\n\tat b", NO_PEER);

        assertThat(verdict.outcome().message()).isEqualTo("rank 0 threw Boom\n\tat a\nalso, rank 2 threw Bang");
    }

    @Test
    void exitingBeforeOthersComeToMeetIsAFault() {
        verdict.exited(2, 0);
        assertThat(verdict.failed()).isFalse();

        verdict.said(0, MEET);

        assertThat(verdict.outcome().message()).startsWith("rank 2 exited without joining");
    }

    @Test
    void missingASecondMeetingIsAFault() {
        allJoin();
        verdict.said(0, new Message.Left());
        verdict.said(0, MEET);
        verdict.said(1, new Message.Left());

        verdict.exited(1, 0);

        assertThat(verdict.outcome().message()).startsWith("rank 1 exited without joining");
    }

    @Test
    void anAbortCodeThatAShellWouldReadAsSuccessBecomesOne() {
        verdict.said(0, new Message.Abort(256));

        assertThat(verdict.outcome()).isEqualTo(new Outcome(1, "rank 0 aborted the job with code 256"));
    }

    private void allJoin() {
        for (int rank = 0; rank < 3; rank++) {
            verdict.said(rank, MEET);
        }
    }

    private void threw(int rank, String trace, int missingPeer) {
        verdict.said(rank, new Message.Threw(trace, missingPeer));
    }

    @Test
    void aMessageOfACollectiveThatNoRankHasReceivedFailsTheJob() {
        Verdict verdict = new Verdict(new Roster(0, List.of("", "")));
        verdict.said(0, new Message.LeftWith(new CollectiveTotals(true, 3, "bcast(1 int, root 0)")));
        verdict.said(1, new Message.LeftWith(new CollectiveTotals(true, -2, "barrier()")));
        verdict.exited(0, 0);
        verdict.exited(1, 0);

        assertThat(verdict.outcome().exitCode()).isEqualTo(1);
        assertThat(verdict.outcome().message())
                .contains("rank 0 called bcast(1 int, root 0)", "rank 1 called barrier()");
    }
}
