package org.mpj.runtime.pmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.MpjException;

class ForeignLauncherTest {
    private static final Map<String, String> TWO_RANKS = Map.of("PMI_RANK", "0", "PMI_SIZE", "2");
    private static final String OPENING = "cmd=response_to_init rc=0\ncmd=my_kvsname kvsname=k\n";

    @ParameterizedTest
    @ValueSource(strings = {"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS", "PMI_SIZE", "PMIX_RANK"})
    void oneOfSeveralRanksNeverBecomesAWorldOfOne(String variable) {
        assertThatThrownBy(() -> ForeignLauncher.join(Map.of(variable, "4")))
                .isInstanceOf(MpjException.class)
                .hasMessageStartingWith(variable + "=4");
    }

    @Test
    void aBatchScriptAndASingleTaskAreWorldsOfOne() {
        assertThat(ForeignLauncher.join(Map.of("SLURM_NTASKS", "8", "SLURM_PROCID", "0", "SLURM_JOB_ID", "7")))
                .isEmpty();
        assertThat(ForeignLauncher.join(Map.of("SLURM_STEP_NUM_TASKS", "1", "PMIX_RANK", "0")))
                .isEmpty();
    }

    @Test
    void aDescriptorThatIsNotThereIsNamed() {
        assertThatThrownBy(() -> ForeignLauncher.join(Map.of("PMI_FD", "9999"))).hasMessageContaining("PMI_FD=9999");
    }

    @Property(seed = "1", tries = 300)
    void aDamagedAnswerIsAValueOrAnIoException(
            @ForAll @IntRange(max = 999) int place, @ForAll @Size(max = 4) byte[] garbage, @ForAll boolean cut) {
        byte[] script = (OPENING + "cmd=put_result rc=0\ncmd=barrier_out\n"
                        + "cmd=get_result rc=0 value=2a\n".repeat(2))
                .getBytes(StandardCharsets.US_ASCII);
        int at = place % (script.length - garbage.length);
        System.arraycopy(garbage, 0, script, at, garbage.length);
        Throwable thrown = catchThrowable(() -> new PmiClient(
                        new ByteArrayInputStream(script, 0, cut ? at : script.length),
                        OutputStream.nullOutputStream(),
                        TWO_RANKS,
                        false)
                .allgather("n", new byte[] {42}));
        assertThat(thrown instanceof IOException || (thrown == null && !cut))
                .as("%s", thrown)
                .isTrue();
    }

    @Test
    void theCpusOfARankAreCountedFromTheKernelsList() {
        assertThat(PmiRank.count("Cpus_allowed_list:\t0-3,8,10-11")).isEqualTo(7);
        assertThat(PmiRank.count("")).isZero();
    }
}
