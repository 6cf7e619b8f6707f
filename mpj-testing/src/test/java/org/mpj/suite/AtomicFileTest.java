package org.mpj.suite;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.io.ParallelFile;

/** A file's atomic mode. The ranks are threads here; the tests of Open MPI's {@code File} run it between processes. */
class AtomicFileTest {
    private static final Datatype<int[]> EVERY_OTHER_INT = Datatype.INT.resized(0, 8);
    private static final int VALUES = 200;

    @TempDir
    Path folder;

    private Path path() {
        return folder.resolve("data");
    }

    private static Buf<int[]> filledWith(int value) {
        int[] values = new int[VALUES];
        Arrays.fill(values, value);
        return Buf.of(values);
    }

    private static void assertHoldsOneWriteOrNothing(ParallelFile file) {
        int[] seen = new int[VALUES];
        assertThat(file.readAt(0, Buf.of(seen)).count(Datatype.INT)).isIn(0L, (long) VALUES);
        assertThat(IntStream.of(seen).distinct()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ext4", "nfs4"})
    void overlappingWritesOfManyPiecesNeverMix(String filesystem) {
        List<NfsClient> hosts = List.of(new NfsClient(filesystem), new NfsClient(filesystem));
        Wire.MEMORY.world().run(3, comm -> {
            Path path = filesystem.equals("ext4")
                    ? path()
                    : hosts.get(comm.rank() % 2).see(path());
            try (ParallelFile file = ParallelFile.open(comm, path, CREATE, READ, WRITE)) {
                file.setView(0, EVERY_OTHER_INT);
                file.setAtomic(true);
                for (int round = 1; round <= 8; round++) {
                    file.setSize(0);
                    assertThat(file.size()).isIn(0L, 8L * VALUES - 4);
                    assertHoldsOneWriteOrNothing(file);
                    file.writeAt(0, filledWith(10 * round + comm.rank()));
                    assertHoldsOneWriteOrNothing(file);
                    file.writeAtAll(0, filledWith(-10 * round - comm.rank()));
                    assertHoldsOneWriteOrNothing(file);
                }
            }
        });
        assertThat(hosts).allSatisfy(host -> assertThat(host.unlockedAccesses).hasValue(0));
    }

    @Test
    void oneLockCoversAWholeCallAndOutlastsInterrupts() {
        NfsClient host = new NfsClient("ext4");
        List<FileLock> held = new CopyOnWriteArrayList<>();
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, host.see(path()), CREATE, WRITE)) {
                file.setView(16, EVERY_OTHER_INT);
                file.setAtomic(true);
                Thread caller = Thread.currentThread();
                host.beforeAccess = lock -> {
                    held.add(requireNonNull(lock));
                    caller.interrupt();
                };
                file.writeAt(4, Samples.of(1, 2, 3));
                assertThat(Thread.interrupted()).isTrue();
            }
        });
        assertThat(held).hasSize(3).containsOnly(held.get(0));
        assertThat(List.of(held.get(0).position(), held.get(0).size())).containsExactly(24L, 20L);
    }

    @Test
    void theModeChangesOnEveryRankOrOnNone() {
        List<NfsClient> hosts = List.of(new NfsClient("lustre"), new NfsClient("lustre"));
        Wire.MEMORY.world().run(2, comm -> {
            NfsClient host = hosts.get(comm.rank());
            try (ParallelFile file = ParallelFile.open(comm, host.see(path()), CREATE, WRITE)) {
                assertThatThrownBy(() -> file.setAtomic(comm.rank() == 0)).isInstanceOf(IllegalArgumentException.class);
                host.refusesLocks = comm.rank() == 1;
                assertThatThrownBy(() -> file.setAtomic(true))
                        .isInstanceOf(MpjException.class)
                        .hasMessageContaining("atomic mode takes byte-range locks");
                assertThat(file.isAtomic()).isFalse();
                host.refusesLocks = false;
                file.setAtomic(true);
                assertThat(file.isAtomic()).isTrue();
                file.setAtomic(false);
                assertThat(file.isAtomic()).isFalse();
            }
        });
    }
}
