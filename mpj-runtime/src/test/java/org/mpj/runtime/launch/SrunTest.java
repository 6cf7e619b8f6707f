package org.mpj.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.runtime.hosts.Host;

/** The variables are those that Slurm 22.05 and 24.11 set. {@code ClusterIT} checks what a real Slurm grants. */
class SrunTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM_GPUS_PER_TASK  | a100:1                     | --gpus-per-socket=1
            SLURM_TRES_PER_TASK  | cpu=2,gres/gpu:a100=1      | --gpus-per-socket=1
            SLURM_TRES_PER_TASK  | cpu:2,gres:gpu:1           | --gpus-per-socket=1
            SLURM_NTASKS_PER_GPU | 2                          | --gpus-per-socket=1
            SLURM_GPUS           | 10                         | --gpus-per-socket=1
            SLURM_TRES_PER_TASK  | gres/shard=2,gres/disk=1G  | --gres=shard:6,disk:3G
            SLURM_TRES_PER_TASK  | cpu=2                      | ''
            SLURM_GPUS_PER_TASK  | 0                          | ''
            SLURM_GPUS_PER_NODE  | 2                          | ''
            SLURM_CPUS_PER_GPU   | 2                          | ''
            """)
    void aRequestForEachTaskBecomesOneForTheNode(String variable, String value, String option) {
        List<String> command = new Srun(
                        Map.of("SLURM_JOB_NODELIST", "a,b", "SLURM_TASKS_PER_NODE", "4,3", variable, value))
                .command(Host.named("b"));

        assertThat(Srun.isWithheld(variable)).isTrue();
        assertThat(String.join(" ", command))
                .endsWith(("--quiet " + option).strip() + " /usr/bin/env " + variable + "=" + value);
    }

    @Test
    void aNodeIsEnteredInItsOwnComponent() {
        Srun srun = new Srun(Map.of(
                "SLURM_HET_SIZE", "2",
                "SLURM_JOB_NODELIST", "a",
                "SLURM_JOB_NODELIST_HET_GROUP_0", "a",
                "SLURM_JOB_NODELIST_HET_GROUP_1", "b",
                "SLURM_GPUS_PER_TASK_HET_GROUP_1", "1"));

        assertThat(srun.command(Host.named("a"))).contains("--het-group=0").doesNotContain("--gpus-per-socket=1");
        assertThat(srun.command(Host.named("b"))).contains("--het-group=1", "--gpus-per-socket=1");
    }
}
