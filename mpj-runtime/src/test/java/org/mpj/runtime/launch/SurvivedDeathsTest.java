package org.mpj.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** How a {@link World} and its {@link FailureAnalyzer} keep track of dead and replaced ranks. Rank 0 is another launcher's. */
class SurvivedDeathsTest {
    private static final Host A = new Host("a", "", 0);
    private static final Host B = new Host("b", "", 0);

    private final World world = new World(
            new RankNames(0, new ArrayList<>(List.of("far", "a", "b"))),
            0,
            1,
            List.of(new AppContext(program("First"), List.of(A)), new AppContext(program("Second"), List.of(B))));
    private final FailureAnalyzer failures = world.failures;

    @ParameterizedTest
    @CsvSource({
        // what the rank has said last, its exit code, and whether that is a death
        "nothing, 137, true",
        "nothing, 1, false",
        "nothing, 0, false",
        "joined, 137, true",
        "joined, 134, true",
        "joined, 0, true",
        "joined, 3, true",
        "joined, 130, false",
        "exiting, 137, true",
        "exiting, 143, false",
        "exiting, 150, false",
        "exiting, 3, false",
        "exiting, 255, false",
        "left, 137, true",
        "left, 3, false",
        "threw, 137, false",
        "aborted, 137, false"
    })
    void aDeathIsASignalOrAnExitWithNoShutdown(String last, int exitCode, boolean death) {
        if (!last.equals("nothing")) {
            join(1);
        }
        switch (last) {
            case "exiting" -> say(1, new ControlMessage.Exiting(List.of(), 0));
            case "left" -> say(1, new ControlMessage.Left());
            case "threw" -> say(1, new ControlMessage.Threw("Boom", ControlMessage.Threw.NO_PEER));
            case "aborted" -> say(1, new ControlMessage.Abort(137));
            default -> {}
        }
        assertThat(failures.isDeath(1, exitCode)).isEqualTo(death);
    }

    @Test
    void aJobSucceedsIfItsSurvivorsDo() {
        joinAll();
        world.lose(1, false);
        succeed(0);
        assertThat(failures.settled()).isFalse();
        succeed(2);

        assertThat(failures.settled()).isTrue();
        assertThat(failures.outcome()).isEqualTo(Outcome.SUCCESS);
        assertThat(world.ownRanksToReplace()).isEmpty();
    }

    @Test
    void aSurvivorThatDoesNotCatchTheDeathFailsTheJob() {
        joinAll();
        world.lose(1, false);
        say(2, new ControlMessage.Threw("PeerFailed", 1));

        assertThat(failures.outcome())
                .isEqualTo(new Outcome(
                        1, "rank 1 on a was lost while rank 2 on b needed it\nrank 2 on b threw PeerFailed"));
    }

    @Test
    void survivorsCannotMeetAgainWithoutTheDead() {
        joinAll();
        world.lose(1, false);
        say(0, new ControlMessage.Left());
        join(0);

        assertThat(failures.settled()).isTrue();
        assertThat(failures.outcome().message()).startsWith("rank 1 on a ").contains("others wait to meet it");
    }

    @Test
    void aMeetingWaitsForTheReplacementOfARankThatHadJoinedIt() {
        joinAll();
        replace(2, 3, B);
        join(0);
        join(1);
        replace(1, 4, A);
        assertThat(join(2)).isEmpty();

        assertThat(join(1)).hasValueSatisfying(all -> assertThat(all.contacts()).hasSize(3));
        assertThat(failures.failed()).isFalse();
    }

    @Test
    void aReplacementIsJudgedAfreshAndNamedWithItsOwnHost() {
        joinAll();
        say(2, new ControlMessage.Exiting(List.of(), 0));
        replace(2, 3, A);
        assertThat(failures.isDeath(2, 3)).as("before it joins").isFalse();
        join(2);
        assertThat(failures.isDeath(2, 3)).as("a halt").isTrue();
        world.take(new JobMessage.Exited(2, 3));

        assertThat(failures.outcome()).isEqualTo(new Outcome(3, "rank 2 on a exited with code 3"));
    }

    @Test
    void aReplacementRunsItsRanksProgramAndIsLostWithItsNewHost() {
        replace(2, 3, A);

        assertThat(world.program(3).mainClass()).isEqualTo("Second");
        assertThat(world.running).isEqualTo(Map.of(1, A, 3, A));
        assertThat(world.removeRanksOn(B)).isEmpty();
        assertThat(world.removeRanksOn(A)).containsExactly(1, 2);
    }

    @Test
    void anotherLaunchersRankIsReplacedHereOnlyOnceItIsAdopted() {
        world.lose(0, true);
        assertThat(world.ownRanksToReplace()).isEmpty();
        world.adopt(List.of(0));
        assertThat(world.ownRanksToReplace()).containsExactly(0);
        world.addReplacement(0, 3, B);

        assertThat(world.ownRanksToReplace()).isEmpty();
        assertThat(world.program(3).mainClass()).isEqualTo("First");
        assertThat(world.ownRanks()).as("those that a report lists").containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aRankThatItsOwnLauncherHasReplacedIsNotReplacedAgainOnAdoption() {
        world.lose(0, true);
        world.replaced(0, "far");
        world.adopt(List.of(0));

        assertThat(world.ownRanksToReplace()).isEmpty();
        assertThat(failures.isRunning(0)).isTrue();
    }

    private void replace(int rank, int process, Host host) {
        world.lose(rank, true);
        world.addReplacement(rank, process, host);
        world.replaced(rank, host.name());
    }

    private void succeed(int rank) {
        say(rank, new ControlMessage.Left());
        world.take(new JobMessage.Exited(rank, 0));
    }

    private void joinAll() {
        List.of(0, 1, 2).forEach(this::join);
    }

    private Optional<ControlMessage.AllJoined> join(int rank) {
        Contact contact =
                new Contact(UUID.randomUUID(), "h", Secret.random(), Settings.fromSystemProperties(), Map.of());
        return world.take(new JobMessage.FromRank(rank, new ControlMessage.Join(contact)));
    }

    private void say(int rank, ControlMessage message) {
        world.take(new JobMessage.FromRank(rank, message));
    }

    private static Program program(String main) {
        return new Program(
                main, List.of(), List.of(), List.of(), new byte[0], List.of(), Map.of(), Path.of("/"), "auto");
    }
}
