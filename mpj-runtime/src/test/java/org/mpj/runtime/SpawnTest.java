package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Job;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.Port;

/** Ranks that start new JVMs. */
class SpawnTest {
    @TempDir
    Path folder;

    /** Spawns as many generations as its argument says, and then all tell where they are. */
    static final class Family {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Communicator all =
                        world.job().parent().map(parent -> parent.merge(true)).orElse(world);
                int left = Integer.parseInt(args[0]);
                for (int generation = left - 1; generation >= 0; generation--) {
                    Launch launch = Launch.of(Family.class)
                            .args("" + generation, args[1], "it's $" + generation)
                            .directory(Path.of(args[1]))
                            .environment("AGE", "" + generation)
                            .jvmOptions("-Dword=young");
                    all = all.spawn(launch, all.size() - 1).merge(false);
                }
                all.alltoall(Buf.of(new int[all.size() << 16]), Buf.of(new int[all.size() << 16]));
                System.out.println(all.rank() + "/" + all.size() + " " + args[args.length - 1] + " "
                        + System.getenv("AGE") + " " + System.getProperty("word") + " "
                        + Path.of("").toAbsolutePath().equals(Path.of(args[1])) + " " + sharesMemory());
            });
        }

        private static boolean sharesMemory() throws IOException {
            return Files.readString(Path.of("/proc/self/maps")).contains("/mpj-");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void childrenAndTheirChildrenGetWhatTheLaunchSays() throws Exception {
        assertThat(Run.finish(2, Family.class, "--tag-output", "-Dword=old", "2", folder.toString())
                        .succeeds())
                .containsExactlyInAnyOrder(
                        "[0] 0/4 " + folder + " null old false true",
                        "[1] 1/4 " + folder + " null old false true",
                        "[1.0] 2/4 it's $1 1 young true true",
                        "[2.0] 3/4 it's $0 0 young true true");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void plainJavaSpawnsToo() throws Exception {
        assertThat(Run.finish(Run.java(Family.class, "2", folder.toString())).succeeds())
                .containsExactlyInAnyOrder(
                        "0/3 " + folder + " null null false true",
                        "1/3 it's $1 1 young true true",
                        "2/3 it's $0 0 young true true");
    }

    static final class Emigrates {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Comm others = world.job()
                        .parent()
                        .orElseGet(() ->
                                world.spawn(Launch.of(Emigrates.class).ranks(3).hosts("b:2", "a"), 0));
                System.out.println(
                        others.objects(Codec.utf8()).allgather(world.job().hostName()));
            });
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void childrenGoToHostsThatTheJobDidNotHave() throws Exception {
        FakeSsh ssh = new FakeSsh(folder);

        assertThat(Run.finish(ssh.command(FakeSsh.LOG_IN, "-H", "a", Emigrates.class.getName()))
                        .succeeds())
                .containsExactlyInAnyOrder("[b, b, a]", "[a]", "[a]", "[a]");
        assertThat(ssh.logins()).containsExactly("a", "b");
    }

    /** After both have closed, the one that the argument names waits for the other's process to end. */
    static final class Outlives {
        public static void main(String[] args) throws Exception {
            long[] other = new long[1];
            try (Job job = Mpj.init()) {
                String role = job.parent().isPresent() ? "child" : "parent";
                try (Comm both = job.parent()
                        .orElseGet(() ->
                                job.world().spawn(Launch.of(Outlives.class).args(args), 0))) {
                    both.allgather(Buf.of(new long[] {ProcessHandle.current().pid()}), Buf.of(other));
                }
                if (role.equals(args[0])) {
                    ProcessHandle.of(other[0])
                            .ifPresent(process -> process.onExit().join());
                    job.world().barrier();
                    System.out.println(role + " is alone");
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parent", "child"})
    void eitherSideMayEndAloneAndTheLauncherWaits(String survivor) throws Exception {
        assertThat(Run.finish(1, Outlives.class, survivor).succeeds()).containsExactly(survivor + " is alone");
    }

    static final class Fails {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.job().parent().isPresent()) {
                    throw new IllegalStateException("boom");
                }
                world.spawn(Launch.of(Fails.class), 0).barrier();
            });
        }
    }

    @Test
    void aChildsFailureEndsTheJobInItsName() throws Exception {
        String headline = "rank 0 of spawned world 1 threw java.lang.IllegalStateException: boom";
        Run launched = Run.finish(2, Fails.class);
        Run plain = Run.finish(Run.java(Fails.class));

        assertThat(launched.exitCode()).isEqualTo(1);
        assertThat(launched.err()).startsWith("mpjrun: " + headline);
        assertThat(plain.exitCode()).isEqualTo(1);
        assertThat(plain.err()).contains("mpj: " + headline);
    }

    static final class ForgetsToLeave {
        public static void main(String[] args) {
            Job job = Mpj.init();
            if (job.parent().isPresent()) {
                job.parent().orElseThrow().barrier();
            } else {
                job.world().spawn(Launch.of(ForgetsToLeave.class), 0);
                throw new IllegalStateException("boom");
            }
        }
    }

    @Test
    void aPlainJvmThatEndsWithItsJobOpenReleasesItsChildren() throws Exception {
        Run run = Run.finish(Run.java(ForgetsToLeave.class));

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("boom", "has left");
    }

    /** The first child learns that the second has left, and passes that on in a collective. */
    static final class HearsOfAnotherWorld {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Optional<InterCommunicator> parent = world.job().parent();
                if (parent.isEmpty()) {
                    world.spawn(Launch.of(HearsOfAnotherWorld.class).ranks(2), 0)
                            .allreduce(Buf.of(new int[1]), Buf.of(new int[1]), Op.SUM);
                } else if (world.rank() == 0) {
                    assertThatThrownBy(() -> parent.get().allreduce(Buf.of(new int[1]), Buf.of(new int[1]), Op.SUM))
                            .isInstanceOf(PeerFailedException.class);
                }
            });
        }
    }

    @Test
    void aRankOfAnotherWorldIsNotTakenForOneOfThis() throws Exception {
        Run run = Run.finish(1, HearsOfAnotherWorld.class);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("rank 0 of another world reports that, in its terms, world rank 1");
    }

    static final class Sleeps {
        public static void main(String[] args) throws InterruptedException {
            Run.hang();
        }
    }

    /** Prints why each spawn has failed, and then how many processes the launcher has. */
    static final class Miscarries {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Launch sleeper = Launch.of(Sleeps.class);
                for (Launch launch : args.length > 0
                        ? List.of(sleeper)
                        : List.of(
                                sleeper.and(Launch.of("no.Such")),
                                sleeper.jvmOptions("-XX:+NoSuchOption"),
                                sleeper.directory(Path.of("/no/such")),
                                sleeper.hosts("a:x"))) {
                    try {
                        world.spawn(launch, 1).close();
                    } catch (MpjException e) {
                        System.out.println(e.getMessage());
                    }
                }
                System.out.println("processes "
                        + Run.withoutConsoles(ProcessHandle.current()
                                        .parent()
                                        .orElseThrow()
                                        .children())
                                .count());
                world.barrier();
            });
        }
    }

    @Test
    void aSpawnThatFailsThrowsOnEveryParentAndLeavesNoProcess() throws Exception {
        Run run = Run.finish(2, Miscarries.class);

        assertThat(run.exitCode()).as(run.err()).isZero();
        for (String cause : List.of(
                "cannot find the class no.Such",
                "exited with code 1",
                "lacks the working directory " + Path.of("/no/such").toAbsolutePath(),
                "slots must be",
                "processes 2")) {
            assertThat(run.out().lines())
                    .as(run.out())
                    .filteredOn(line -> line.contains(cause))
                    .hasSize(2);
        }
    }

    @Test
    void childrenThatNeverJoinAreEndedAtTheLimit() throws Exception {
        assertThat(Run.finish(2, Miscarries.class, "-Dmpj.spawn.timeout=1", "slowly")
                        .succeeds())
                .contains(
                        "processes 2",
                        "rank 0: spawn on \"world\": the new ranks did not join within 1 s (mpj.spawn.timeout)");
    }

    /** Prints the threads and descriptors of itself and of its launcher, early and late. */
    static final class Rounds {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.job().parent().isPresent()) {
                    world.job().parent().orElseThrow().barrier();
                    return;
                }
                for (int round = 1; round <= 100; round++) {
                    try (Comm child = world.spawn(Launch.of(Rounds.class).jvmOptions("-XX:TieredStopAtLevel=1"), 0)) {
                        child.barrier();
                    }
                    if (round == 10 || round == 100) {
                        count(ProcessHandle.current());
                        count(ProcessHandle.current().parent().orElseThrow());
                    }
                }
            });
        }

        private static void count(ProcessHandle process) {
            for (String what : List.of("task", "fd")) {
                System.out.println(new File("/proc/" + process.pid() + "/" + what).list().length);
            }
        }
    }

    @Test
    @Tag("slow")
    @EnabledOnOs(OS.LINUX)
    void aHundredRoundsLeaveThreadsAndDescriptorsFlat() throws Exception {
        try (Run run = Run.start(1, Rounds.class)) {
            run.exitCodeWithin(Duration.ofMinutes(5));
            List<Integer> counts = run.succeeds().stream().map(Integer::valueOf).toList();

            for (int i = 0; i < 4; i++) {
                // The last few children may still be on their way out.
                assertThat(counts.get(4 + i)).as("%s", counts).isLessThan(counts.get(i) + 20);
            }
        }
    }

    static final class Meets {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Duration limit = Duration.ofSeconds(60);
                Port port = args.length == 0 && world.rank() == 0 ? world.job().openPort() : null;
                if (port != null) {
                    System.out.println("port " + port.name());
                    System.out.println("secret " + System.getenv("MPJ_SECRET"));
                }
                Comm other = args.length == 0 ? world.accept(port, 0, limit) : world.connect(args[0], 0, limit);
                int[] sum = {10 * world.size()};
                other.allreduce(Buf.of(sum), Buf.of(sum), Op.SUM);
                System.out.println("sum " + sum[0]);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPlainJvmMeetsAnotherOrAJobByAPortsNameAlone(boolean job) throws Exception {
        try (Run host =
                Run.start(job ? Run.command(2, Meets.class, "--interface=127.0.0.0/8") : Run.java(Meets.class))) {
            String name = host.awaitLines("port ", 1).get(0);

            assertThat(Run.finish(Run.java(Meets.class, name)).succeeds()).containsExactly(job ? "sum 40" : "sum 10");
            assertThat(host.succeeds()).contains("sum 10");
            assertThat(name).doesNotContain(host.awaitLines("secret ", 1).get(0));
        }
    }
}
