package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Communicator;
import org.mpj.Mpj;

/** Every algorithm, forced, against the model. The limits are shrunk so that small data takes the paths of large data. */
class AlgorithmsTest {
    private static final int[] RANKS = {1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17};
    private static final Setup SHRUNK =
            Wire.MEMORY.world().with("mpj.eager.limit", 64).with("mpj.collective.relay.block", 24);

    @ParameterizedTest(name = "{0} by {1}")
    @CsvSource({
        "barrier, dissemination",
        "barrier, two-level",
        "bcast, binomial",
        "bcast, scatter-allgather",
        "bcast, two-level",
        "gather, binomial",
        "gather, direct",
        "scatter, binomial",
        "scatter, direct",
        "allgather, doubling",
        "allgather, bruck",
        "allgather, ring",
        "allgather, two-level",
        "alltoall, bruck",
        "alltoall, pairs",
        "alltoall, two-level",
        "alltoallv, pairs",
        "alltoallv, two-level",
        "reduce, binomial",
        "reduce, halving",
        "allreduce, doubling",
        "allreduce, halving",
        "allreduce, ring",
        "allreduce, two-level",
        "reduceScatter, halving",
        "reduceScatter, ring",
        "scan, auto"
    })
    void agreesWithTheModel(String collective, String algorithm) {
        Setup setup = algorithm.equals("auto") ? SHRUNK : SHRUNK.with("mpj.collective." + collective, algorithm);
        for (int ranks : RANKS) {
            for (List<String> hosts : placements(ranks, algorithm.equals("two-level"))) {
                setup.run(hosts, comm -> {
                    new Model(comm, Mode.BLOCKING, 0, false).check(collective);
                    new Model(comm, Mode.BLOCKING, 5, false).check(collective);
                    new Model(comm, Mode.PERSISTENT, 37, true).check(collective);
                });
            }
        }
    }

    /** Uneven hosts: in rank order, and mixed. */
    private static List<List<String>> placements(int ranks, boolean several) {
        IntFunction<List<String>> placement = kind -> IntStream.range(0, ranks)
                .mapToObj(rank -> "host" + (kind == 0 ? 0 : kind == 1 ? (int) Math.sqrt(rank) : rank * rank % 5))
                .toList();
        return several ? List.of(placement.apply(1), placement.apply(2)) : List.of(placement.apply(0));
    }

    @Test
    void theTableReachesTheLongFormsAtShrunkenThresholds() {
        Setup setup = SHRUNK.with("mpj.collective.ring.block", 100);
        for (String collective :
                List.of("bcast", "gather", "scatter", "allgather", "alltoall", "reduce", "allreduce")) {
            setup = setup.with("mpj.collective." + collective + ".short", 16);
        }
        Mpj.Body body = comm -> {
            for (int count : new int[] {1, 4, 5, 90}) {
                new Model(comm, Mode.ASYNC, count, false).checkAll();
            }
        };
        setup.run(9, body);
        setup.run(placements(11, true).get(1), body);
    }

    @Test
    void anUnknownAlgorithmIsAnErrorThatListsTheKnownOnes() {
        assertThatThrownBy(() -> SHRUNK.with("mpj.collective.gather", "ring").run(1, Communicator::barrier))
                .hasMessage("mpj.collective.gather is \"ring\", but must be auto or one of [binomial, direct]");
    }
}
