package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.mpj.Communicator;
import org.mpj.Group;
import org.mpj.Mpj;
import org.mpj.PeerFailedException;
import org.mpj.RevokedException;
import org.mpj.testing.TestJob;

/** What the tests of fault tolerance share. */
final class Failures {
    private Failures() {}

    /**
     * Runs a job that tolerates failures. Just the victims must not reach the end of the body. The survivors leave together, or a call
     * might fail for one that has left, before it hears of the death or the revocation.
     */
    static void run(Wire wire, int ranks, Set<Integer> victims, Mpj.Body body) {
        run(new Route(wire.world(), false), ranks, victims, body);
    }

    static void run(Route route, int ranks, Set<Integer> victims, Mpj.Body body) {
        Set<Integer> finished = ConcurrentHashMap.newKeySet();
        route.run(ranks, world -> {
            world.job().tolerateFailures();
            body.run(world);
            world.shrink();
            finished.add(world.rank());
        });
        assertThat(IntStream.range(0, ranks).filter(rank -> !finished.contains(rank)))
                .as("the dead")
                .containsExactlyInAnyOrderElementsOf(victims);
    }

    /** Kills a member once all have come here. A barrier would not do, since the death could fail it on a slower rank. */
    static void kill(Communicator comm, int victim) {
        comm.agree(true);
        if (comm.rank() == victim) {
            TestJob.killThisRank();
        }
    }

    /** Waits until this rank knows of so many failed members, and sends nothing for that. */
    static void awaitFailed(Communicator comm, int count) throws InterruptedException {
        WindowSamples.until(() -> comm.failed().size() >= count);
    }

    /** Whether all members are alive and pass true. It is the same on all survivors. */
    static boolean allSucceeded(Communicator comm, boolean ok) {
        try {
            return comm.agree(ok);
        } catch (PeerFailedException e) {
            return false;
        }
    }

    static List<Integer> worldRanks(Group group, Communicator world) {
        return IntStream.of(
                        group.translateRanks(IntStream.range(0, group.size()).toArray(), world.group()))
                .boxed()
                .toList();
    }

    static void assertPeerFailed(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(PeerFailedException.class);
    }

    static void assertPeerFailed(int worldRank, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        PeerFailedException.class,
                        e -> assertThat(e.worldRank()).as("%s", e).hasValue(worldRank));
    }

    static void assertRevoked(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(RevokedException.class);
    }

    /** Lets one rank act when the others are blocked in the library, so that it is their waits that it ends. */
    static final class Waiters {
        private final Map<Integer, Thread> threads = new ConcurrentHashMap<>();

        /** Says that this rank's next wait is the one that counts. */
        void add(Communicator comm) {
            threads.put(comm.rank(), Thread.currentThread());
        }

        void awaitBlocked(int count) throws InterruptedException {
            WindowSamples.until(() -> threads.size() == count);
            for (Thread thread : threads.values()) {
                WindowSamples.until(() -> Stream.of(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().endsWith(".Progress")
                                && frame.getMethodName().equals("await")));
            }
        }
    }
}
