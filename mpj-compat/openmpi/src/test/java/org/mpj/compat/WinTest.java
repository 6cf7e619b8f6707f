package org.mpj.compat;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.compat.OpenMpiTest.assertFails;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;
import mpi.Win;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Open MPI's {@code Win}, on three ranks in real JVMs. */
class WinTest {
    private static final int RANKS = 3;

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    void windowsOfEveryKindMoveDataAndRefuseMistakes(String transport, @TempDir Path folder) throws Exception {
        assertThat(Jobs.run(
                        folder,
                        "--api",
                        "openmpi",
                        "--transport",
                        transport,
                        "-np",
                        "" + RANKS,
                        Program.class.getName()))
                .isEqualTo("0");
    }

    private static IntBuffer ints(int... values) {
        return MPI.newIntBuffer(values.length).put(values);
    }

    private static int[] contents(IntBuffer buffer) {
        return IntStream.range(0, buffer.capacity()).map(buffer::get).toArray();
    }

    static final class Program {
        private final Intracomm world = MPI.COMM_WORLD;
        private final int rank;
        private final int next;
        private final int previous;

        private Program(int rank) {
            this.rank = rank;
            this.next = (rank + 1) % RANKS;
            this.previous = (rank + RANKS - 1) % RANKS;
        }

        public static void main(String[] args) throws Exception {
            MPI.Init(args);
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            Program program = new Program(MPI.COMM_WORLD.getRank());
            program.displacementsCountTheTargetsUnit();
            program.datatypesAtBothEnds();
            program.dataMayEndWithinAnItem();
            program.structsAndComplexNumbersMayEndWithinAnItem();
            program.aFetchMayCombineFewerValuesThanItReads();
            program.anEmptyCallReachesNoMemory();
            program.anInterruptedLockAllHoldsNoLock();
            program.postAndStart();
            for (int flavor : new int[] {Win.FLAVOR_PRIVATE, Win.FLAVOR_SHARED}) {
                program.locksAndAtomics(new Win(3, 1, MPI.INFO_NULL, MPI.COMM_WORLD, MPI.newLongBuffer(0), flavor));
            }
            program.locksAndAtomics(new Win(MPI.newLongBuffer(3), 3, 1, MPI.INFO_NULL, MPI.COMM_WORLD));
            program.dynamic();
            program.attributesNamesAndHints();
            program.refusedWindows();
            program.refusedTransfers();
            program.refusedEpochs();
            program.open(ints(0)); // Finalize must cope with a window that is not freed
            MPI.Finalize();
        }

        private Win open(IntBuffer memory) throws MPIException {
            Win win = new Win(memory, memory.capacity(), 1, MPI.INFO_NULL, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            return win;
        }

        private void displacementsCountTheTargetsUnit() throws MPIException {
            IntBuffer memory = ints(-1, -1, -1, -1);
            Win win = new Win(memory, 4, rank + 1, MPI.INFO_NULL, world);
            win.fence(MPI.MODE_NOPRECEDE);
            win.put(ints(rank), 1, MPI.INT, next, 1, 1, MPI.INT);
            win.put(ints(99), 1, MPI.INT, MPI.PROC_NULL, 0, 1, MPI.INT);
            win.fence(MPI.MODE_NOSUCCEED);
            int[] expected = {-1, -1, -1, -1};
            expected[rank + 1] = previous;
            assertThat(contents(memory)).isEqualTo(expected);
            win.free();
        }

        private void datatypesAtBothEnds() throws MPIException {
            IntBuffer memory = MPI.newIntBuffer(6);
            Datatype everyOther = Datatype.createVector(3, 1, 2, MPI.INT);
            Win win = open(memory);
            win.fence(0);
            win.put(ints(1, 2, 3), 3, MPI.INT, next, 0, 1, everyOther);
            for (int target = 0; target < RANKS; target++) {
                win.accumulate(ints(10, 0, 20, 0, 30), 1, everyOther, target, 1, 1, everyOther, MPI.SUM);
            }
            win.fence(0);
            assertThat(contents(memory)).containsExactly(1, 30, 2, 60, 3, 90);
            IntBuffer roomy = ints(-1, -1, -1, -1);
            win.get(roomy, 4, MPI.INT, previous, 1, 1, everyOther);
            win.fence(0);
            assertThat(contents(roomy)).containsExactly(30, 60, 90, -1);
            win.free();

            ByteBuffer best = MPI.newByteBuffer(MPI.doubleInt.getExtent());
            ByteBuffer bid = MPI.newByteBuffer(best.capacity());
            DoubleInt.Data own = MPI.doubleInt.getData(bid);
            own.putValue(rank == 1 ? 2.5 : 1.5);
            own.putIndex(rank);
            DoubleBuffer product = MPI.newDoubleBuffer(2).put(0, 1);
            Win pairs = new Win(best, best.capacity(), 1, MPI.INFO_NULL, world);
            Win complex = new Win(product, 2, 1, MPI.INFO_NULL, world);
            pairs.fence(0);
            complex.fence(0);
            pairs.accumulate(bid, 1, MPI.DOUBLE_INT, 0, 0, 1, MPI.DOUBLE_INT, MPI.MAXLOC);
            complex.accumulate(
                    MPI.newDoubleBuffer(2).put(1, 2), 1, MPI.DOUBLE_COMPLEX, 0, 0, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
            pairs.fence(0);
            complex.fence(0);
            if (rank == 0) {
                DoubleInt.Data winner = MPI.doubleInt.getData(best);
                assertThat(winner.getValue()).isEqualTo(2.5);
                assertThat(winner.getIndex()).isEqualTo(1);
                assertThat(product.get(1)).isEqualTo(-8);
            }
            pairs.free();
            complex.free();
        }

        private void dataMayEndWithinAnItem() throws MPIException {
            IntBuffer memory = MPI.newIntBuffer(8);
            Datatype spread = Datatype.createVector(3, 1, 2, MPI.INT);
            Win win = open(memory);
            win.fence(0);
            win.put(ints(1, 2, 3, 4, 5), 5, MPI.INT, next, 0, 2, spread);
            win.fence(0);
            win.accumulate(ints(10, 20), 2, MPI.INT, next, 0, 1, spread, MPI.SUM);
            win.fence(0);
            assertThat(contents(memory)).containsExactly(11, 0, 22, 0, 3, 4, 0, 5);
            IntBuffer into = ints(-1, -1, -1, -1, -1);
            win.get(into, 1, spread, next, 4, 2, MPI.INT);
            win.free();
            assertThat(contents(into)).containsExactly(3, -1, 4, -1, -1);
        }

        private void structsAndComplexNumbersMayEndWithinAnItem() throws MPIException {
            Datatype triple = Datatype.createStruct(
                    new int[] {1, 1, 1}, new int[] {8, 0, 4}, new Datatype[] {MPI.LONG, MPI.INT, MPI.FLOAT});
            Datatype pair =
                    Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.LONG, MPI.INT});
            ByteBuffer record = MPI.newByteBuffer(16).putFloat(4, 0.5f);
            DoubleBuffer numbers = MPI.newDoubleBuffer(6).put(1, 1).put(4, 3);
            Win records = new Win(record, 16, 1, MPI.INFO_NULL, world);
            Win complex = new Win(numbers, 6, 1, MPI.INFO_NULL, world);
            records.fence(0);
            complex.fence(0);
            records.put(MPI.newByteBuffer(12).putLong(7).putInt(9), 1, pair, next, 0, 1, triple);
            Datatype spread = Datatype.createVector(3, 1, 2, MPI.DOUBLE_COMPLEX);
            DoubleBuffer twiceI = MPI.newDoubleBuffer(4).put(1, 2).put(3, 2);
            complex.accumulate(twiceI, 2, MPI.DOUBLE_COMPLEX, next, 0, 1, spread, MPI.PROD);
            records.fence(0);
            complex.fence(0);
            assertThat(new double[] {record.getLong(8), record.getInt(0), record.getFloat(4)})
                    .containsExactly(7, 9, 0.5);
            assertThat(new double[] {numbers.get(0), numbers.get(5)}).containsExactly(-2, 6);
            world.barrier();

            Datatype two = Datatype.createStruct(new int[] {2}, new int[] {0}, new Datatype[] {MPI.DOUBLE_COMPLEX});
            DoubleBuffer old = MPI.newDoubleBuffer(4);
            complex.getAccumulate(twiceI, 1, MPI.DOUBLE_COMPLEX, old, 1, two, next, 0, 1, two, MPI.PROD);
            complex.fence(0);
            assertThat(new double[] {old.get(0), numbers.get(1)}).containsExactly(-2, -4);
            records.free();
            complex.free();
        }

        private void aFetchMayCombineFewerValuesThanItReads() throws MPIException {
            IntBuffer memory = ints(1, 2, 3);
            IntBuffer old = ints(0, 0, 0);
            Win win = open(memory);
            win.lock(MPI.LOCK_SHARED, next, 0);
            win.rGetAccumulate(ints(10), 1, MPI.INT, old, 3, MPI.INT, next, 0, 3, MPI.INT, MPI.SUM)
                    .waitFor();
            assertThat(contents(old)).containsExactly(1, 2, 3);
            win.getAccumulate(ints(), 0, MPI.INT, old, 3, MPI.INT, next, 0, 3, MPI.INT, MPI.SUM);
            win.unlock(next);
            assertThat(contents(old)).containsExactly(11, 2, 3);
            win.free();
            assertThat(contents(memory)).containsExactly(11, 2, 3);
        }

        private void anEmptyCallReachesNoMemory() throws MPIException {
            Win win = open(ints());
            win.post(MPI.GROUP_EMPTY, 0);
            win.start(MPI.GROUP_EMPTY, 0);
            win.complete();
            assertThat(win.test()).isTrue();
            win.fence(0);
            win.put(ints(), 0, MPI.INT, next, 5, 0, MPI.INT);
            win.put(ints(), 0, MPI.INT, next, 5, 1, MPI.INT);
            win.get(ints(), 0, MPI.INT, next, 5, 0, MPI.INT);
            win.accumulate(ints(), 0, MPI.INT, next, 5, 0, MPI.INT, MPI.SUM);
            win.getAccumulate(ints(), 0, MPI.INT, ints(), 0, MPI.INT, next, 5, 0, MPI.INT, MPI.SUM);
            win.free();
        }

        private void anInterruptedLockAllHoldsNoLock() throws MPIException {
            Win win = open(ints(0));
            if (rank == 1) {
                win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
            }
            world.barrier();
            if (rank == 0) {
                CompletableFuture.delayedExecutor(200, MILLISECONDS).execute(Thread.currentThread()::interrupt);
                assertThatThrownBy(() -> win.lockAll(0)).isInstanceOf(MPIException.class);
                assertThat(Thread.interrupted()).isTrue();
            }
            world.barrier();
            if (rank == 1) {
                win.unlock(1);
            }
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            win.unlock(0);
            win.free();
        }

        /** The window's ranks are the reverse of those of the world, whose groups name the peers. */
        private void postAndStart() throws MPIException {
            IntBuffer memory = ints(-1);
            Intracomm reversed = world.split(0, -rank);
            Win win = new Win(memory, 1, 1, MPI.INFO_NULL, reversed);
            assertThat(Group.compare(win.getGroup(), reversed.getGroup())).isEqualTo(MPI.IDENT);
            reversed.free();
            for (int round = 0; round < 2; round++) {
                win.post(world.getGroup().incl(new int[] {previous}), 0);
                assertThat(win.test()).isFalse();
                world.barrier();
                win.start(world.getGroup().incl(new int[] {next}), 0);
                win.put(ints(10 * round + rank), 1, MPI.INT, RANKS - 1 - next, 0, 1, MPI.INT);
                win.complete();
                if (round == 0) {
                    win.waitFor();
                } else {
                    while (!win.test()) {
                        Thread.onSpinWait();
                    }
                }
                assertThat(memory.get(0)).isEqualTo(10 * round + previous);
            }
            win.free();
        }

        private void locksAndAtomics(Win win) throws MPIException {
            int turns = 20;
            LongBuffer value = MPI.newLongBuffer(1);
            LongBuffer old = MPI.newLongBuffer(1);
            for (int turn = 0; turn < turns; turn++) {
                win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
                win.rGet(value, 1, MPI.LONG, 1, 0, 1, MPI.LONG).waitFor();
                win.put(value.put(0, value.get(0) + 1), 1, MPI.LONG, 1, 0, 1, MPI.LONG);
                win.unlock(1);
            }
            world.barrier();

            win.lockAll(0);
            win.fetchAndOp(value.put(0, 1), old, MPI.LONG, 1, 1, MPI.SUM);
            win.flushLocal(1);
            long[] tickets = new long[RANKS];
            world.allGather(old, 1, MPI.LONG, tickets, 1, MPI.LONG);
            assertThat(tickets).containsExactlyInAnyOrder(0, 1, 2);
            win.compareAndSwap(value.put(0, 100 + rank), MPI.newLongBuffer(1), old, MPI.LONG, 1, 2);
            win.flushAll();
            int[] winners = {old.get(0) == 0 ? 1 : 0};
            world.allReduce(winners, 1, MPI.INT, MPI.SUM);
            assertThat(winners).containsExactly(1);
            win.unlockAll();

            win.lock(MPI.LOCK_SHARED, 1, MPI.MODE_NOCHECK);
            LongBuffer all = MPI.newLongBuffer(3);
            win.getAccumulate(null, 0, MPI.DATATYPE_NULL, all, 3, MPI.LONG, 1, 0, 3, MPI.LONG, MPI.NO_OP);
            win.unlock(1);
            assertThat(all.get(0)).isEqualTo((long) RANKS * turns);
            assertThat(all.get(2)).isBetween(100L, 102L);
            world.barrier();

            win.lock(MPI.LOCK_SHARED, next, 0);
            Request.waitAll(new Request[] {
                win.rAccumulate(MPI.newLongBuffer(1).put(0, 7), 1, MPI.LONG, next, 0, 1, MPI.LONG, MPI.REPLACE),
                win.rGetAccumulate(value, 1, MPI.LONG, old, 1, MPI.LONG, next, 0, 1, MPI.LONG, MPI.REPLACE)
            });
            assertThat(old.get(0)).isEqualTo(7);
            win.sync();
            win.unlock(next);
            win.free();
        }

        private void dynamic() throws MPIException {
            Win win = new Win(MPI.INFO_NULL, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            IntBuffer first = MPI.newIntBuffer(3);
            IntBuffer second = MPI.newIntBuffer(1);
            win.attach(first, 3);
            win.attach(second, 1);
            assertFails(MPI.ERR_RMA_ATTACH, () -> win.attach(first, 1));
            win.fence(0);
            win.put(ints(1), 1, MPI.INT, next, 8, 1, MPI.INT);
            win.put(ints(2), 1, MPI.INT, next, 16, 1, MPI.INT);
            win.fence(0);
            assertThat(contents(first)).containsExactly(0, 0, 1);
            assertThat(contents(second)).containsExactly(2);

            win.detach(first);
            assertFails(MPI.ERR_BASE, () -> win.detach(first));
            win.fence(0);
            assertFails(MPI.ERR_RMA_RANGE, () -> win.put(ints(3), 1, MPI.INT, rank, 0, 1, MPI.INT));
            assertFails(
                    MPI.ERR_RMA_RANGE,
                    () -> win.rPut(ints(3), 1, MPI.INT, next, 0, 1, MPI.INT).waitFor());
            win.put(ints(3), 1, MPI.INT, next, 0, 1, MPI.INT);
            assertFails(MPI.ERR_RMA_RANGE, () -> win.fence(0));
            assertThat(contents(first)).containsExactly(0, 0, 1);
            win.free();
        }

        private void attributesNamesAndHints() throws MPIException {
            Info hints = new Info();
            hints.set("no_locks", "true");
            Win win = new Win(MPI.newDoubleBuffer(9), 5, 2, hints, world);
            hints.free();
            assertThat(win.getAttr(MPI.WIN_SIZE)).isEqualTo(40);
            assertThat(win.getAttr(MPI.WIN_DISP_UNIT)).isEqualTo(16);
            assertThat(win.getAttr(MPI.WIN_BASE)).isInstanceOf(Long.class);
            assertThat(win.getErrhandler()).isSameAs(MPI.ERRORS_ARE_FATAL);
            win.setErrhandler(MPI.ERRORS_RETURN);
            win.callErrhandler(MPI.ERR_WIN);

            int key = Win.createKeyval();
            win.setAttr(key, "kept");
            assertThat(win.getAttr(key)).isEqualTo("kept");
            win.deleteAttr(key);
            assertThat(win.getAttr(key)).isNull();
            Win.freeKeyval(key);
            assertFails(MPI.ERR_KEYVAL, () -> win.getAttr(key));
            assertFails(MPI.ERR_KEYVAL, () -> win.setAttr(MPI.WIN_SIZE, 1));

            assertThat(win.getName()).isEmpty();
            win.setName("grid");
            assertThat(win.getName()).isEqualTo("grid");

            assertFails(MPI.ERR_RMA_SYNC, () -> win.lockAll(0));
            Info changed = win.getInfo();
            changed.set("no_locks", "false");
            win.setInfo(changed);
            win.lockAll(0);
            win.unlockAll();
            win.free();
            assertFails(MPI.ERR_WIN, win::free);
        }

        private void refusedWindows() {
            assertFails(MPI.ERR_SIZE, () -> new Win(ints(0), -1, 1, MPI.INFO_NULL, world.dup()));
            assertFails(MPI.ERR_DISP, () -> new Win(ints(0), 1, 0, MPI.INFO_NULL, world.dup()));
            assertFails(MPI.ERR_RMA_FLAVOR, () -> new Win(1, 1, MPI.INFO_NULL, world.dup(), ints(), 2));
            assertFails(MPI.ERR_OP, () -> world.dup().allReduce(new int[1], 1, MPI.INT, MPI.REPLACE));
        }

        private void refusedTransfers() throws MPIException {
            IntBuffer memory = ints(5, 6);
            IntBuffer two = ints(1, 2);
            Op own = new Op(new UserFunction() {}, true);
            Win win = new Win(memory, 100, 1, MPI.INFO_NULL, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            win.fence(0);
            assertFails(MPI.ERR_RMA_RANGE, () -> win.put(two, 2, MPI.INT, next, 1, 2, MPI.INT));
            assertFails(MPI.ERR_BUFFER, () -> win.put(ints(1), 2, MPI.INT, next, 0, 2, MPI.INT));
            assertFails(MPI.ERR_BUFFER, () -> win.get(ints(1), 2, MPI.INT, next, 0, 2, MPI.INT));
            assertFails(MPI.ERR_TYPE, () -> win.put(two, 1, MPI.INT, next, 0, 1, MPI.LONG));
            assertFails(MPI.ERR_RANK, () -> win.put(two, 1, MPI.INT, RANKS, 0, 1, MPI.INT));
            assertFails(MPI.ERR_DISP, () -> win.put(two, 1, MPI.INT, next, -1, 1, MPI.INT));
            assertFails(MPI.ERR_COUNT, () -> win.get(two, 1, MPI.INT, next, 0, -1, MPI.INT));
            assertFails(MPI.ERR_TRUNCATE, () -> win.put(two, 2, MPI.INT, next, 0, 1, MPI.INT));
            assertFails(MPI.ERR_TRUNCATE, () -> win.get(two, 1, MPI.INT, next, 0, 2, MPI.INT));
            assertFails(MPI.ERR_TYPE, () -> win.put(two, 1, MPI.INT, next, 0, 1, MPI.FLOAT));
            assertFails(MPI.ERR_TYPE, () -> win.compareAndSwap(two, two, two, MPI.INT2, next, 0));
            assertFails(MPI.ERR_OP, () -> win.accumulate(two, 1, MPI.INT, next, 0, 1, MPI.INT, MPI.NO_OP));
            assertFails(MPI.ERR_OP, () -> win.accumulate(two, 1, MPI.INT, next, 0, 1, MPI.INT, own));
            assertFails(MPI.ERR_OP, () -> win.accumulate(two, 1, MPI.FLOAT, next, 0, 1, MPI.FLOAT, MPI.BAND));
            assertFails(MPI.ERR_RMA_FLAVOR, () -> win.attach(two, 2));
            win.free();
            assertThat(contents(memory)).containsExactly(5, 6);
        }

        private void refusedEpochs() throws MPIException {
            IntBuffer one = ints(1);
            Win win = open(ints(0));
            assertFails(MPI.ERR_RMA_SYNC, () -> win.put(one, 1, MPI.INT, next, 0, 1, MPI.INT));
            assertFails(MPI.ERR_RMA_SYNC, win::complete);
            assertFails(MPI.ERR_RMA_SYNC, win::waitFor);
            assertFails(MPI.ERR_RMA_SYNC, win::flushAll);
            assertFails(MPI.ERR_RMA_SYNC, () -> win.unlock(next));
            assertFails(MPI.ERR_LOCKTYPE, () -> win.lock(0, next, 0));
            assertFails(MPI.ERR_ASSERT, () -> win.fence(MPI.MODE_NOCHECK));
            win.lock(MPI.LOCK_SHARED, next, 0);
            assertFails(MPI.ERR_RMA_SYNC, () -> win.lock(MPI.LOCK_SHARED, next, 0));
            assertFails(MPI.ERR_RMA_SYNC, () -> win.get(one, 1, MPI.INT, previous, 0, 1, MPI.INT));
            assertFails(MPI.ERR_RMA_SYNC, win::unlockAll);
            assertFails(MPI.ERR_RMA_SYNC, () -> win.fence(0));
            assertFails(MPI.ERR_RMA_SYNC, win::free);
            win.unlock(next);
            win.free();

            Win alone = new Win(one, 1, 1, MPI.INFO_NULL, MPI.COMM_SELF);
            alone.setErrhandler(MPI.ERRORS_RETURN);
            assertFails(MPI.ERR_GROUP, () -> alone.post(world.getGroup(), 0));
            alone.free();
        }
    }
}
