package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.mpj.Comm.ANY_SOURCE;
import static org.mpj.suite.Failures.assertPeerFailed;
import static org.mpj.suite.Failures.awaitFailed;
import static org.mpj.suite.Failures.worldRanks;
import static org.mpj.suite.WindowSamples.until;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.testing.TestJob;

/** The network misbehaves between ranks 0 and 1. These tests mostly wait for the launcher's verdict, and so run side by side. */
@Execution(CONCURRENT)
class ShutOutTest {
    private final FaultyNetwork network = new FaultyNetwork("host0", "host1");

    private void run(Mpj.Body body) {
        TestJob.of(4).hosts(4).transport(List.of(network)).run(world -> {
            world.job().tolerateFailures();
            body.run(world);
        });
    }

    /** To rank 0, messages that arrive after the verdict are those of a rank that has come back. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nobodyReadsWhatComesFromARankThatWasDeclaredDead(boolean linkedBefore) {
        run(world -> {
            if (linkedBefore) {
                world.alltoall(Buf.of(new int[4]), Buf.of(new int[4]));
            }
            world.agree(true);
            if (world.rank() == 1) {
                network.holdAt("host0");
                world.isend(Samples.of(666), 0, 0);
                until(() -> network.heldFrames() > 0);
                TestJob.killThisRank();
            }
            awaitFailed(world, 1);
            world.acknowledgeFailures();
            if (world.rank() == 0) {
                network.release();
                until(() -> world.iprobe(ANY_SOURCE, 0).isPresent() || network.heldFrames() == 0);
                assertThat(world.iprobe(ANY_SOURCE, 0)).isEmpty();
                assertPeerFailed(1, () -> world.recvInt(1, 0));
            }
            assertThat(world.shrink().allgather(world.rank())).containsExactly(0, 2, 3);
        });
    }

    @Test
    void ofTwoLiveRanksWhoseLinkIsCutOneIsEnded() {
        Map<Integer, List<Integer>> survivors = new ConcurrentHashMap<>();
        run(world -> {
            world.alltoall(Buf.of(new int[4]), Buf.of(new int[4]));
            world.agree(true);
            if (world.rank() == 0) {
                network.cut();
            }
            if (world.rank() < 2) {
                assertPeerFailed(1 - world.rank(), () -> world.recvInt(1 - world.rank(), 0));
            }
            Communicator rest = world.shrink();
            assertThat(rest.allreduce(1, Op.SUM)).isEqualTo(3);
            survivors.put(world.rank(), worldRanks(rest.group(), world));
        });
        assertThat(survivors).hasSize(3).containsKeys(2, 3);
        assertThat(survivors.values())
                .containsOnly(survivors.keySet().stream().sorted().toList());
    }
}
