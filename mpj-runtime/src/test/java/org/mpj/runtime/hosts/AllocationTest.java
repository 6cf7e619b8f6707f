package org.mpj.runtime.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @Test
    void lsfGivesAListOrElseAHostfile(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("hosts"), "c\nc\nd\n").toString();
        assertThat(granted(Map.of("LSB_MCPU_HOSTS", "a 1 b 4 a 2 ", "LSB_DJOB_HOSTFILE", file)))
                .containsExactly("a:3", "b:4");
        assertThat(granted(Map.of("LSB_DJOB_HOSTFILE", file))).containsExactly("c:2", "d:1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' '         | LSB_MCPU_HOSTS is set, but empty
            a 2 b       | LSB_MCPU_HOSTS=a 2 b: the number of slots is missing after b
            a b 2       | the slots of a must be a whole number
            a 9999999   | the slots of a must be a whole number
            -a 2        | "-a" is not a host name
            a 0         | names no host that has a slot
            """)
    void aDamagedLsfListIsAnError(String list, String cause) {
        assertThatThrownBy(() -> Allocation.slots(Map.of("LSB_MCPU_HOSTS", list)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void gridEngineGivesALineForEachQueueOfAHost(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("pe_hostfile"), """
                a.example 2 all.q@a.example UNDEFINED
                b 4 all.q@b 0,0:0,1
                a.example 1 long.q@a.example <NULL>
                """);
        assertThat(granted(Map.of("PE_HOSTFILE", file.toString()))).containsExactly("a.example:3", "b:4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            b                   | line 1: the number of slots is missing after b
            b all.q@b UNDEFINED | line 1: the slots of b must be a whole number
            ''                  | names no host that has a slot
            """)
    void aDamagedGridEngineFileIsAnError(String text, String cause, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("pe_hostfile"), text);
        assertThatThrownBy(() -> Allocation.slots(Map.of("PE_HOSTFILE", file.toString())))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("PE_HOSTFILE=" + file, cause);
    }

    @Test
    void qrshNeedsAParallelEnvironmentThatControlsItsTasks() {
        assertThat(Allocation.qrsh(Map.of("PE_HOSTFILE", "file", "SGE_RSH_COMMAND", "builtin", "ARC", "none")))
                .hasValue(List.of("qrsh", "-inherit", "-V"));
        assertThat(Allocation.qrsh(Map.of("PE_HOSTFILE", "file"))).isEmpty();
        assertThat(Allocation.qrsh(Map.of("SGE_RSH_COMMAND", "builtin"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"OMPI_MCA_orte_default_hostfile, ' slots='", "I_MPI_HYDRA_HOST_FILE, :", "HYDRA_HOST_FILE, :"})
    void kubeflowGivesItsLauncherAHostfile(String variable, String separator, @TempDir Path folder) throws IOException {
        String file = Files.writeString(
                        folder.resolve("hostfile"),
                        "pi-launcher.pi.ns.svc" + separator + "2\npi-worker-0.pi.ns.svc" + separator + "2\n")
                .toString();
        assertThat(granted(Map.of("K_MPI_JOB_ROLE", "launcher", variable, file)))
                .containsExactly("localhost:2", "pi-worker-0.pi.ns.svc:2");
        assertThat(Allocation.slots(Map.of("K_MPI_JOB_ROLE", "worker", variable, file)))
                .isEmpty();
        assertThat(Allocation.slots(Map.of(variable, file))).isEmpty();
    }

    @Test
    void aKubeflowLauncherWithoutAHostfileIsAnError() {
        assertThatThrownBy(() -> Allocation.slots(Map.of("K_MPI_JOB_ROLE", "launcher")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("K_MPI_JOB_ROLE=launcher", "HYDRA_HOST_FILE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PBS_NODEFILE", "LSB_DJOB_HOSTFILE", "PE_HOSTFILE", "HYDRA_HOST_FILE"})
    void aVariableThatNamesNoFileIsAnError(String variable, @TempDir Path folder) {
        String file = folder.resolve("gone").toString();
        assertThatThrownBy(() -> Allocation.slots(Map.of("K_MPI_JOB_ROLE", "launcher", variable, file)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(variable, "cannot find the hostfile " + file);
        assertThatThrownBy(() -> Allocation.slots(Map.of("K_MPI_JOB_ROLE", "launcher", variable, "")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage(variable + " is set, but empty");
    }

    @ParameterizedTest
    @CsvSource({
        "PE_HOSTFILE, a 2, UTF-8",
        "PE_HOSTFILE, a 2, UTF-16LE",
        "HYDRA_HOST_FILE, a:2, UTF-8",
        "LSB_DJOB_HOSTFILE, a:2, UTF-16LE"
    })
    void aFileSavedOnWindowsReadsTheSame(String variable, String line, Charset charset, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), "\uFEFF" + line + "\r\n" + line + "\r\n", charset);
        assertThat(granted(Map.of("K_MPI_JOB_ROLE", "launcher", variable, file.toString())))
                .containsExactly("a:4");
    }

    private static List<String> granted(Map<String, String> variables) {
        return Slots.merged(Allocation.slots(variables).orElseThrow()).stream()
                .map(slots -> slots.host().name() + ":" + slots.count())
                .toList();
    }

    private static Map<String, String> slurm(String nodes, String tasks) {
        return Map.of("SLURM_JOB_NODELIST", nodes, "SLURM_TASKS_PER_NODE", tasks);
    }
}
