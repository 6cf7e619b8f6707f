package org.mpj.runtime.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c[1-2]               | c1 c2
            host-[001-002,014]   | host-001 host-002 host-014
            a1,b[2-3]            | a1 b2 b3
            n[9-10]              | n9 n10
            r[1-2]n[1-2].ib      | r1n1.ib r1n2.ib r2n1.ib r2n2.ib
            """)
    void slurmListsExpand(String list, String hosts) {
        assertThat(String.join(" ", SlurmLists.hosts(list))).isEqualTo(hosts);
    }

    @Test
    void aLongListKeepsItsWidth() {
        assertThat(SlurmLists.hosts("host[00001-10000]"))
                .hasSize(10_000)
                .startsWith("host00001")
                .endsWith("host10000");
    }

    @Test
    void slurmGivesHostsAndCounts() {
        assertThat(Allocation.slurmHosts(slurm("n[1-4]", ""))).hasSize(4);
        assertThat(Allocation.slots(slurm("n[1-4]", "2(x3),1")).orElseThrow())
                .map(slots -> slots.host().name() + ":" + slots.count())
                .containsExactly("n1:2", "n2:2", "n3:2", "n4:1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n[1-2                  | 1(x2)   | SLURM_JOB_NODELIST=n[1-2
            n[2-1]                 | 1(x2)   | runs backwards
            n[]                    | 1       | is not a range
            a,,b                   | 1(x2)   | is missing
            n[0-99999999999]       | 1       | more than
            n[0-9999][0-9999]      | 1       | more than
            n[1-2]                 | 1(x2    | SLURM_TASKS_PER_NODE=1(x2
            n[1-2]                 | 4       | has 2 hosts
            """)
    void whatCannotBeParsedIsAnError(String nodes, String tasks, String cause) {
        assertThatThrownBy(() -> Allocation.slots(slurm(nodes, tasks)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aHeterogeneousJobGivesTheSlotsOfAllItsComponents() {
        assertThat(Allocation.slots(heterogeneous("n[2-3]")).orElseThrow())
                .map(slots -> slots.host().name() + ":" + slots.count())
                .containsExactly("n1:1", "n2:4", "n3:4");
        assertThat(Allocation.slurmHosts(heterogeneous("n[2-3]")))
                .map(Host::name)
                .containsExactly("n1", "n2", "n3");
    }

    @Test
    void aNodeInTwoComponentsIsRefused() {
        assertThatThrownBy(() -> Allocation.slurmHosts(heterogeneous("n[1-2]")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("n1 is in two components");
    }

    private static Map<String, String> heterogeneous(String secondNodes) {
        Map<String, String> variables = new HashMap<>(slurm("n1", "1"));
        variables.put("SLURM_HET_SIZE", "2");
        slurm("n1", "1").forEach((name, value) -> variables.put(name + "_HET_GROUP_0", value));
        slurm(secondNodes, "4(x2)").forEach((name, value) -> variables.put(name + "_HET_GROUP_1", value));
        return variables;
    }

    @Test
    void pbsGivesAHostfile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("nodes"), "a\na\nb\n");
        Map<String, String> variables = Map.of("PBS_NODEFILE", file.toString());
        assertThat(Allocation.slurmHosts(variables)).isEmpty();
        assertThat(Slots.merged(Allocation.slots(variables).orElseThrow()))
                .map(Slots::count)
                .containsExactly(2, 1);
        assertThat(Allocation.slots(Map.of())).isEmpty();
    }

    private static Map<String, String> slurm(String nodes, String tasks) {
        return Map.of("SLURM_JOB_NODELIST", nodes, "SLURM_TASKS_PER_NODE", tasks);
    }
}
