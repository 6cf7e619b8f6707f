package org.mpj.suite;

import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.ExactSum;
import org.mpj.MpjException;

/** An exact sum over ranks is the one that a single rank finds. */
class ExactAllreduceTest {
    private static final List<double[]> TERMS = List.of(
            new Random(1).doubles(5000, -1, 1).toArray(),
            new double[] {},
            new double[] {-0.0, -0.0},
            new double[] {-0.0, 0.0},
            new double[] {1, 0x1p-53, Double.MIN_VALUE},
            new double[] {MAX_VALUE, -MAX_VALUE, MAX_VALUE, -MAX_VALUE, -Double.MIN_VALUE},
            new double[] {MAX_VALUE, MAX_VALUE},
            new double[] {POSITIVE_INFINITY, 1, POSITIVE_INFINITY},
            new double[] {POSITIVE_INFINITY, NEGATIVE_INFINITY},
            new double[] {1, Double.NaN});

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void anyNumberOfRanksGivesTheSameBitsAndLeavesItsArgument(int ranks) {
        Wire.MEMORY.world().run(ranks, comm -> {
            for (double[] terms : TERMS) {
                ExactSum mine = new ExactSum();
                for (int i = comm.rank(); i < terms.length; i += ranks) {
                    mine.add(terms[i]);
                }
                Double before = mine.value();
                Double expected = new ExactSum().add(Buf.of(terms)).value();
                assertThat((Double) comm.allreduce(mine)).isEqualTo(expected);
                assertThat((Double) mine.value()).isEqualTo(before);
            }
        });
    }

    @Test
    @SuppressWarnings("NullAway")
    void aNullIsRefusedAsInAnyCollective() {
        Wire.MEMORY.world().run(2, comm -> {
            assertThatThrownBy(() -> comm.allreduce(null))
                    .isInstanceOf(NullPointerException.class)
                    .hasMessageEndingWith("allreduce on \"world\": the sum is null");
            assertThat(comm.allreduce(new ExactSum().add(1))).isEqualTo(2);

            assertThatThrownBy(() -> comm.allreduce(comm.rank() == 0 ? null : new ExactSum()))
                    .isInstanceOf(comm.rank() == 0 ? NullPointerException.class : MpjException.class)
                    .hasMessageContaining("the sum is null");
            // Had rank 0 left already, that would be the other rank's error.
            comm.sendrecv(Samples.NOTHING, 1 - comm.rank(), 0, Samples.NOTHING, 1 - comm.rank(), 0);
        });
    }
}
