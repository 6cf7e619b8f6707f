package org.mpj.suite;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.IntBuffer;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.io.ParallelFile;

/** A mistake in one rank's collective call of a file is an error on every rank, and shifts no later call. */
class FileMistakesTest {
    private static final Map<String, Consumer<ParallelFile>> CALLS = Map.of(
            "sync", ParallelFile::sync,
            "setSize", file -> file.setSize(64),
            "readAll", file -> file.readAll(Samples.of(0)),
            "readAtAll", file -> file.readAtAll(0, Samples.of(0)),
            "writeAll", file -> file.writeAll(Samples.of(-1)),
            "writeAtAll", file -> file.writeAtAll(0, Samples.of(-1)));

    @TempDir
    Path folder;

    private ParallelFile open(Communicator comm) {
        return ParallelFile.open(comm, folder.resolve("data"), CREATE, READ, WRITE);
    }

    /** Also that the failed call has changed neither the file's size nor the position. */
    private static void assertInStep(Communicator comm, ParallelFile file, int value) {
        assertThat(file.position()).isZero();
        file.writeAtAll(4L * comm.rank(), Samples.of(value + comm.rank()));
        int[] all = new int[4];
        file.readAtAll(0, Buf.of(all));
        assertThat(all).containsExactly(value, value + 1, value + 2, 0);
        assertThat(file.size()).isEqualTo(12);
    }

    @Test
    @SuppressWarnings("NullAway")
    void aRefusalOnOneRankIsAnErrorOnAll() {
        List<Map.Entry<String, Consumer<ParallelFile>>> refused = List.of(
                Map.entry("setSize", file -> file.setSize(-1)),
                Map.entry("writeAtAll", file -> file.writeAtAll(-4, Samples.of(0))),
                Map.entry("writeAtAll", file -> file.writeAtAll(Long.MAX_VALUE - 8, Samples.of(0))),
                Map.entry("writeAll", file -> file.writeAll(null)),
                Map.entry("readAtAll", file -> file.readAtAll(-4, Samples.of(0))),
                Map.entry(
                        "readAll",
                        file -> file.readAll(Buf.of(IntBuffer.allocate(1).asReadOnlyBuffer()))));
        Wire.MEMORY.world().run(3, comm -> {
            try (ParallelFile file = open(comm)) {
                for (int i = 0; i < 3 * refused.size(); i++) {
                    int culprit = i % 3;
                    Map.Entry<String, Consumer<ParallelFile>> call = refused.get(i / 3);
                    if (comm.rank() == culprit) {
                        assertThatThrownBy(() -> call.getValue().accept(file)).isNotInstanceOf(MpjException.class);
                    } else {
                        assertThatThrownBy(() -> CALLS.get(call.getKey()).accept(file))
                                .isInstanceOf(MpjException.class)
                                .hasMessageContaining("it failed on rank " + culprit);
                    }
                    assertInStep(comm, file, 10 * i);
                }
            }
        });
    }

    @Test
    @SuppressWarnings("NullAway")
    void aRefusedOpeningLeavesTheCommunicatorInStep() {
        Wire.MEMORY.world().run(3, comm -> {
            Path path = folder.resolve("data");
            assertThatThrownBy(() -> ParallelFile.open(comm, comm.rank() == 1 ? null : path, CREATE, WRITE))
                    .hasMessageEndingWith("path");
            OpenOption create = comm.rank() == 2 ? null : CREATE;
            assertThatThrownBy(() -> ParallelFile.open(comm, path, create, WRITE))
                    .isInstanceOf(comm.rank() == 2 ? NullPointerException.class : MpjException.class);
            assertThat(path).doesNotExist();
            assertThat(comm.allgather(comm.rank())).containsExactly(0, 1, 2);
        });
    }

    @Test
    void anyTwoDifferentMethodsFailWithBothNames() {
        List<String> names = CALLS.keySet().stream().sorted().toList();
        Wire.MEMORY.world().run(3, comm -> {
            try (ParallelFile file = open(comm)) {
                int value = 0;
                for (String odd : names) {
                    for (String usual :
                            names.stream().filter(name -> !name.equals(odd)).toList()) {
                        assertThatThrownBy(() -> CALLS.getOrDefault(comm.rank() == 1 ? odd : usual, any -> {})
                                        .accept(file))
                                .isInstanceOf(MpjException.class)
                                .hasMessageContainingAll("rank 1 called " + odd, " called " + usual);
                        assertInStep(comm, file, value += 10);
                    }
                }
            }
        });
    }

    /** Returns once the call is waiting for the other rank. */
    private static FutureTask<Throwable> startWaiting(Runnable call) {
        FutureTask<Throwable> task = new FutureTask<>(() -> catchThrowable(call::run));
        Thread thread = new Thread(task);
        thread.start();
        while (!task.isDone()
                && List.of(thread.getStackTrace()).stream()
                        .noneMatch(frame -> frame.getMethodName().equals("allreduce"))) {
            Thread.onSpinWait();
        }
        return task;
    }

    @Test
    void aSecondThreadIsRefusedAndEndsTheCollectiveCallsOnAllRanks() {
        Wire.MEMORY.world().run(2, comm -> {
            try (ParallelFile file = open(comm)) {
                Runnable write = () -> file.writeAtAll(4L * comm.rank(), Samples.of(1));
                Throwable first;
                if (comm.rank() == 0) {
                    FutureTask<Throwable> waiting = startWaiting(write);
                    assertThatThrownBy(write::run)
                            .isInstanceOf(IllegalStateException.class)
                            .hasMessageContaining("open the file once for each thread");
                    comm.barrier();
                    first = waiting.get();
                } else {
                    comm.barrier();
                    first = catchThrowable(write::run);
                    assertThatThrownBy(write::run).hasMessageContaining("two threads of rank 0");
                }
                assertThat(first).isInstanceOf(MpjException.class).hasMessageContaining("two threads of rank 0");
                assertThatThrownBy(file::sync).hasMessageContaining("two threads of rank 0");
            }
            try (ParallelFile again = open(comm)) {
                again.sync();
            }
        });
    }

    @Test
    void aCollectiveCallThatWaitsHoldsUpNoIndependentOne() {
        Wire.MEMORY.world().run(2, comm -> {
            try (ParallelFile file = open(comm)) {
                file.setView(0, Datatype.INT);
                Runnable write = () -> file.writeAtAll(4L * comm.rank(), Samples.of(comm.rank() + 1));
                if (comm.rank() == 0) {
                    FutureTask<Throwable> waiting = startWaiting(write);
                    file.writeAt(8, Samples.of(3));
                    assertThat(file.end()).isEqualTo(12);
                    comm.barrier();
                    assertThat(waiting.get()).isNull();
                } else {
                    comm.barrier();
                    write.run();
                }
                int[] all = new int[3];
                file.readAt(0, Buf.of(all));
                assertThat(all).containsExactly(1, 2, 3);
            }
        });
    }
}
