package org.mpj.internal.supervision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.internal.supervision.Verdict.Action.END_JOB;
import static org.mpj.internal.supervision.Verdict.Action.GO_ON;
import static org.mpj.internal.supervision.Verdict.Action.REPLACE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mpj.internal.report.RankId;
import org.mpj.internal.supervision.FromSupervisor.Decided;
import org.mpj.internal.supervision.FromSupervisor.Died;
import org.mpj.internal.supervision.FromSupervisor.Reply;
import org.mpj.internal.supervision.FromSupervisor.Restart;
import org.mpj.internal.supervision.FromSupervisor.Revoked;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** A supervisor of three ranks, with this test as its launcher. */
class SupervisorTest implements Supervisor.Launcher {
    private static final String WHAT = "it was killed";

    private final Supervisor supervisor = new Supervisor(this);
    private final Map<RankId, List<FromSupervisor>> inboxes = new HashMap<>();
    private final List<RankId> excluded = new ArrayList<>();

    /** Those of the first world's communicator, as it last met. */
    private List<MemberContext> ends = List.of();

    @Override
    public void tell(List<RankId> ranks, FromSupervisor message) {
        ranks.forEach(rank ->
                inboxes.computeIfAbsent(rank, absent -> new ArrayList<>()).add(message));
    }

    @Override
    public void exclude(RankId rank, String why) {
        excluded.add(rank);
    }

    @BeforeEach
    void meet() {
        List<Contact> contacts = contacts(3);
        ends = IntStream.range(0, 3)
                .mapToObj(rank -> new MemberContext(contacts.get(rank).id(), 10 + rank))
                .toList();
        supervisor.met(0, contacts);
        inboxes.clear();
    }

    private static List<Contact> contacts(int count) {
        return Stream.generate(() -> new Contact(
                        UUID.randomUUID(), "here", Secret.random(), Settings.fromSystemProperties(), Map.of()))
                .limit(count)
                .toList();
    }

    private static RankId rank(int rank) {
        return new RankId(0, rank);
    }

    /** What a rank has been told since the last look. */
    private List<FromSupervisor> heard(int rank) {
        List<FromSupervisor> messages = inboxes.remove(rank(rank));
        return messages == null ? List.of() : messages;
    }

    private void tolerate(int rank, String role) {
        supervisor.take(rank(rank), new ToSupervisor.Tolerate(role));
        assertThat(heard(rank)).containsExactly(new Reply(true));
    }

    private void enableRestarts() {
        IntStream.range(0, 3).forEach(rank -> supervisor.left(rank(rank)));
        supervisor.take(rank(0), new ToSupervisor.EnableRestarts());
        meet();
    }

    private Verdict lose(int... ranks) {
        return supervisor.lose(
                IntStream.of(ranks).mapToObj(SupervisorTest::rank).toList(), WHAT);
    }

    private Died died(int... ranks) {
        return new Died(
                IntStream.of(ranks).mapToObj(rank -> ends.get(rank).process()).toList(), WHAT);
    }

    private AgreementId agreement(long number) {
        return new AgreementId(ends.get(0), "agree", number);
    }

    private List<UUID> processes() {
        return ends.stream().map(MemberContext::process).toList();
    }

    private static Vote voteOf(int rank) {
        return new Vote(rank, 100 + rank, List.of());
    }

    private void vote(long number, int... ranks) {
        IntStream.of(ranks)
                .forEach(rank -> supervisor.take(
                        rank(rank),
                        new ToSupervisor.SubmitVote(
                                agreement(number), number % 2 == 0 ? processes() : List.of(), voteOf(rank))));
    }

    private Decided decided(long number, int... ranks) {
        return new Decided(
                agreement(number),
                IntStream.of(ranks).mapToObj(SupervisorTest::voteOf).toList());
    }

    private void reportUnreachable(int reporter, int other) {
        supervisor.take(
                rank(reporter), new ToSupervisor.Unreachable(ends.get(other).process(), "the link broke"));
    }

    @Test
    void aDeathEndsAJobThatDoesNotTolerateIt() {
        assertThat(lose(1).action()).isEqualTo(END_JOB);
        assertThat(inboxes).isEmpty();
    }

    @Test
    void theSurvivorsOfAllWorldsHearOfADeathOnce() {
        tolerate(1, "");
        supervisor.met(1, contacts(1));
        assertThat(lose(1, 2).action()).isEqualTo(GO_ON);
        assertThat(lose(1).action()).isEqualTo(GO_ON);
        assertThat(inboxes).isEqualTo(Map.of(rank(0), List.of(died(1, 2)), new RankId(1, 0), List.of(died(1, 2))));
    }

    @Test
    void theDeathOfAllEndsTheJob() {
        tolerate(0, "");
        assertThat(lose(0, 1).action()).isEqualTo(GO_ON);
        assertThat(lose(2)).isEqualTo(new Verdict(END_JOB, "no rank has survived"));
    }

    @Test
    void aRankThatHasLeftHasSurvived() {
        tolerate(0, "");
        supervisor.left(rank(0));
        assertThat(lose(1, 2).action()).isEqualTo(GO_ON);
    }

    @Test
    void theDeathOfAllEndsTheJobEvenAfterTheyHaveLeft() {
        tolerate(0, "");
        IntStream.range(0, 3).forEach(rank -> supervisor.left(rank(rank)));
        assertThat(lose(0, 1).action()).isEqualTo(Verdict.Action.GO_ON);
        assertThat(lose(2).action()).isEqualTo(Verdict.Action.END_JOB);
    }

    @Test
    void whatAProgramDoesAfterItsResilientJobIsNotProtected() {
        enableRestarts();
        tolerate(1, "");
        supervisor.take(rank(0), new ToSupervisor.DisableRestarts());
        supervisor.left(rank(0));
        assertThat(lose(1).action()).isEqualTo(Verdict.Action.GO_ON);
        assertThat(lose(0).action()).isEqualTo(Verdict.Action.END_JOB);
    }

    @Test
    void anEssentialRankCannotDieUntilItGivesUpItsRole() {
        tolerate(0, "the dealer");
        assertThat(lose(1, 0))
                .isEqualTo(new Verdict(END_JOB, "the job cannot go on without rank 0, which is the dealer"));
        tolerate(0, "");
        assertThat(lose(0).action()).isEqualTo(GO_ON);
    }

    @Test
    void theNextJobOfTheSameProcessesToleratesNothing() {
        tolerate(0, "");
        IntStream.range(0, 3).forEach(rank -> supervisor.left(rank(rank)));
        meet();
        assertThat(lose(1).action()).isEqualTo(END_JOB);
    }

    @Test
    void anAgreementWaitsForAllAndGivesTheVotesInRankOrder() {
        vote(1, 2, 0);
        vote(2, 1);
        assertThat(inboxes).isEmpty();
        vote(1, 1);
        assertThat(inboxes.values()).hasSize(3).containsOnly(List.of(decided(1, 0, 1, 2)));
    }

    @Test
    void aDeathIsToldBeforeTheDecisionThatItAllows() {
        tolerate(0, "");
        vote(1, 1, 2);
        lose(0);
        assertThat(inboxes).containsOnlyKeys(rank(1), rank(2));
        assertThat(inboxes.values()).containsOnly(List.of(died(0), decided(1, 1, 2)));
    }

    @Test
    void theVotesOfTheDeadDoNotCountWhetherCastBeforeOrAfter() {
        tolerate(0, "");
        vote(1, 0, 1);
        lose(0);
        vote(1, 2);
        vote(2, 1, 0, 2);
        assertThat(heard(0)).isEmpty();
        assertThat(heard(1)).containsExactly(died(0), decided(1, 1, 2), decided(2, 1, 2));
    }

    @Test
    void anAgreementDoesNotWaitForARankThatLeaves() {
        vote(1, 0, 1);
        supervisor.left(rank(2));
        assertThat(heard(0)).containsExactly(decided(1, 0, 1));
    }

    @Test
    void aRevocationReachesEachLiveMemberOnceWithItsOwnContext() {
        supervisor.left(rank(0));
        supervisor.take(rank(1), new ToSupervisor.Revoke(ends, "first"));
        supervisor.take(rank(2), new ToSupervisor.Revoke(ends, "second"));
        assertThat(inboxes)
                .isEqualTo(
                        Map.of(rank(1), List.of(new Revoked(11, "first")), rank(2), List.of(new Revoked(12, "first"))));
    }

    @Test
    void itSupervisesTheDeadButNoStranger() {
        tolerate(0, "");
        lose(2);
        supervisor.take(rank(0), new ToSupervisor.AreSupervised(processes()));
        supervisor.take(
                rank(0), new ToSupervisor.AreSupervised(List.of(ends.get(0).process(), UUID.randomUUID())));
        assertThat(heard(0)).containsExactly(died(2), new Reply(true), new Reply(false));
    }

    @Test
    void aJobThatSpawnsForEverForgetsOnlyTheRanksThatLeftLongAgo() {
        tolerate(0, "");
        lose(2);
        supervisor.left(rank(1));
        List<Contact> spawned = contacts(Supervisor.DEPARTURES_KEPT);
        for (int world = 1; world <= spawned.size(); world++) {
            supervisor.met(world, List.of(spawned.get(world - 1)));
            supervisor.left(new RankId(world, 0));
        }

        UUID alive = ends.get(0).process();
        UUID leftFirst = ends.get(1).process();
        UUID dead = ends.get(2).process();
        supervisor.take(
                rank(0),
                new ToSupervisor.AreSupervised(
                        List.of(alive, dead, spawned.get(0).id())));
        supervisor.take(rank(0), new ToSupervisor.AreSupervised(List.of(alive, leftFirst)));
        assertThat(heard(0)).containsExactly(died(2), new Reply(true), new Reply(false));
    }

    @Test
    void aBrokenLinkExcludesOneEndButNoEssentialRank() {
        reportUnreachable(1, 2);
        assertThat(excluded).as("while failures are not tolerated").isEmpty();
        tolerate(0, "the dealer");
        reportUnreachable(1, 2);
        lose(2);
        reportUnreachable(2, 1);
        reportUnreachable(0, 2);
        assertThat(excluded).containsExactly(rank(2));
        reportUnreachable(1, 0);
        assertThat(excluded).containsExactly(rank(2), rank(1));
    }

    @Test
    void restartsBeginOnlyOnceTheWorldHasMet() {
        supervisor.take(rank(0), new ToSupervisor.EnableRestarts());
        assertThat(lose(1).action()).isEqualTo(END_JOB);
    }

    @Test
    void aRestartIsTheLastThatARankHearsAndOtherWorldsLoseAllItsRanks() {
        enableRestarts();
        supervisor.met(1, contacts(1));
        vote(1, 0, 2);
        assertThat(lose(1).action()).isEqualTo(REPLACE);
        supervisor.take(rank(0), new ToSupervisor.DisableRestarts());
        assertThat(lose(2).action()).isEqualTo(REPLACE);
        List<FromSupervisor> restart = List.of(new Restart(WHAT));
        assertThat(inboxes)
                .isEqualTo(Map.of(rank(0), restart, rank(2), restart, new RankId(1, 0), List.of(died(0, 1, 2))));
    }

    @Test
    void restartsAreLimitedBetweenCheckpoints() {
        enableRestarts();
        for (int checkpoints = 0; checkpoints < 2; checkpoints++) {
            supervisor.take(rank(0), new ToSupervisor.Checkpointed());
            for (int restart = 0; restart < Restarts.LIMIT; restart++) {
                assertThat(lose(0).action()).isEqualTo(REPLACE);
                assertThat(lose(1).action()).as("a death in the same restart").isEqualTo(REPLACE);
                meet();
            }
        }
        assertThat(lose(0).action()).isEqualTo(END_JOB);
    }

    @Test
    void aReplacementThatKeepsDyingBeforeItJoinsEndsTheJob() {
        enableRestarts();
        for (int restart = 0; restart < Restarts.LIMIT; restart++) {
            assertThat(lose(1).action()).isEqualTo(REPLACE);
        }
        assertThat(lose(1).remark()).contains("5 times with no new checkpoint");
    }

    @Test
    void onceTheWorkIsDoneADeadRankIsNotReplaced() {
        enableRestarts();
        supervisor.take(rank(0), new ToSupervisor.DisableRestarts());
        assertThat(lose(1).action()).isEqualTo(GO_ON);
        assertThat(heard(0)).containsExactly(new Reply(true), died(1));
    }
}
