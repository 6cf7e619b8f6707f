package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.rma.Window;

/** Windows in a job of real processes: their memory, their files and their traces. */
class WindowsTest {
    private static final long GIB = 1L << 30;

    @TempDir
    Path directory;

    private static void check(boolean condition, String what) {
        if (!condition) {
            throw new AssertionError(what);
        }
    }

    static final class Table {
        private static final int COUNT = 40_000;

        public static void main(String[] args) {
            Mpj.run(world -> {
                try (Window<long[]> table =
                        Window.allocate(world, Datatype.LONG, world.rank() == 0 ? 3 * GIB / 8 : 0)) {
                    check(table.isShared(0), "the table is shared");
                    for (long boundary : new long[] {GIB / 8, 2 * GIB / 8}) {
                        cross(world, table, boundary - COUNT / 2 - 1);
                    }
                    table.getAndAdd(1, 0, table.count(0) - 1);
                    table.fence();
                    check(table.getLong(0, table.count(0) - 1) == world.size(), "the last element");
                    long[] block = new long[1 << 20];
                    for (long at = 0; at < table.count(0); at += 16L * block.length) {
                        table.get(Buf.of(block), 0, at);
                    }
                    printLargeMappedFiles();
                }
            });
        }

        private static void cross(Communicator world, Window<long[]> table, long first) {
            long[] values = LongStream.range(first, first + COUNT).toArray();
            if (world.rank() == 1) {
                table.put(Buf.of(values), 0, first);
            }
            table.fence();
            table.accumulate(Buf.of(values), 0, first, Op.SUM);
            table.fence();
            long[] expected = LongStream.of(values)
                    .map(value -> value * (1 + world.size()))
                    .toArray();
            table.get(Buf.of(values), 0, first);
            check(Arrays.equals(values, expected), "a get");
            table.get(Buf.of(values), 0, first + COUNT - 1, Datatype.LONG.vector(COUNT, 1, -1));
            check(IntStream.range(0, COUNT).allMatch(i -> values[i] == expected[COUNT - 1 - i]), "a get backwards");
            if (world.rank() == 0) {
                check(
                        Arrays.equals(
                                table.local().slice(first, COUNT).pack(),
                                Buf.of(expected).pack()),
                        "the local part");
            }
        }

        /** Prints the device and the inode of each shared mapping of 1 GiB or more. */
        private static void printLargeMappedFiles() throws IOException {
            for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
                String[] fields = line.split("[ -]+", -1);
                if (line.contains(" rw-s ") && Long.parseLong(fields[1], 16) - Long.parseLong(fields[0], 16) >= GIB) {
                    System.out.println(fields[5] + " " + fields[6]);
                }
            }
        }
    }

    @Test
    @Tag("slow")
    @EnabledOnOs(OS.LINUX)
    void aTableOfThreeGibExistsOnceAndNeedsNoHeap() throws Exception {
        assumeTrue(Path.of("/dev/shm").toFile().getUsableSpace() > 4 * GIB, "/dev/shm is too small");
        List<String> files = Run.finish(3, Table.class, "-Xmx256m").succeeds();
        assertThat(files).hasSizeGreaterThanOrEqualTo(3).containsOnly(files.get(0));
    }

    /** Opens and closes windows in which rank 0 has so many MiB, and prints how many were shared. */
    static final class Loop {
        public static void main(String[] args) {
            long count = Long.parseLong(args[0]) << 17;
            Mpj.run(world -> {
                int shared = 0;
                for (int round = 0; round < Integer.parseInt(args[1]); round++) {
                    try (Window<long[]> window = Window.allocate(world, Datatype.LONG, world.rank() == 0 ? count : 0)) {
                        window.getAndAdd(1, 0, count - 1);
                        window.fence();
                        check(window.getLong(0, count - 1) == world.size(), "the sum");
                        shared += window.isShared(0) ? 1 : 0;
                    }
                }
                if (world.rank() == 1) {
                    System.out.println(shared);
                }
            });
        }
    }

    private Run loopIn64Mib(int mib, int rounds) throws Exception {
        return new SmallFilesystem(directory, "size=64m")
                .finish(Run.command(
                        3, Loop.class, "-Dmpj.shm.directory=" + directory, "-Xmx256m", "" + mib, "" + rounds));
    }

    @Test
    @Tag("slow")
    @EnabledOnOs(OS.LINUX)
    void aPartThatFindsNoRoomWarnsOnceAndUsesMessages() throws Exception {
        Run run = loopIn64Mib(100, 3);
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out().strip()).isEqualTo("0");
        assertThat(run.err().strip()).hasLineCount(1).contains("using messages instead of shared memory", "rank 0");
    }

    @Test
    @Tag("slow")
    @EnabledOnOs(OS.LINUX)
    void aPartThatFitsNowhereNamesTheLimit() throws Exception {
        Run run = loopIn64Mib(300, 1);
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("rank 0 has no shared memory for its 314572800 bytes", "MaxDirectMemorySize");
    }

    /** The first size leaves no room for a second window. The other is too small to cause a collection by itself. */
    @ParameterizedTest
    @CsvSource({"40, 15", "5, 40"})
    @Tag("slow")
    @EnabledOnOs(OS.LINUX)
    void closedWindowsMakeRoomForTheNext(int mib, int rounds) throws Exception {
        assertThat(loopIn64Mib(mib, rounds).succeeds()).containsExactly("" + rounds);
    }

    /** Two origins send to one target as fast as they can. */
    static final class Flood {
        public static void main(String[] args) {
            Mpj.run(world -> {
                long[] mine = new long[1 << 17];
                Buf<long[]> all = Buf.of(new long[mine.length]);
                Buf<long[]> one = Buf.of(new long[] {1});
                Buf<long[]> seen = Buf.of(new long[1]);
                try (Window<long[]> window = Window.over(world, Buf.of(mine))) {
                    for (int i = 0; i < (world.rank() == 0 ? 0 : 200_000); i++) {
                        window.iput(one, 0, world.rank());
                        window.iget(seen, 0, 3);
                        window.iaccumulate(one, 0, 0, Op.SUM);
                    }
                    for (int i = 0; i < (world.rank() == 0 ? 0 : 100); i++) {
                        window.igetAndAccumulate(all, all, 0, 0, Op.NO_OP);
                    }
                    world.barrier(); // a long wait in close would print a warning
                }
                check(mine[0] == (world.rank() == 0 ? 400_000 : 0), "the sum");
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    @Tag("slow")
    void aMillionDroppedRequestsFitInASmallHeap(String transport) throws Exception {
        Run.finish(3, Flood.class, "-Xmx32m", "--transport=" + transport).succeeds();
    }

    static final class Holds {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Window<long[]> window = Window.allocate(world, Datatype.LONG, 1 << 16);
                check(window.isShared(1 - world.rank()), "the window is shared");
                window.lock(1 - world.rank());
                System.out.println("rank " + ProcessHandle.current().pid());
                Buf<long[]> data = Buf.of(new long[1 << 16]);
                while (true) {
                    window.accumulate(data, 0, 0, Op.SUM);
                }
            });
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aRankThatIsKilledInAnAccumulateEndsTheJobAndLeavesNoFile() throws Exception {
        try (Run run = Run.start(2, Holds.class, "-Dmpj.shm.directory=" + directory)) {
            long pid = Long.parseLong(run.awaitLines("rank ", 2).get(0));
            run.noteProcesses().stream()
                    .filter(process -> process.pid() == pid)
                    .forEach(ProcessHandle::destroyForcibly);
            assertThat(run.exitCodeWithin(Run.PROMISE)).as(run.err()).isEqualTo(128 + 9);
            run.awaitNoProcess(Run.PROMISE);
            assertThat(directory).isEmptyDirectory();
        }
    }

    static final class Traced {
        public static void main(String[] args) {
            Mpj.run(world -> {
                try (Window<long[]> window = Window.allocate(world, Datatype.LONG, 2)) {
                    window.setName("table");
                    int peer = 1 - world.rank();
                    for (int round = 0; round < 3; round++) {
                        try (Window.Lock unused = window.lock(peer)) {
                            window.put(Buf.of(new long[1]), peer, 0);
                            window.iget(Buf.of(new long[1]), peer, 0);
                            window.getAndAdd(1, peer, 1);
                        }
                        window.fence();
                    }
                }
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    @Tag("slow")
    void aTraceHasTheCallsAndBothEndsOfEveryArrow(String transport) throws Exception {
        Path file = directory.resolve("run.json");
        Run run = Run.finish(2, Traced.class, "--trace=" + file, "--transport=" + transport);
        assertThat(run.exitCode()).as(run.err()).isZero();
        for (String call : List.of("lock", "put", "iget", "getAndAdd", "fence")) {
            assertThat(WatchTest.events(file, "B"))
                    .filteredOn(event -> event.get("name").getAsString().equals(call))
                    .as(call)
                    .hasSize(6)
                    .allMatch(event -> event.get("args").toString().contains("\"table\""));
        }
        assertThat(WatchTest.flows(file, "s").keySet())
                .isEqualTo(WatchTest.flows(file, "f").keySet());
    }
}
