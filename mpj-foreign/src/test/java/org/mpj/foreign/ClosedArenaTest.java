package org.mpj.foreign;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.SendMode;
import org.mpj.io.ParallelFile;
import org.mpj.testing.TestJob;

/** Rank 0 closes an arena whose memory a call needs. After each case, the communicator must still work. */
class ClosedArenaTest {
    /** In longs: one frame or slot, several eager frames, and a rendezvous. */
    private static final int[] COUNTS = {4, 12_000, 100_000};

    private static final int DATA = 1;
    private static final int SIGNAL = 2;

    private final Arena arenaOfBothRanks = Arena.ofShared();

    private enum View {
        SEGMENT,
        STRIDED,
        LONG_SEGMENT,
        NIO;

        Buf<long[]> allocate(Arena arena, int count) {
            return switch (this) {
                case SEGMENT -> Segments.buf(arena.allocate(8L * count), Datatype.LONG);
                case STRIDED ->
                    Segments.buf(arena.allocate(16L * count), Datatype.LONG)
                            .shaped(count, 2)
                            .box(new int[2], new int[] {count, 1});
                case LONG_SEGMENT ->
                    Segments.buf(Memory.sparseFile(3L << 30, arena), Datatype.LONG)
                            .slice(0, count);
                case NIO ->
                    Buf.of(arena.allocate(8L * count)
                            .asByteBuffer()
                            .order(ByteOrder.nativeOrder())
                            .asLongBuffer());
            };
        }
    }

    /** A rank's memory: {@code doomed} lies in the arena, and {@code sound} in an array. */
    private record Buffers(Arena arena, Buf<long[]> doomed, Buf<long[]> sound) {}

    private interface Case {
        void run(Communicator world, Buffers buffers) throws Exception;
    }

    private static Stream<DynamicTest> everywhere(int ranks, Case body) {
        return Stream.of(
                        TestJob.of(ranks),
                        TestJob.of(ranks).strict(),
                        TestJob.of(ranks).transport("auto"),
                        TestJob.of(ranks).transport("tcp"))
                .map(job -> DynamicTest.dynamicTest(job.toString(), () -> job.run(world -> runCases(world, body))));
    }

    private static void runCases(Communicator world, Case body) throws Exception {
        for (View view : View.values()) {
            for (int count : COUNTS) {
                Arena arena = Arena.ofShared();
                try {
                    body.run(world, new Buffers(arena, view.allocate(arena, count), Buf.of(new long[count])));
                    assertWorks(world);
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError(count + " longs as " + view + ": " + e.getMessage(), e);
                }
                if (arena.scope().isAlive()) {
                    arena.close();
                }
            }
        }
    }

    private static void assertWorks(Communicator world) {
        int next = (world.rank() + 1) % world.size();
        int previous = (world.rank() + world.size() - 1) % world.size();
        byte[] in = new byte[200_000];
        world.sendrecv(Buf.of(Memory.randomBytes(in.length, next)), next, DATA, Buf.of(in), previous, DATA);
        assertThat(in).isEqualTo(Memory.randomBytes(in.length, world.rank()));
        assertThat(world.allreduce(1, Op.SUM)).isEqualTo(world.size());
    }

    private static void failsWithTheCause(ThrowingCallable call) {
        assertHasTheCause(catchThrowable(call));
    }

    private static void assertHasTheCause(Throwable thrown) {
        assertThat(thrown)
                .isInstanceOf(MpjException.class)
                .rootCause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed");
    }

    private static void failsNamingRankZero(ThrowingCallable call) {
        assertThat(catchThrowable(call)).isInstanceOf(MpjException.class).hasMessageContaining("rank 0");
    }

    private static void signal(Communicator world, int dest) {
        world.send(Buf.of(new byte[0]), dest, SIGNAL);
    }

    private static void awaitSignal(Communicator world) {
        world.recv(Buf.of(new byte[0]), 0, SIGNAL);
    }

    @TestFactory
    Stream<DynamicTest> beforeASend() {
        return everywhere(2, (world, buffers) -> {
            buffers.arena.close();
            for (SendMode mode : SendMode.values()) {
                if (world.rank() == 0) {
                    failsWithTheCause(() -> world.send(buffers.doomed, 1, DATA, mode));
                    failsWithTheCause(
                            () -> world.isend(buffers.doomed, 1, DATA, mode).await());
                } else {
                    failsNamingRankZero(() -> world.recv(buffers.sound, 0, DATA));
                    failsNamingRankZero(() -> world.recv(buffers.sound, 0, DATA));
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> beforeAReceiveOfAMessageThatHasCome() {
        return everywhere(2, (world, buffers) -> {
            if (world.rank() == 0) {
                buffers.arena.close();
                world.probe(1, DATA);
                failsWithTheCause(() -> world.recv(buffers.doomed, 1, DATA));
            } else {
                world.send(buffers.sound, 0, DATA);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> beforeASendrecvInOneBuffer() {
        return everywhere(2, (world, buffers) -> {
            if (world.rank() == 0) {
                buffers.arena.close();
                failsWithTheCause(() -> world.sendrecv(buffers.doomed, 1, DATA, buffers.doomed, 1, DATA));
            } else {
                failsNamingRankZero(() -> world.sendrecv(buffers.sound, 0, DATA, buffers.sound, 0, DATA));
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> underAPendingReceive() {
        return everywhere(2, (world, buffers) -> {
            if (world.rank() == 0) {
                Request receive = world.irecv(buffers.doomed, 1, DATA);
                buffers.arena.close();
                signal(world, 1);
                failsWithTheCause(receive::await);
            } else {
                awaitSignal(world);
                world.send(buffers.sound, 0, DATA);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> underAPendingSynchronousSend() {
        return everywhere(2, (world, buffers) -> {
            if (world.rank() == 0) {
                Request send = world.isend(buffers.doomed, 1, DATA, SendMode.SYNCHRONOUS);
                buffers.arena.close();
                signal(world, 1);
                failsWithTheCause(send::await);
            } else {
                awaitSignal(world);
                failsNamingRankZero(() -> world.recv(buffers.sound, 0, DATA));
            }
        });
    }

    /** An eager message may have gone already, so the two ranks need only agree. */
    @TestFactory
    Stream<DynamicTest> underAPendingStandardSend() {
        return everywhere(2, (world, buffers) -> {
            Throwable thrown;
            if (world.rank() == 0) {
                Request send = world.isend(buffers.doomed, 1, DATA);
                buffers.arena.close();
                signal(world, 1);
                thrown = catchThrowable(send::await);
                if (thrown != null || buffers.doomed.sizeBytes() > 128 << 10) {
                    assertHasTheCause(thrown);
                }
            } else {
                awaitSignal(world);
                thrown = catchThrowable(() -> world.recv(buffers.sound, 0, DATA));
            }
            assertThat(world.allgather(thrown != null)).containsOnly(thrown != null);
        });
    }

    @TestFactory
    Stream<DynamicTest> betweenTheRunsOfAPersistentSend() {
        return everywhere(2, (world, buffers) -> {
            if (world.rank() == 0) {
                PersistentRequest send = world.sendInit(buffers.doomed, 1, DATA);
                send.start();
                send.await();
                buffers.arena.close();
                send.start();
                failsWithTheCause(send::await);
            } else {
                world.recv(buffers.sound, 0, DATA);
                failsNamingRankZero(() -> world.recv(buffers.sound, 0, DATA));
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> beforeASendToSelf() {
        return everywhere(1, (world, buffers) -> {
            buffers.arena.close();
            failsWithTheCause(() -> world.sendrecv(buffers.doomed, 0, DATA, buffers.sound, 0, DATA));
            Request send = world.isend(buffers.doomed, 0, DATA);
            failsNamingRankZero(() -> world.recv(buffers.sound, 0, DATA));
            failsWithTheCause(send::await);
        });
    }

    @TestFactory
    Stream<DynamicTest> underAPendingSendToSelf() {
        return everywhere(1, (world, buffers) -> {
            Request send = world.isend(buffers.doomed, 0, DATA, SendMode.SYNCHRONOUS);
            buffers.arena.close();
            failsWithTheCause(() -> world.recv(buffers.sound, 0, DATA));
            failsWithTheCause(send::await);
        });
    }

    @TestFactory
    Stream<DynamicTest> underAPendingReceiveFromSelf() {
        return everywhere(1, (world, buffers) -> {
            Request receive = world.irecv(buffers.doomed, 0, DATA);
            buffers.arena.close();
            failsWithTheCause(() -> world.send(buffers.sound, 0, DATA));
            failsWithTheCause(receive::await);
        });
    }

    /** Each writes its buffer on rank 0, with data that comes from the others. */
    private static List<BiFunction<Collectives<Request>, Buf<long[]>, Request>> collectivesInto(int ranks) {
        return List.of(
                (calls, buf) -> calls.allreduce(buf, Op.SUM),
                (calls, buf) -> calls.allreduce(arrayLike(buf, 1), buf, Op.SUM),
                (calls, buf) -> calls.reduce(arrayLike(buf, 1), buf, Op.SUM, 0),
                (calls, buf) -> calls.bcast(buf, 1),
                (calls, buf) -> calls.allgather(arrayLike(buf, ranks), buf),
                (calls, buf) -> calls.alltoall(arrayLike(buf, 1), buf));
    }

    /** Each gives rank 0's buffer, or a part of it, to all others. */
    private static List<BiFunction<Collectives<Request>, Buf<long[]>, Request>> collectivesFrom(int ranks) {
        return List.of(
                (calls, buf) -> calls.allreduce(buf, Op.SUM),
                (calls, buf) -> calls.allreduce(buf, arrayLike(buf, 1), Op.SUM),
                (calls, buf) -> calls.scan(buf, arrayLike(buf, 1), Op.SUM),
                (calls, buf) -> calls.bcast(buf, 0),
                (calls, buf) -> calls.scatter(buf, arrayLike(buf, ranks), 0),
                (calls, buf) -> calls.allgather(buf.slice(0, buf.count() / ranks), arrayLike(buf, 1)),
                (calls, buf) -> calls.alltoall(buf, arrayLike(buf, 1)));
    }

    private static Buf<long[]> arrayLike(Buf<?> buf, int divisor) {
        return Buf.of(new long[(int) buf.count() / divisor]);
    }

    @TestFactory
    Stream<DynamicTest> beforeACollectiveThatReadsIt() {
        return everywhere(4, (world, buffers) -> {
            buffers.arena.close();
            for (var collective : collectivesFrom(world.size())) {
                try (Communicator comm = world.dup()) {
                    if (world.rank() == 0) {
                        failsWithTheCause(() -> collective.apply(comm.blocking(), buffers.doomed));
                    } else {
                        failsNamingRankZero(() -> collective.apply(comm.blocking(), buffers.sound));
                    }
                    assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(world.size());
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> beforeACollectiveThatWritesIt() {
        return everywhere(4, (world, buffers) -> {
            buffers.arena.close();
            for (var collective : collectivesInto(world.size())) {
                if (world.rank() == 0) {
                    failsWithTheCause(() -> collective.apply(world.blocking(), buffers.doomed));
                } else {
                    endsEitherWay(() -> collective.apply(world.blocking(), buffers.sound));
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> underPendingCollectives() {
        return everywhere(4, (world, buffers) -> {
            List<Request> requests = new ArrayList<>();
            if (world.rank() == 0) {
                for (var collective : collectivesInto(world.size())) {
                    requests.add(collective.apply(world.async(), buffers.doomed));
                }
                buffers.arena.close();
                for (int rank = 1; rank < world.size(); rank++) {
                    signal(world, rank);
                }
                requests.forEach(request -> failsWithTheCause(request::await));
            } else {
                awaitSignal(world);
                for (var collective : collectivesInto(world.size())) {
                    endsEitherWay(
                            () -> collective.apply(world.async(), buffers.sound).await());
                }
            }
        });
    }

    /** Whether another rank depends on what rank 0 has received is up to the algorithm. */
    private static void endsEitherWay(ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        if (thrown != null) {
            assertThat(thrown).isInstanceOf(MpjException.class).hasMessageContaining("rank 0");
        }
    }

    @TestFactory
    Stream<DynamicTest> inTheMiddleOfAReduction() {
        return everywhere(2, (world, buffers) -> {
            Op<long[]> closing = Op.ofLong((left, right) -> {
                if (buffers.arena.scope().isAlive()) {
                    buffers.arena.close();
                }
                return left + right;
            });
            if (world.rank() == 0) {
                failsWithTheCause(() -> world.allreduce(buffers.doomed, closing));
            } else {
                endsEitherWay(() -> world.allreduce(buffers.sound, closing));
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> beforeAFileIsWrittenOrRead(@TempDir Path folder) {
        return everywhere(2, (world, buffers) -> {
            buffers.arena.close();
            try (ParallelFile file = ParallelFile.open(world, folder.resolve("file"), CREATE, READ, WRITE)) {
                long at = world.rank() * buffers.sound.sizeBytes();
                file.writeAtAll(at, buffers.sound);
                if (world.rank() == 0) {
                    failsWithTheCause(() -> file.writeAtAll(at, buffers.doomed));
                    failsWithTheCause(() -> file.readAtAll(at, buffers.doomed));
                    failsWithTheCause(() -> file.writeAt(at, buffers.doomed));
                    failsWithTheCause(() -> file.readAt(at, buffers.doomed));
                } else {
                    failsNamingRankZero(() -> file.writeAtAll(at, buffers.sound));
                    failsNamingRankZero(() -> file.readAtAll(at, buffers.sound));
                }
                file.readAtAll(at, buffers.sound);
            }
        });
    }

    @OnEveryTransport
    void whileAnotherThreadReadsIt(Communicator world) {
        closeOnceTheFirstByteHasCome(world, 0);
    }

    @OnEveryTransport
    void whileAnotherThreadWritesIt(Communicator world) {
        closeOnceTheFirstByteHasCome(world, 1);
    }

    /** Rank 0's thread reads the message, and rank 1's progress thread writes it. They may finish before the arena is closed. */
    private void closeOnceTheFirstByteHasCome(Communicator world, int doomedRank) {
        MemorySegment memory = (world.rank() == doomedRank ? arenaOfBothRanks : Arena.ofAuto()).allocate(32 << 20);
        Buf<byte[]> buf = Segments.buf(memory, Datatype.BYTE);
        Throwable thrown;
        if (world.rank() == 0) {
            memory.fill((byte) 1);
            thrown = catchThrowable(() -> world.send(buf, 1, DATA));
        } else {
            Request receive = world.irecv(buf, 0, DATA);
            while (memory.get(JAVA_BYTE, 0) == 0 && !Thread.currentThread().isInterrupted()) {
                Thread.onSpinWait();
            }
            arenaOfBothRanks.close();
            thrown = catchThrowable(receive::await);
        }
        if (thrown != null && world.rank() == doomedRank) {
            assertHasTheCause(thrown);
        }
        boolean[] failed = world.allgather(thrown != null);
        assertThat(failed[0]).isEqualTo(doomedRank == 0 && failed[1]);
        assertWorks(world);
    }
}
